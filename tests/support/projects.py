"""Projects from `wirepact new`, and what the gates say of them."""

import json

from support import ROOT, wirepact


def new_project(root, template="server"):
    """An App uses this checkout's Node packages, so that nothing is fetched."""
    done = wirepact("new", root, "--template", template)
    assert done.returncode == 0, done.stderr
    if template == "app":
        (root / "web" / "node_modules").symlink_to(ROOT / "node_modules")
    return root


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text, f"{old!r} is not in {path}"
    path.write_text(text.replace(old, new), encoding="utf-8")


def gate(root, *arguments, **options):
    """The exit code and the findings of a verb, run in the project."""
    done = wirepact(*arguments, "--format", "json", cwd=root, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, json.loads(done.stdout)["findings"]


def snapshot(root):
    """Every file's content, caches aside."""
    files = (path for path in root.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}
