import os
import py_compile
import shutil
import subprocess
import sys
from contextlib import aclosing

import pytest

from support import write_files
from wirepact.catalog import MARKER
from wirepact.manifest import load_manifest
from wirepact.preview.watching import Sources, forget_bytecode

pytestmark = pytest.mark.anyio

OWN = 'contracts = "shop.contracts"\n[[apps]]\nid = "cards"\ndir = "web"\n'
FILES = {"shop/contracts.py": "a = 1", "shop/parts/deep.py": "", "web/index.html": "", "env/pyvenv.cfg": ""}


@pytest.fixture
async def watch(tmp_path, monkeypatch):
    """Starts watching a project, and gives a function that says which files have changed since it last did."""
    monkeypatch.setattr("wirepact.preview.watching._TICK_MILLISECONDS", 50)
    streams = []

    async def start(manifest=OWN):
        write_files(tmp_path, {"wirepact.toml": manifest, "last.py": "", **FILES})
        saves = Sources(load_manifest(tmp_path)).saves()
        streams.append(saves)

        async def changed():
            # Events come in order, so all before the last file's have been seen once it is.
            with (tmp_path / "last.py").open("a") as last:
                last.write("#")
            names = set()
            while "last.py" not in names:
                names |= {path.relative_to(tmp_path).as_posix() for path in await anext(saves)}
            return names - {"last.py"}

        assert await changed() == set()
        return changed

    yield start
    for stream in streams:
        async with aclosing(stream):
            pass


async def test_a_save_is_seen_however_an_editor_makes_it(watch, tmp_path):
    changed, path = await watch(), tmp_path / "shop/contracts.py"

    path.write_text("a = 2")
    assert await changed() == {"shop/contracts.py"}

    write_files(tmp_path, {"shop/.contracts.py.tmp": "a = 3"})
    path.with_name(".contracts.py.tmp").replace(path)
    assert await changed() == {"shop/contracts.py"}

    path.rename(path.with_name("contracts.py~"))
    path.write_text("a = 4")
    assert await changed() == {"shop/contracts.py"}

    path.write_text("a = 4")
    assert await changed() == set()

    path.unlink()
    assert await changed() == {"shop/contracts.py"}


async def test_folders_that_come_and_go_are_followed(watch, tmp_path):
    changed = await watch()

    write_files(tmp_path, {"shop/new/inner/more.py": "", "fixtures/greet/basic.json": "{}"})
    assert await changed() == {"shop/new/inner/more.py", "fixtures/greet/basic.json"}

    shutil.rmtree(tmp_path / "shop/parts")
    write_files(tmp_path, {"shop/parts/other.py": ""})
    assert await changed() == {"shop/parts/deep.py", "shop/parts/other.py"}

    write_files(tmp_path, {"shop/parts/other.py": "b = 1", "shop/new/inner/more.py": "c = 1"})
    assert await changed() == {"shop/parts/other.py", "shop/new/inner/more.py"}


async def test_what_tools_and_wirepact_write_is_no_change(watch, tmp_path):
    changed = await watch()
    written = [
        *("shop.db", "shop.db-wal", "calls.log", "shop/state.json", "web/calls.log", "tests/test_shop.py"),
        *("shop/tools.json", "shop/cards.app.html", "shop/.bundle-1/index.html", "web/package-lock.json"),
        *("web/node_modules/vite/index.js", "web/dist/index.html", "env/lib/other.py", ".venv/lib/other.py"),
    ]
    write_files(tmp_path, dict.fromkeys(written, "x") | {"web/wirepact.ts": f"// {MARKER}\n"})
    write_files(tmp_path, {"web/main.ts": "", ".env": "KEY=1"})
    assert await changed() == {"web/main.ts", ".env"}


async def test_an_adopted_server_may_be_in_any_language(watch, tmp_path):
    changed = await watch('source = ["./target/server", "--data", "data.json"]\nout = "out"')
    generated = {"out/contracts.ts": f"// {MARKER}\n", "out/tools.json": "{}"}
    write_files(tmp_path, {"main.go": "", "dist/server.js": "", "target/server": "", "data.json": "", **generated})
    assert await changed() == {"main.go", "dist/server.js", "target/server"}


def test_a_save_of_the_same_size_in_the_same_second_is_not_hidden_by_bytecode(tmp_path):
    def value():
        command = [sys.executable, "-S", "-c", "import module; print(module.value)"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.strip()

    path = write_files(tmp_path, {"module.py": "value = 1"}) / "module.py"
    py_compile.compile(path, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    saved = path.stat()
    path.write_text("value = 2")
    os.utime(path, ns=(saved.st_atime_ns, saved.st_mtime_ns))
    assert value() == "1"
    forget_bytecode([path])
    assert value() == "2"
