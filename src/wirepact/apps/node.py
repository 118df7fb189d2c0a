"""Running an App's own Node tools."""

import json
import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from wirepact.errors import WirepactError
from wirepact.jsontext import parse_json
from wirepact.text import shown_path

Progress = Callable[[str], None]

_TIMEOUT_SECONDS = 600
# A folder's lock file says which package manager made it.
_INSTALLERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun"}


def install_packages(folder: Path, progress: Progress | None = None) -> None:
    """Install what the App's package.json names, unless it is all there."""
    _program("node")
    if all(_package(folder, name) for name in _declared_packages(folder)):
        return
    locks = (name for home in (folder, *folder.parents) for lock, name in _INSTALLERS.items() if (home / lock).exists())
    installer = next(locks, "npm")
    if progress:
        progress(f"Installing the Node packages of {shown_path(folder)} with {installer}")
    # NODE_ENV=production would leave out the compiler and the bundler.
    done = _run([_program(installer), "install"], folder, NODE_ENV="development")
    if done.returncode:
        raise WirepactError.of(
            "node-packages",
            f"`{installer} install` failed: {summary(done.stdout)}",
            help=f"Run it in {shown_path(folder)} to see all that it says.",
            file=shown_path(folder / "package.json"),
        )


def run_tool(folder: Path, package: str, tool: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Run a program of one of the App's packages. All that it printed is in `stdout`."""
    home = _package(folder, package)
    if home is None:
        raise WirepactError.of(
            "node-packages",
            f"The App does not depend on `{package}`.",
            help=f"Run `npm install --save-dev {package}` in {shown_path(folder)}.",
            file=shown_path(folder / "package.json"),
        )
    script = json.loads((home / "package.json").read_bytes())["bin"][tool]
    return _run([_program("node"), home / script, *arguments], folder)


def printed_path(folder: Path, text: str) -> Path:
    """A path that a tool printed. Node's are UTF-8, and Python's follow the locale."""
    return folder / os.fsdecode(text.encode())


def summary(output: str) -> str:
    """The first lines of a program's output, without the frames of its stack."""
    lines = (line.strip() for line in output.splitlines())
    return " ".join([line for line in lines if line and not line.startswith("at ")][:8])


def _declared_packages(folder: Path) -> list[str]:
    path = folder / "package.json"
    if not path.is_file():
        return []
    package = parse_json(path.read_bytes(), shown_path(path))
    sections = [package.get(key) for key in ("dependencies", "devDependencies")] if isinstance(package, dict) else []
    return [name for section in sections if isinstance(section, dict) for name in section]


def _package(folder: Path, name: str) -> Path | None:
    """Where Node finds a package from this folder. In a workspace, that is further up."""
    homes = (parent / "node_modules" / name for parent in (folder, *folder.parents))
    return next((home for home in homes if (home / "package.json").is_file()), None)


def _program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        needed = "Node 20.19 or later" if name in ("node", "npm") else name
        raise WirepactError.of("no-node", f"An App needs `{name}`, which is not on PATH.", help=f"Install {needed}.")
    return path


def _run(command: list[str | Path], folder: Path, **env: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "NO_COLOR": "1", **env},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        message = f"`{' '.join(Path(word).name for word in command[:2])}` did not end in {_TIMEOUT_SECONDS} seconds."
        raise WirepactError.of("node-timeout", message, help=f"Run it in {shown_path(folder)} to see why.") from None
