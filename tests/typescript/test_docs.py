"""The examples in docs/typescript.md."""

import json
import re

from support import ROOT, tsc
from support.typescript import declarations, render_output
from wirepact.catalog import Catalog
from wirepact.typescript import render_typescript

PAGE = (ROOT / "docs" / "typescript.md").read_text(encoding="utf-8")


def test_each_row_of_the_table_is_what_is_rendered():
    rows = re.findall(r"^\| `(\{.*?)` \| `(.*)` \|$", PAGE, flags=re.MULTILINE)
    assert len(rows) > 10
    for schema, expected in rows:
        rendered = declarations(render_output(json.loads(schema)))["ItOutput"]
        assert rendered.removeprefix("| ") == expected.replace("\\|", "|")


def test_the_example_compiles(tmp_path):
    def holding(name, schema):
        return {"type": "object", "properties": {name: schema}, "required": [name]}

    rows = {"type": "array", "items": holding("name", {"type": "string"})}
    tool = {
        "name": "find_rows",
        "inputSchema": holding("text", {"type": "string"}),
        "outputSchema": holding("rows", rows),
    }
    (tmp_path / "contracts.ts").write_text(render_typescript(Catalog([tool])), encoding="utf-8")
    (tmp_path / "app.ts").write_text(re.search(r"```ts\n(.*?)```", PAGE, flags=re.DOTALL)[1], encoding="utf-8")
    assert tsc(tmp_path, "app.ts") == []
