"""The manifest's reference, from its JSON Schema. `python -m wirepact.manifest.reference` prints docs/manifest.md."""

import json
from collections.abc import Iterator
from typing import Any

from wirepact.manifest.checks import SCHEMA_PATH

_INTRODUCTION = """\
# Manifest

<!-- Generated: python -m wirepact.manifest.reference > docs/manifest.md -->

The manifest is `wirepact.toml` at the project's root, or the same keys under `[tool.wirepact]` in `pyproject.toml`. It
is UTF-8. A project has either `contracts` and `[[tools]]`, or, for an [adopted server](adopting.md), `source` and
`out`. Packages are found in the root, in `src/`, or installed.

```toml
contracts = "shop.contracts"
server = "shop.server:server"

[[tools]]
name = "search_products"
description = "Find the products whose name holds some text."
input = "SearchInput"
output = "Products"
read_only = true

[check]
hosts = ["claude-code"]
```

## In an editor

The manifest's JSON Schema ships in the package, and wirepact checks the manifest with it. `wirepact explain --schema`
prints it. Save that beside the manifest, and editors that use Taplo or Tombi complete and check keys as you type:

```sh
wirepact explain --schema > wirepact.schema.json
```

```text
#:schema ./wirepact.schema.json
```"""

_TYPES = {"string": "string", "boolean": "boolean", "number": "number", "object": "table"}


def reference_page() -> str:
    """Every key, as Markdown."""
    return "\n\n".join([_INTRODUCTION, *_sections(json.loads(SCHEMA_PATH.read_bytes()), "Top level", "")])


def _sections(table: dict[str, Any], title: str, prefix: str) -> Iterator[str]:
    required = dict.fromkeys(table.get("required", ()), ", required")
    rows = [
        f"| `{key}` | {_type_of(rule)}{required.get(key, '')} | {rule['description']} |"
        for key, rule in table["properties"].items()
    ]
    yield f"## {title}"
    yield "\n".join(["| Key | Type | Means |", "|---|---|---|", *rows])
    for key, rule in table["properties"].items():
        if "properties" in (inner := rule.get("items", rule)):
            header = f"[[{prefix}{key}]]" if "items" in rule else f"[{prefix}{key}]"
            yield from _sections(inner, f"`{header}`", f"{prefix}{key}.")


def _type_of(rule: dict[str, Any]) -> str:
    if "enum" in rule:
        return " or ".join(f'`"{choice}"`' for choice in rule["enum"])
    kinds = rule["type"] if isinstance(rule["type"], list) else [rule["type"]]
    return ", or ".join(_TYPES.get(kind) or f"array of {_type_of(rule['items'])}" for kind in kinds)


if __name__ == "__main__":
    print(reference_page())
