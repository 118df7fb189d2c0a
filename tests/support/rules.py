"""Small tool definitions, and `wirepact check` run in this process."""

import json

from click.testing import CliRunner

from wirepact.catalog import Catalog
from wirepact.cli import main
from wirepact.rules import check_catalog

TEXT = {"type": "string", "description": "Some text."}


def tool(name="search", **fields):
    """A tool with no finding under the default rules, but for what `fields` change."""
    schema = {"type": "object", "properties": {"query": TEXT}}
    return {"name": name, "description": "Search.", "inputSchema": schema, **fields}


def taking(parameter=TEXT, /, **root):
    """A tool whose one parameter, `p`, has this schema, and whose input has these further keywords."""
    described = {"description": "A parameter.", **parameter} if isinstance(parameter, dict) else parameter
    return tool(inputSchema={"type": "object", "properties": {"p": described}, **root})


def findings_of(*tools, **options):
    return check_catalog(Catalog(tools), **options)


def nested(levels, wrap):
    value = {}
    for _ in range(levels):
        value = wrap(value)
    return value


def invoke(*arguments, tools=None):
    """Run the command line, with `tools` as its standard input."""
    return CliRunner().invoke(main, list(map(str, arguments)), input=json.dumps(tools), catch_exceptions=False)
