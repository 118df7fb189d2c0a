"""Importing the user's code, so that a failure points at their line and shows none of our frames."""

import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib import import_module
from importlib.util import cache_from_source, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.text import nearest, shown_path

_RULE = "import-failed"


def import_user_module(name: str, root: Path | None = None) -> ModuleType:
    """A module found in the project's root, in its `src/`, or installed."""
    root = (root or Path()).resolve()
    _search_first(root, root / "src")
    _refuse_taken_name(name.partition(".")[0], root)
    with _importing(name, root):
        return import_module(name)


def import_user_object(reference: str, root: Path | None = None) -> object:
    """What `module:name` or `file.py:name` stands for."""
    home, _, attributes = reference.rpartition(":")
    root = (root or Path()).resolve()
    found: object = _import_file(root / home, root) if home.endswith(".py") else import_user_module(home, root)
    for attribute in attributes.split("."):
        if not hasattr(found, attribute):
            near = nearest(attribute, (name for name in dir(found) if not name.startswith("_")))
            fix = f"Did you mean `{near}`?" if near else "Name an object that the module defines."
            raise WirepactError.of(_RULE, f"`{home}` has no `{attributes}`.", help=fix)
        found = getattr(found, attribute)
    return found


def _search_first(*folders: Path) -> None:
    for folder in folders:
        if folder.is_dir() and str(folder) not in sys.path:
            sys.path.insert(0, str(folder))


def _refuse_taken_name(name: str, root: Path) -> None:
    """Python would hand over the module that it has already, and the user's would never be read."""
    if name in sys.stdlib_module_names and name in sys.modules:
        ours = [root / folder / f"{name}{suffix}" for folder in ("", "src") for suffix in ("/__init__.py", ".py")]
        if any(path.is_file() and str(path) != getattr(sys.modules[name], "__file__", None) for path in ours):
            message = f"`{name}` is a module of Python's standard library, which hides yours."
            raise WirepactError.of(_RULE, message, help="Rename yours.")


def _import_file(path: Path, root: Path) -> ModuleType:
    packages: list[str] = []
    folder = path.parent
    while (folder / "__init__.py").is_file():
        packages.insert(0, folder.name)
        folder = folder.parent
    _search_first(root, root / "src", folder)
    if packages and path.is_file():
        return import_user_module(".".join([*packages, path.stem]).removesuffix(".__init__"), root)

    # Two files of one name, such as the old and the new server.py, are two modules.
    name = path.stem
    while name in sys.modules:
        name += "_"
    spec = spec_from_file_location(name, path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise WirepactError.of(_RULE, f"There is no file {shown_path(path)}.", help="Check the path.")
    module = sys.modules[name] = module_from_spec(spec)
    with _importing(path.name, root):
        spec.loader.exec_module(module)
    return module


@contextmanager
def _importing(name: str, root: Path) -> Iterator[None]:
    started, known = time.time(), set(sys.modules)
    try:
        # Stdout carries reports, or the protocol.
        with redirect_stdout(sys.stderr):
            yield
    except WirepactError as error:
        raise error.placed(*users_line(error)) from None
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise WirepactError(_import_finding(error, name, root)) from None
    finally:
        for added in sys.modules.keys() - known:
            _forget_hasty_bytecode(sys.modules.get(added), root, started)


def _forget_hasty_bytecode(module: ModuleType | None, root: Path, read_at: float) -> None:
    """Python trusts its cache while a file's size and whole second agree, so it would miss a second quick save."""
    with suppress(OSError, TypeError):
        # Not `getattr`, which a lazy module would answer by importing.
        source = str(vars(module).get("__file__"))
        if source.startswith(str(root)) and source.endswith(".py") and read_at - Path(source).stat().st_mtime < 1:
            Path(cache_from_source(source)).unlink()


def users_line(error: BaseException) -> tuple[str | None, int | None]:
    """The innermost line of an error's traceback that is the user's, rather than a library's or ours."""
    from traceback import walk_tb

    if isinstance(error, SyntaxError) and error.filename and not error.filename.startswith("<"):
        return shown_path(error.filename), error.lineno
    paths = sysconfig.get_paths()
    ours = ("<", str(Path(__file__).parent))
    libraries = (*ours, paths["stdlib"], paths["purelib"], paths["platlib"])
    lines = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    theirs = [place for place in lines if not place[0].startswith(libraries)]
    # An installed project has no line outside the libraries' folder; its own comes first there.
    installed = [place for place in lines if place[0].startswith(paths["purelib"]) and not place[0].startswith(ours)]
    return next(((shown_path(file), line) for file, line in [*theirs[-1:], *installed[:1]]), (None, None))


def _import_finding(error: BaseException, name: str, root: Path) -> Finding:
    file, line = users_line(error)
    detail = error.msg if isinstance(error, SyntaxError) else str(error).partition("\n")[0]
    message = f"Importing `{name}` raised {type(error).__name__}: {detail}"
    fix = "Mend that line; wirepact imports the code to read it."
    if isinstance(error, ModuleNotFoundError) and error.name:
        if f"{name}.".startswith(f"{error.name}."):
            message = f"There is no module `{error.name}` in {root}, in its src/, or installed."
            fix = f"Check the name, or install the project. {_environment_note(root)}"
        elif error.name.partition(".")[0] in sys.modules:
            fix = (
                f"`{error.name.partition('.')[0]}` is installed and has no such module: check the name and the version."
            )
        else:
            fix = f"Install `{error.name}`, if the name is right. {_environment_note(root)}"
    elif getattr(error, "code", None) == "schema-for-unknown-type":
        message = message.partition(". Set `arbitrary_types_allowed")[0] + "."
        fix = (
            "Declare the field's shape, as in Annotated[T, WireAs(str, encode=str, decode=T)], "
            "or use an explicit wire type such as an integer or a decimal string."
        )
    elif isinstance(error, SyntaxError | ValueError) and "null bytes" in detail:
        fix = "One of its files is probably UTF-16, as PowerShell's `>` writes it. Save it as UTF-8."
    elif getattr(error, "code", None) == "typed-dict-version":
        fix = "Import TypedDict from typing_extensions."
    return Finding(rule=_RULE, message=message, help=fix, file=file, line=line)


def _environment_note(root: Path) -> str:
    for folder in (root / ".venv", root / "venv"):
        if (folder / "pyvenv.cfg").is_file() and folder.resolve() != Path(sys.prefix).resolve():
            return (
                f"wirepact was started from another environment ({sys.prefix}) than the project's "
                f"({shown_path(folder)}): install it in the project's, and run it from there."
            )
    return f"wirepact must run in the project's own environment, and was started from {sys.prefix}."
