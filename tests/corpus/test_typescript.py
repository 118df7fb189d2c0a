"""TypeScript for schemas that nobody here wrote."""

import json

from support import CORPUS, tsc
from support.typescript import assignment, compile_statements, render_output
from wirepact.catalog import Catalog
from wirepact.schema.bounds import bounds_breach
from wirepact.schema.walk import map_subschemas
from wirepact.typescript import render_typescript

OUTPUT = 'Tools["it"]["output"]'
UNDECLARED_KEY = "TS2353"


def test_every_real_server_compiles(tmp_path):
    schemas = 0
    for path in (CORPUS / "tools").glob("*.json"):
        tools = json.loads(path.read_bytes())["tools"]
        schemas += sum(key in tool for tool in tools for key in ("inputSchema", "outputSchema"))
        (tmp_path / f"{path.stem}.ts").write_text(render_typescript(Catalog(tools)), encoding="utf-8")
    assert schemas == 1338
    assert tsc(tmp_path, *tmp_path.glob("*.ts")) == []


def test_every_definition_of_the_protocol_compiles(tmp_path):
    for path in (CORPUS / "mcp-schema").glob("*.json"):
        definitions = json.loads(path.read_bytes())["$defs"]
        text = render_output({"anyOf": [{"$ref": f"#/$defs/{name}"} for name in definitions], "$defs": definitions})
        assert all(f"export type {name} =" in text for name in definitions)
        (tmp_path / f"{path.stem}.ts").write_text(text, encoding="utf-8")
    assert tsc(tmp_path, *tmp_path.glob("*.ts")) == []


def with_any_keys(schema):
    """The schema, saying outright that its open objects take any key."""
    if not isinstance(schema, dict):
        return schema
    return ({"additionalProperties": True} if "properties" in schema else {}) | map_subschemas(schema, with_any_keys)


def test_every_valid_instance_of_the_suite_is_assignable(tmp_path):
    modules, instances = {}, 0
    for path in sorted((CORPUS / "json-schema-suite").glob("*.json")):
        for group in json.loads(path.read_bytes()):
            if bounds_breach(schema := group["schema"]) is None:
                statements = [assignment(test["data"], OUTPUT) for test in group["tests"] if test["valid"]]
                instances += len(statements)
                modules["as written", path.stem, group["description"]] = render_output(schema), statements
                modules["any keys", path.stem, group["description"]] = render_output(with_any_keys(schema)), statements

    failures = compile_statements(tmp_path, modules)

    for ((variant, *case), statement), errors in failures.items():
        assert variant == "as written" and all(UNDECLARED_KEY in error for error in errors), (case, statement, errors)
    assert (instances, len(failures)) == (742, 8)
