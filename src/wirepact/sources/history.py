"""Finding a project's catalog in a commit, where the package or the whole project may have stood elsewhere."""

import os
import posixpath
import subprocess
import tomllib
from io import BytesIO
from pathlib import Path
from typing import Any

from wirepact.catalog import CATALOG_FILE, Catalog
from wirepact.errors import WirepactError
from wirepact.manifest import MANIFEST_FILE, load_manifest, table_in_pyproject
from wirepact.sources.document import catalog_in_stream
from wirepact.sources.request import Request, unreadable

_MANIFESTS = (MANIFEST_FILE, "pyproject.toml")
# A git hook sets these for the top of the work tree, and we run git from the project's folder.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def catalog_at(ref: str, request: Request) -> Catalog:
    """The catalog, at that commit, of the project that holds the request's root."""
    git = _Git(load_manifest(request.root).root, request)
    commit = git.commit_of(ref)
    folder = git.project_folder()
    table = _manifest_at(git, commit, folder)
    if table is None and (earlier := git.former_folder(commit, folder)) is not None:
        folder, table = earlier, _manifest_at(git, commit, earlier)
    if table is None:
        raise git.refusal(
            f"At {commit[:10]} the project had no manifest in {folder or 'the root of the repository'}, so no catalog.",
            "Commit the manifest and the generated files, and compare with that commit or a later one.",
        )
    path = _catalog_path(git, commit, folder, table)
    content = git.file(commit, path)
    if content is None:
        raise git.refusal(
            f"There is no catalog at {commit[:10]}: {path} was not committed.",
            "Run `wirepact generate`, commit what it writes, and compare with that commit or a later one.",
        )
    return catalog_in_stream(BytesIO(content), request.origin)


def _manifest_at(git: "_Git", commit: str, folder: str) -> dict[str, Any] | None:
    """Only where the catalog was matters here, so a fault elsewhere in an old manifest is no obstacle."""
    for name in _MANIFESTS:
        if (content := git.file(commit, posixpath.join(folder, name))) is None:
            continue
        try:
            document = tomllib.loads(content.decode("utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise git.refusal(f"At {commit[:10]}, {name} is not valid TOML: {error}.", "Name another commit.") from None
        if isinstance(table := document if name == MANIFEST_FILE else table_in_pyproject(document), dict):
            return table
    return None


def _catalog_path(git: "_Git", commit: str, folder: str, table: dict[str, Any]) -> str:
    if "source" in table:
        return posixpath.normpath(posixpath.join(folder, str(table.get("out", "")), CATALOG_FILE))
    in_package = posixpath.join(*str(table.get("contracts", "")).split("."), CATALOG_FILE)
    usual = [posixpath.join(folder, "src", in_package), posixpath.join(folder, in_package)]
    # An installed package may have its source anywhere in the project, such as in lib/.
    found = [path for path in git.paths(commit, folder) if f"/{path}".endswith(f"/{in_package}")]
    return next((path for path in usual if path in found), min(found, key=len, default=usual[0]))


class _Git:
    """The repository that holds a folder. Paths are from the repository's root."""

    def __init__(self, folder: Path, request: Request) -> None:
        self._folder = folder
        self._request = request

    def commit_of(self, ref: str) -> str:
        if not ref or ref.startswith("-"):
            raise self.refusal("That is not the name of a commit.", "Give a branch, a tag or a hash, as in git:main.")
        is_shallow = self._text("rev-parse", "--is-shallow-repository") == "true"
        found = self._run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        if found.returncode == 0 and (commit := found.stdout.decode().strip()).isalnum():
            return commit
        cause, fix = f"git knows no commit `{ref}`.", "Check the name, or run `git fetch`."
        if self._run("rev-parse", "--verify", "--quiet", f"refs/remotes/origin/{ref}").returncode == 0:
            fix = f"There is a remote branch of that name: use git:origin/{ref}."
        elif is_shallow:
            cause += " This is a shallow clone, which lacks older commits and other branches."
            fix = "Fetch them: `fetch-depth: 0` for actions/checkout, or `git fetch --unshallow` and the branch."
        elif ref == "HEAD":
            cause, fix = "The repository has no commit yet.", "Commit the manifest and the generated files first."
        raise self.refusal(cause, fix)

    def project_folder(self) -> str:
        return self._text("rev-parse", "--show-prefix").rstrip("/")

    def former_folder(self, commit: str, folder: str) -> str | None:
        """Where the manifest stood, if git sees that it has been moved since."""
        manifests = [f":(top,glob)**/{name}" for name in _MANIFESTS]
        options = ("--find-renames", "--diff-filter=R", "--name-status", "--no-relative", "-z")
        fields = self._text("diff", *options, commit, "--", *manifests).split("\0")
        moves = zip(fields[1::3], fields[2::3], strict=True)
        return next((posixpath.dirname(old) for old, new in moves if posixpath.dirname(new) == folder), None)

    def paths(self, commit: str, folder: str) -> list[str]:
        listed = self._text("ls-tree", "-r", "-z", "--name-only", "--full-tree", f"{commit}:{folder}")
        return [posixpath.join(folder, path) for path in listed.split("\0")]

    def file(self, commit: str, path: str) -> bytes | None:
        found = self._run("rev-parse", "--verify", "--quiet", f"{commit}:{path}")
        return self._output("cat-file", "blob", found.stdout.decode().strip()) if found.returncode == 0 else None

    def refusal(self, message: str, fix: str) -> WirepactError:
        return unreadable(message, fix, file=self._request.origin)

    def _text(self, *arguments: str) -> str:
        return os.fsdecode(self._output(*arguments)).removesuffix("\n")

    def _output(self, *arguments: str) -> bytes:
        done = self._run(*arguments)
        if done.returncode != 0:
            said = done.stderr.decode(errors="replace").strip()
            raise self.refusal(f"git failed: {said}", "The project must be in a git repository that you can read.")
        return done.stdout

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        env = {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
        try:
            return subprocess.run(
                ["git", *arguments],
                cwd=self._folder,
                env=env | {"GIT_TERMINAL_PROMPT": "0"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=self._request.timeout,
                check=False,
            )
        except OSError as error:
            raise self.refusal(f"Cannot run git: {error.strerror}.", "Install git, and put it on PATH.") from None
        except subprocess.TimeoutExpired:
            raise self.refusal(f"git took more than {self._request.timeout:g} s.", "Raise --timeout.") from None
