import os
import shutil
import subprocess
import sys

# The SDK's client keeps the `sys.stderr` of its import, which must not be a CliRunner's stand-in.
import mcp  # noqa: F401
import pytest
from filelock import FileLock

from support import ROOT

# Otherwise a crash ends with exit 2, and passes a test that expects a refusal.
os.environ["WIREPACT_TRACEBACK"] = "1"


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def wheel(tmp_path_factory, worker_id):
    """wirepact's own wheel, built once for all workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "wheel"
    with FileLock(f"{folder}.lock"):
        if not list(folder.glob("*.whl")):
            build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
            subprocess.run(build, check=True, capture_output=True)
    [built] = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, driven by Playwright's sync API."""
    from playwright.sync_api import sync_playwright

    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert path, "Chromium is missing: run scripts/setup"
    quiet = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)
