"""What the tests share: the checkout's paths, the command line, small projects and `tsc`."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
ROOT = Path(__file__).resolve().parents[2]
NODE_BIN = ROOT / "node_modules" / ".bin"
CORPUS = Path(os.environ.get("WIREPACT_CORPUS", ROOT.parent / "shared" / "data"))


def write_files(root, files):
    """Write `{relative path: text}`, dedented."""
    for name, text in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return root


def wirepact(*arguments, cwd=None, env=None, input=None, timeout=240):
    """Run the command as a user would, in a process of its own."""
    return subprocess.run(
        [Path(sys.executable).with_name("wirepact"), *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        input=input,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )


def tsc(folder, *files):
    """Type-check files under `--strict`, and return the compiler's error lines."""
    flags = ["--strict", "--noEmit", "--target", "es2022", "--module", "preserve", "--pretty", "false"]
    done = subprocess.run([NODE_BIN / "tsc", *flags, *files], cwd=folder, capture_output=True, encoding="utf-8")
    errors = [line for line in done.stdout.splitlines() if "error TS" in line]
    assert bool(errors) == bool(done.returncode), done.stdout + done.stderr
    return errors
