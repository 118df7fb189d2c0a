"""Small catalogs, their generated files, and what a folder holds."""

import os
import posixpath

from wirepact.artifacts import INDEX_PATH, TYPESCRIPT_FILE, catalog_files
from wirepact.artifacts.index import digest, parse_index, render_index
from wirepact.catalog import Catalog
from wirepact.typescript import render_typescript


def tool(name, field="text", kind="string"):
    schema = {"type": "object", "properties": {field: {"type": kind, "description": "A field."}}, "required": [field]}
    return {"name": name, "description": "A tool.", "inputSchema": schema, "outputSchema": schema}


def files_of(*tools, folder="pkg/contracts"):
    """The generated files of tools, each given as a definition or a name."""
    catalog = Catalog([tool(each) if isinstance(each, str) else each for each in tools])
    by_name = catalog_files(catalog) | {TYPESCRIPT_FILE: render_typescript(catalog).encode()}
    return {posixpath.join(folder, name): content for name, content in by_name.items()}


def tree(root):
    """Each file's content and each link's target, by path. Bytecode aside."""
    return {
        path.relative_to(root).as_posix(): path.readlink() if path.is_symlink() else path.read_bytes()
        for folder, folders, files in os.walk(root)
        for path in (root.joinpath(folder, name) for name in (*folders, *files))
        if (path.is_symlink() or path.is_file()) and "__pycache__" not in path.parts
    }


def edit(path, old, new):
    content = path.read_bytes()
    assert old.encode() in content
    path.write_bytes(content.replace(old.encode(), new.encode(), 1))


def forge(root, records):
    """Add `{path: content}` to the index, in its canonical form and with the right digests."""
    indexed = parse_index((root / INDEX_PATH).read_bytes(), INDEX_PATH)
    (root / INDEX_PATH).write_bytes(render_index(indexed | {path: digest(each) for path, each in records.items()}))
