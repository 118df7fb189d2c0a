"""Published pydantic packages, every model as a tool's output: they generate, validate and compile."""

import importlib
import json

import pytest
from jsonschema import Draft202012Validator
from pydantic import BaseModel

from support import tsc, wirepact, write_files

MCP_USE = """
import type { CallToolResult } from "./published/contracts";

export const failed = (result: CallToolResult) => result.isError;
export const first = (result: CallToolResult) => {
  const block = result.content[0];
  return block.type === "text" ? block.text.length : 0;
};
// @ts-expect-error: the wire has the alias
export const misspelt = (result: CallToolResult) => result.is_error;
"""

OPENAPI_USE = """
import type { OpenAPI } from "./published/contracts";

export const title = (document: OpenAPI): string => document.info.title;
// @ts-expect-error: a title is no number
export const wrong = (document: OpenAPI): number => document.info.title;
"""


@pytest.mark.parametrize(
    ("package", "at_least", "use"),
    [("mcp_types", 150, MCP_USE), ("openapi_pydantic", 25, OPENAPI_USE)],
    ids=["mcp_types", "openapi_pydantic"],
)
def test_a_published_package(tmp_path, package, at_least, use):
    members = vars(importlib.import_module(package))
    models = [name for name, member in members.items() if isinstance(member, type) and issubclass(member, BaseModel)]
    assert len(models) >= at_least
    tools = "".join(
        f'[[tools]]\nname = "get_{name}"\ndescription = "One {name}."\nno_arguments = true\noutput = "{name}"\n'
        for name in models
    )
    files = {
        "wirepact.toml": f'name = "published"\ncontracts = "published"\n{tools}',
        "published/__init__.py": f"from {package} import {', '.join(models)}\n",
        "use.ts": use,
    }
    write_files(tmp_path, files)

    for verb in ("generate", "validate"):
        done = wirepact(verb, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr

    assert tsc(tmp_path, "use.ts") == []
    typescript = (tmp_path / "published" / "contracts.ts").read_text(encoding="utf-8")
    assert [name for name in models if f"export type {name} =" not in typescript] == []
    catalog = json.loads((tmp_path / "published" / "tools.json").read_bytes())
    assert len(catalog["tools"]) == len(models)
    for tool in catalog["tools"][::10]:
        Draft202012Validator.check_schema(tool["outputSchema"])
