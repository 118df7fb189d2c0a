"""Publications that are killed, run out of room, overlap, or have a folder swapped under them."""

import itertools
import os
import resource
import shutil
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from support.artifacts import files_of, tool, tree
from wirepact.artifacts import drift, locking, publish
from wirepact.errors import WirepactError

OLD = files_of("greet", "gone")
CHANGED = files_of(tool("greet", kind="number"), "new")
MOVED = files_of("greet", folder="elsewhere/contracts")

_CHANGE_THE_DISK = {"open", "write", "mkdir", "replace", "unlink"}


def publish_until_step(root, files, fatal_step):
    """Publish in a child that kills itself just before a call on the file system. True when it got to the end."""
    steps = itertools.count()

    def die_on_time(frame, event, function):
        if event == "c_call" and function.__name__ in _CHANGE_THE_DISK and next(steps) == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)

    if (child := os.fork()) == 0:
        status = 1
        try:
            sys.setprofile(die_on_time)
            publish(root, files)
            status = 0
        finally:
            os._exit(status)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code == 0


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize(
    ("before", "after"), [(None, OLD), (OLD, CHANGED), (OLD, MOVED)], ids=["first", "edit", "move"]
)
def test_a_kill_at_any_step_is_noticed_and_mended(root, before, after):
    publish(root, after)
    wanted = tree(root)
    states = set()
    for step in itertools.count():
        project = root / str(step)
        project.mkdir()
        if before:
            publish(project, before)
        if publish_until_step(project, after, step):
            break
        left = tree(project)
        states.add(frozenset(left.items()))
        assert all(left[path] in (after[path], (before or {}).get(path)) for path in left.keys() & after.keys())
        assert any(each.severity == "violation" for each in drift(project, after)) or left == wanted
        publish(project, after)
        assert tree(project) == wanted
    assert len(states) > 3 * len(after)


@pytest.mark.usefixtures("either_system")
def test_a_full_disk_changes_nothing(root):
    publish(root, OLD)
    before = tree(root)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(CHANGED["pkg/contracts/tools.json"]) - 1, limits[1]))
    try:
        with pytest.raises(WirepactError, match=r"tools\.json: Cannot write the file"):
            publish(root, CHANGED)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert tree(root) == before
    publish(root, CHANGED)
    assert drift(root, CHANGED) == []


@pytest.mark.usefixtures("either_system")
def test_runs_at_once_do_not_interleave(root):
    versions = [OLD, CHANGED, MOVED]
    whole = []
    for files in versions:
        publish(root, files)
        whole.append(tree(root))

    def publish_and_look(files):
        publish(root, files)
        with locking.locked_root(root):
            return tree(root)

    with ThreadPoolExecutor(3) as pool:
        assert all(seen in whole for seen in pool.map(publish_and_look, versions * 15))


@pytest.mark.usefixtures("either_system")
def test_a_lock_that_is_never_released_is_an_error_and_no_hang(root, monkeypatch):
    monkeypatch.setattr(locking, "MAX_WAIT_SECONDS", 0.05)
    with locking.locked_root(root), ThreadPoolExecutor(1) as pool, pytest.raises(WirepactError, match="lock"):
        pool.submit(publish, root, OLD).result()


def test_a_folder_swapped_for_a_link_redirects_no_write(root):
    publish(root, OLD)
    folder, aside, outside = root / "pkg/contracts", root / "pkg/aside", root.parent / "outside"
    # Outside are files that a redirected publication would take for its own, and replace or remove.
    shutil.copytree(folder, outside)
    before = tree(outside), outside.stat().st_mtime_ns
    stop = threading.Event()

    def swap():
        while not stop.wait(0.0005):
            folder.rename(aside)
            with suppress(FileExistsError):
                folder.symlink_to(outside)
                stop.wait(0.0002)
                folder.unlink()
            # In the gap, a publication may have made the folder anew.
            while aside.exists():
                shutil.rmtree(folder, ignore_errors=True)
                with suppress(OSError):
                    aside.rename(folder)

    published, refused = 0, 0
    with ThreadPoolExecutor(1) as pool:
        swapper = pool.submit(swap)
        try:
            while published < 1000 and not swapper.done():
                try:
                    publish(root, CHANGED if published % 2 else OLD)
                    published += 1
                except WirepactError as error:
                    refused += "is a link" in str(error)
        finally:
            stop.set()
        swapper.result()
    assert refused
    assert (tree(outside), outside.stat().st_mtime_ns) == before
