"""How much hosts take: of descriptions, of schemas, of tools."""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from wirepact.rules import hosts
from wirepact.rules.hosts import Effect, Limit, Source
from wirepact.rules.rule import Hit, each_input, each_tool, host_rule, whole_list
from wirepact.rules.subjects import Tool, ToolList, ToolSchema, object_at, strings_at
from wirepact.schema.walk import map_subschemas
from wirepact.text import KeyPath


class Most(NamedTuple):
    """A limit on something that can be counted."""

    allowed: int
    unit: str
    measure: Callable[[Any], int]

    def __str__(self) -> str:
        return f"{self.allowed:,} {self.unit}"

    def passed_by(self, measured: Any, path: KeyPath | None, subject: str) -> Iterator[Hit]:
        if (found := self.measure(measured)) > self.allowed:
            yield Hit(path, f"{subject} has {found:,} {self.unit}, over {self.allowed:,}.")


def _characters(text: Any) -> int:
    return len(text) if isinstance(text, str) else 0


@host_rule(
    "host-description-length",
    each_tool,
    summary="The tool's description is too long for a host.",
    why="The model never reads the end. Claude Code allows more to a tool that is loaded by tool search.",
    fix="Shorten the description, and put first what matters most.",
    limits=[
        Limit(
            ["claude-code"], Effect.ALTERED, Most(4096, "characters", _characters), hosts.CLAUDE_CODE_DOCS, "it is cut"
        )
    ],
)
def description_length(tool: Tool, most: Most) -> Iterator[Hit]:
    return most.passed_by(tool.definition.get("description"), ("description",), "The description")


@host_rule(
    "host-inner-description-length",
    each_input,
    summary="A description inside the input schema is too long for a host.",
    why="The model never reads the end.",
    fix="Shorten the description, and put first what matters most.",
    limits=[
        Limit(
            ["vscode"],
            Effect.ALTERED,
            Most(1024, "characters", _characters),
            hosts.VSCODE_CHAT_CODE,
            "it is cut for `gpt-4*` models",
        )
    ],
)
def inner_description_length(schema: ToolSchema, most: Most) -> Iterator[Hit]:
    for path, node in schema.having("description"):
        yield from most.passed_by(node["description"], (*path, "description"), "The description")


@host_rule(
    "host-empty-description",
    each_tool,
    summary="The tool's description is the empty string.",
    why="Bedrock takes a tool that has no description, but not one whose description is empty.",
    fix="Say what the tool does and when to use it.",
    limits=[
        Limit(["bedrock"], Effect.REQUEST, None, Source("anomalyco/opencode#48582", "2026-09-12")),
        Limit(["vscode"], Effect.ALTERED, None, hosts.VSCODE_CODE, "a placeholder is put in"),
    ],
)
def empty_description(tool: Tool, _: None) -> Iterator[Hit]:
    if tool.definition.get("description") == "":
        yield Hit(("description",), "The description is empty.")


_KEPT_BY_CODEX = frozenset(
    {"type", "description", "enum", "const", "items", "properties", "required", "additionalProperties"}
    | {"anyOf", "oneOf", "allOf", "$ref", "$defs", "definitions"}
)


def _bytes(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "backslashreplace"))


def _as_codex_keeps(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    return map_subschemas({key: value for key, value in node.items() if key in _KEPT_BY_CODEX}, _as_codex_keeps)


def _object_levels(schema: ToolSchema) -> int:
    holders = {path for path, _ in schema.having("properties")}
    return max((sum(path[:end] in holders for end in range(1, len(path) + 1)) for path in holders), default=0)


def _enums(schema: ToolSchema) -> list[list[Any]]:
    return [node["enum"] for _, node in schema.having("enum") if isinstance(node["enum"], list)]


def _characters_of_names_and_values(schema: ToolSchema) -> int:
    names = [name for _, node in schema.nodes for key in ("properties", "$defs") for name in object_at(node, key)]
    values = [value for enum in _enums(schema) for value in enum]
    constants = [node["const"] for _, node in schema.having("const")]
    return sum(map(_characters, (*names, *values, *constants)))


def _characters_of_longest_large_enum(schema: ToolSchema) -> int:
    return max((sum(map(_characters, enum)) for enum in _enums(schema) if len(enum) > 250), default=0)


@host_rule(
    "host-schema-size",
    each_input,
    summary="The input schema is too large for a host.",
    why="Codex measures only the keywords that it keeps. It drops all descriptions, then `$defs`, then deep "
    "objects, then unions, until the schema fits, and tells nobody.",
    fix="Shorten the descriptions and enums, or split the tool.",
    limits=[
        Limit(
            ["codex"],
            Effect.ALTERED,
            Most(5000, "bytes of kept keywords", lambda schema: _bytes(_as_codex_keeps(schema.root))),
            Source("openai/codex#23904, #27084, #43902", "2026-09-08"),
            "parts are dropped until it fits, descriptions first",
        ),
        Limit(
            ["claude-ai"],
            Effect.TOOL,
            Most(16_384, "bytes", lambda schema: _bytes(schema.root)),
            Source("anthropics/claude-code#77296", "2026-07-13"),
        ),
        *(
            Limit(["openai-strict"], Effect.REQUEST, most, hosts.OPENAI_STRICT_DOCS)
            for most in (
                Most(5000, "properties", lambda schema: len(list(schema.properties()))),
                Most(10, "levels of objects", _object_levels),
                Most(1000, "enum values", lambda schema: sum(map(len, _enums(schema)))),
                Most(120_000, "characters of names and values", _characters_of_names_and_values),
                Most(15_000, "characters in one enum of over 250 values", _characters_of_longest_large_enum),
            )
        ),
    ],
)
def schema_size(schema: ToolSchema, most: Most) -> Iterator[Hit]:
    return most.passed_by(schema, (schema.key,), "The schema")


def _estimated_tokens(tool: Tool) -> int:
    schema = _bytes(tool.input.root) if tool.input else 0
    return (len(tool.name) + _characters(tool.definition.get("description")) + schema) // 4


@host_rule(
    "host-tool-size",
    each_tool,
    summary="The tool's name, description and input schema are together too large for a host.",
    why="The limit is in tokens, which the check estimates at four bytes each, so it is never more than a warning.",
    fix="Shorten the descriptions and enums, or split the tool.",
    limits=[
        Limit(
            ["chatgpt"],
            Effect.SERVER,
            Most(5000, "tokens by estimate", _estimated_tokens),
            Source("directus/mcp#14", "2025-11-27"),
            "the connector cannot be created",
            certain=False,
        )
    ],
)
def tool_size(tool: Tool, most: Most) -> Iterator[Hit]:
    return most.passed_by(tool, None, "The tool")


def _tools(server: ToolList) -> int:
    return len(server.tools)


def _properties(server: ToolList) -> list[tuple[KeyPath, Any, bool]]:
    return [found for tool in server.tools if tool.input for found in tool.input.properties()]


def _optional_parameters(server: ToolList) -> int:
    return sum(not is_required for _, _, is_required in _properties(server))


def _union_parameters(server: ToolList) -> int:
    schemas = [schema for _, schema, _ in _properties(server) if isinstance(schema, dict)]
    return sum("anyOf" in schema or len(strings_at(schema, "type")) > 1 for schema in schemas)


@host_rule(
    "host-list-size",
    whole_list,
    summary="The server has more tools, or parameters, than a host takes in one request.",
    why="A host counts all of its servers together, so less than the limit is left for each.",
    fix="Serve fewer tools, or let users choose sets of them.",
    limits=[
        Limit(
            ["openai", "github-copilot"],
            Effect.REQUEST,
            Most(128, "tools", _tools),
            Source("microsoft/vscode-copilot-release#13065, microsoft/copilot-intellij-feedback#1842", "2026-06-21"),
        ),
        Limit(
            ["gemini", "gemini-cli"],
            Effect.REQUEST,
            Most(512, "tools", _tools),
            Source("google-gemini/gemini-cli#19083", "2026-02-14"),
        ),
        *(
            Limit(["anthropic-strict"], Effect.REQUEST, most, hosts.ANTHROPIC_STRICT_DOCS)
            for most in (
                Most(20, "tools", _tools),
                Most(24, "optional parameters", _optional_parameters),
                Most(16, "parameters with a union type", _union_parameters),
            )
        ),
    ],
)
def list_size(server: ToolList, most: Most) -> Iterator[Hit]:
    return most.passed_by(server, None, "The server")
