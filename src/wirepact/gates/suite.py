"""Running the project's own pytest suite."""

import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.ruledoc import RuleDoc
from wirepact.text import shown_path

TEST_FAILED = RuleDoc(
    id="test-failed",
    summary="One of the project's own tests failed.",
    why="The contracts say what shape an answer has. Only the project's tests say whether it is right.",
    fix="Run `pytest` to see all that it says.",
)
NO_TESTS = RuleDoc(
    id="no-tests",
    severity="warning",
    summary="The project has no pytest tests.",
    why="Nothing checks that the handlers' answers are right.",
    fix="Add tests/test_server.py, or pass --skip-pytest.",
)

_RULE = "pytest-not-run"
_NO_TESTS_COLLECTED = 5


def has_tests(root: Path) -> bool:
    """Whether there is a file that pytest would collect by default."""
    for _, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in ("node_modules", "venv")]
        if any(name.endswith("_test.py") or (name.startswith("test_") and name.endswith(".py")) for name in names):
            return True
    return False


def run_pytest(root: Path) -> list[Finding]:
    """A finding for each test that failed. Raises when pytest could not run them."""
    if find_spec("pytest") is None:
        if not has_tests(root):
            return [NO_TESTS.finding()]
        fix = "Install it (`pip install pytest`), or pass --skip-pytest."
        raise WirepactError.of(_RULE, f"pytest is not installed in {sys.prefix}.", help=fix)

    # The tests find the project's package where wirepact does, whether or not it is installed.
    search = os.pathsep.join(filter(None, [str(root / "src"), os.environ.get("PYTHONPATH")]))
    with tempfile.TemporaryDirectory() as scratch:
        results = Path(scratch, "results.xml")
        done = subprocess.run(
            [sys.executable, "-m", "pytest", f"--rootdir={root}", f"--junitxml={results}", "-o", "junit_family=xunit1"],
            cwd=root,
            env={**os.environ, "PYTHONPATH": search, "NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
        failures = _failures(results, root) if results.is_file() else []
    if done.returncode == _NO_TESTS_COLLECTED:
        return [NO_TESTS.finding()]
    if done.returncode and not failures:
        last_words = " ".join((done.stderr.strip() or done.stdout).split())[-600:]
        raise WirepactError.of(_RULE, f"pytest ended with {done.returncode}: {last_words}", help=TEST_FAILED.fix)
    return failures


def _failures(results: Path, root: Path) -> list[Finding]:
    return [
        TEST_FAILED.finding(
            f"{case.get('name')}: {_cause(problem)}",
            file=shown_path(root / case.get("file", "")),
            line=int(case.attrib["line"]) + 1 if "line" in case.attrib else None,
        )
        for case in ElementTree.parse(results).iter("testcase")
        for problem in case
        if problem.tag in ("failure", "error")
    ]


def _cause(problem: ElementTree.Element) -> str:
    """pytest starts the lines of an error with `E`. Its own summary of a failed import does not name the cause."""
    marked = [line[1:].strip() for line in (problem.text or "").splitlines() if line.startswith("E  ")]
    return (marked[0] if marked else problem.get("message", "").partition("\n")[0])[:300]
