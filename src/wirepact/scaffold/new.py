"""Starting a project from a template."""

import json
import keyword
import re
import shutil
import sys
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.gates.wheel import is_local
from wirepact.manifest import load_manifest, manifest_in
from wirepact.project.generate import generate
from wirepact.scaffold.address import requirement
from wirepact.text import shown_path

_TEMPLATES = Path(__file__).with_name("templates")
_EXAMPLE_CALLS = {"server": """greet '{"name": "Ada"}'""", "app": """show_metric '{"period": "week"}'"""}
# Claude Code looks in the first, and other agents in the second.
_SKILL_FILES = (".claude/skills/define-contracts/SKILL.md", ".agents/skills/define-contracts/SKILL.md")
# Folders of the project, which Python would import as packages, and commands that its script would hide.
_RESERVED = frozenset({"src", "tests", "test", "web", "fixtures", "dist", "pytest", "python", "node", "npm", "git"})
_RULE = "cannot-start"


@dataclass(frozen=True, slots=True)
class NewProject:
    """What `new_project` made."""

    root: Path
    name: str
    """Of the distribution, and of its console script."""
    requirement: str

    @property
    def outer_repository(self) -> Path | None:
        """The git repository of which the project is only a subfolder."""
        nearest = next((folder for folder in (self.root, *self.root.parents) if (folder / ".git").exists()), None)
        return None if nearest == self.root else nearest


def new_project(folder: Path, template: str = "server", name: str | None = None) -> NewProject:
    """Write a project that passes every gate. It overwrites nothing, and a failure leaves nothing."""
    root = folder.resolve()
    package = package_name(name or root.name, root)
    project = NewProject(root, package.replace("_", "-"), requirement())
    values = {
        "name": project.name,
        "package": package,
        "requirement": json.dumps(project.requirement),
        "example_call": _EXAMPLE_CALLS[template],
        "app": template == "app",
        "local": is_local(project.requirement),
    }
    files = _files("common", values) | _files(template, values)
    files |= dict.fromkeys(_SKILL_FILES, (_TEMPLATES / "SKILL.md").read_text(encoding="utf-8"))
    try:
        _refuse_to_overwrite(root, list(files))
        _write_and_generate(root, files)
    except OSError as error:
        message, fix = f"Cannot write here: {error.strerror}.", "Name a folder that you may write to."
        raise WirepactError.of(_RULE, message, help=fix, file=shown_path(error.filename or root)) from None
    return project


def package_name(wanted: str, root: Path) -> str:
    """The nearest name that Python can import, and that hides nothing else."""
    letters = "".join(char for char in unicodedata.normalize("NFKD", wanted) if not unicodedata.combining(char))
    name = "_".join(re.findall(r"[a-z0-9]+", letters.lower())) or "mcp"
    name = f"mcp_{name}" if name[0].isdigit() else name
    while _is_taken(name, root):
        name += "_server"
    return name


def _is_taken(name: str, root: Path) -> bool:
    if keyword.iskeyword(name) or name in sys.stdlib_module_names or name in _RESERVED:
        return True
    spec = find_spec(name)
    # The project's own folder looks like a package from the folder above it.
    is_own = spec is not None and [Path(place).resolve() for place in spec.submodule_search_locations or ()] == [root]
    return (spec is not None and not is_own) or any(metadata.distributions(name=name))


def _files(template: str, values: Mapping[str, object]) -> dict[str, str]:
    """A template's files by their paths in the project. `dot.` stands for a dot, which packaging tools would drop."""
    folder = _TEMPLATES / template
    files = {}
    for path in sorted(folder.rglob("*.tmpl")):
        name = path.relative_to(folder).with_suffix("").as_posix()
        name = re.sub(r"^dot\.", ".", name).replace("PACKAGE", str(values["package"]))
        files[name] = _fill(path.read_text(encoding="utf-8"), values)
    return files


def _fill(text: str, values: Mapping[str, object]) -> str:
    """`{{key}}` is its value. The lines between `{{#key}}` and `{{/key}}` stay when that is true."""
    text = re.sub(r"\{\{#(\w+)\}\}\n(.*?)\{\{/\1\}\}\n", lambda m: m[2] if values[m[1]] else "", text, flags=re.DOTALL)
    return re.sub(r"\{\{(\w+)\}\}", lambda match: str(values[match[1]]), text)


def _refuse_to_overwrite(root: Path, names: list[str]) -> None:
    paths = {root / name for name in names} | set(filter(None, [manifest_in(root), root / ".wirepact"]))
    fix = "Move it away, or start the project in another folder. Nothing was written."
    findings = [
        Finding(rule=_RULE, message="This exists already.", help=fix, file=shown_path(path))
        for path in sorted(paths)
        if path.exists() or path.is_symlink()
    ]
    if findings:
        raise WirepactError(*findings)


def _write_and_generate(root: Path, files: Mapping[str, str]) -> None:
    # The outermost folder or file that does not exist yet, on the way to each file.
    ours = {
        next(path for path in (*reversed(file.parents), file) if not path.exists())
        for file in (root / name for name in (*files, ".wirepact"))
    }
    try:
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            with (root / name).open("xb") as file:
                file.write(text.encode())
        generate(load_manifest(root))
    except BaseException:
        for path in ours:
            if path.is_dir():
                shutil.rmtree(path)
            elif path.exists():
                path.unlink()
        raise
