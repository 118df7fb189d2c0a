"""Asking the real compiler about many types in one run."""

import json
import re
from collections import defaultdict

from support import tsc
from wirepact.catalog import Catalog
from wirepact.typescript import render_typescript


def render_output(schema):
    """The module for a server whose one tool, `it`, has this output schema."""
    return render_typescript(Catalog([{"name": "it", "inputSchema": {"type": "object"}, "outputSchema": schema}]))


def declarations(text):
    """Each declared name, with its type on one line and without comments."""
    code = re.sub(r"/\*\*.*?\*/", "", text, flags=re.DOTALL)
    found = re.findall(r"^export type (\S+) =(.*?);$(?=\n\n|\n\Z)", code, flags=re.DOTALL | re.MULTILINE)
    return {name: " ".join(body.split()) for name, body in found}


def assignment(value, type):
    """A statement that compiles only when the JSON value, written as a literal, has the type."""
    return f"{{ const value: {type} = {json.dumps(value)}; }}"


def compile_statements(folder, modules):
    """Compile `{key: (text of a module, statements)}`. Returns `{(key, statement): errors}` for those that fail.

    Each statement is one line, and sees the module's types. An error in a module itself fails the test.
    """
    lines = {}
    for number, (key, (text, statements)) in enumerate(modules.items()):
        (folder / f"case{number}.ts").write_text(text + "".join(f"{each}\n" for each in statements), encoding="utf-8")
        lines |= {(number, line): (key, each) for line, each in enumerate(statements, text.count("\n") + 1)}
    failures = defaultdict(list)
    for error in tsc(folder, *(f"case{number}.ts" for number in range(len(modules)))):
        number, line = map(int, re.match(r"case(\d+)\.ts\((\d+),", error).groups())
        assert (number, line) in lines, f"{list(modules)[number]}: {error}"
        failures[lines[number, line]].append(error)
    return dict(failures)
