"""Shapes of schema that are valid, and that hosts mishandle."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from wirepact.rules import hosts
from wirepact.rules.hosts import Effect, Limit, Source
from wirepact.rules.metaschema import dialect_name
from wirepact.rules.quoting import quoted
from wirepact.rules.rule import Hit, each_input, each_output, each_schema, host_rule
from wirepact.rules.subjects import ToolSchema, object_at, strings_at
from wirepact.schema.validator import DRAFT_07, DRAFT_2020_12
from wirepact.schema.walk import subschemas

_ANNOTATIONS = frozenset({"title", "description", "default", "examples", "deprecated", "$comment"})


@host_rule(
    "host-array-items",
    each_input,
    summary="An array has no `items`.",
    why="The host wants to know what an array holds, even where `prefixItems` says it all.",
    fix='Add `items`. Where any value will do, write `"items": {}`.',
    limits=[
        Limit(["openai"], Effect.REQUEST, None, Source("spacelift-io/spacectl#402", "2026-03-18"), by_default=True),
        Limit(["vscode"], Effect.REQUEST, None, hosts.VSCODE_CHAT_CODE, by_default=True),
        Limit(
            ["gemini-parameters"],
            Effect.REQUEST,
            None,
            Source("DEEIX-AI/DEEIX-Chat#546", "2026-07-31"),
            by_default=True,
        ),
    ],
)
def array_items(schema: ToolSchema, _: None) -> Iterator[Hit]:
    for path, node in schema.nodes:
        types = node.get("type")
        if (types == "array" or (isinstance(types, list) and "array" in types)) and "items" not in node:
            yield Hit(path, "The array has no `items`.")


@host_rule(
    "host-missing-properties",
    each_input,
    summary="The input schema has no `properties` key.",
    why="That is the specification's own form for a tool with no arguments. Some clients add the key; others pass "
    "the schema on as it is.",
    fix='Add `"properties": {}`.',
    limits=[Limit(["openai"], Effect.REQUEST, None, Source("openai/openai-agents-python#454", "2025-04-07"))],
)
def missing_properties(schema: ToolSchema, _: None) -> Iterator[Hit]:
    if "properties" not in schema.root:
        yield Hit((schema.key,), "The root has no `properties`.")


@host_rule(
    "host-boolean-property",
    each_schema,
    summary="A top-level property's schema is `true` or `false`.",
    why="MCP allows it only from 2026-07-28. Clients that follow an earlier revision refuse the list, often silently.",
    fix="Write the property as an object with a `type`, or remove it.",
    limits=[
        Limit(
            ["claude-code", "claude-desktop", "opencode"],
            Effect.SERVER,
            None,
            Source("anthropics/claude-code#92900, anomalyco/opencode#49464", "2026-09-08"),
            by_default=True,
        )
    ],
)
def boolean_property(schema: ToolSchema, _: None) -> Iterator[Hit]:
    for name, inner in object_at(schema.root, "properties").items():
        if isinstance(inner, bool):
            yield Hit((schema.key, "properties", name), f"The property's schema is `{quoted(inner)}`.")


@host_rule(
    "host-untyped-parameter",
    each_input,
    summary="A parameter's schema says nothing of its type.",
    why="The host decodes each argument by its declared type.",
    fix="Give the parameter a `type`, or an `anyOf` of types.",
    limits=[
        Limit(
            ["claude-code"],
            Effect.ALTERED,
            None,
            Source("anthropics/claude-code#82652", "2026-08-15"),
            "numbers and objects arrive as strings",
        )
    ],
)
def untyped_parameter(schema: ToolSchema, _: None) -> Iterator[Hit]:
    for name, inner in object_at(schema.root, "properties").items():
        if isinstance(inner, dict) and inner.keys() <= _ANNOTATIONS:
            yield Hit((schema.key, "properties", name), "The parameter has no type.")


@host_rule(
    "host-dialect",
    each_input,
    summary="The input schema is not valid in the dialect that a host reads it in.",
    why="These hosts use one meta-schema, whatever the schema declares. A tuple written as draft-07's array of "
    "`items` is the usual cause.",
    fix="Write the schema so that it is valid in both draft-07 and 2020-12: a tuple as `prefixItems` with one `items`.",
    limits=[
        Limit(["anthropic"], Effect.REQUEST, DRAFT_2020_12, hosts.CLAUDE_CODE_DOCS, by_default=True),
        Limit(["claude-code"], Effect.TOOL, DRAFT_2020_12, hosts.CLAUDE_CODE_DOCS, by_default=True),
        Limit(["vscode"], Effect.TOOL, DRAFT_07, hosts.VSCODE_CODE, by_default=True),
    ],
)
def other_dialect(schema: ToolSchema, dialect: str) -> Iterator[Hit]:
    for path, cause in schema.errors_in(dialect).items():
        if path not in schema.errors_in(schema.dialect):
            yield Hit(path, f"Not valid in {dialect_name(dialect)}: {cause}.")


@host_rule(
    "host-output-dialect",
    each_output,
    summary="The output schema declares a dialect that a host refuses.",
    why="The TypeScript SDK's client has been mended, but hosts that embed an earlier one were reported months later.",
    fix="Remove `$schema` from the output schema. `@modelcontextprotocol/sdk` 1.x always adds it: move to "
    "`@modelcontextprotocol/server`, or waive this rule.",
    limits=[
        Limit(
            ["claude-code", "claude-desktop"],
            Effect.TOOL,
            DRAFT_07,
            Source("anthropics/claude-code#86142, shashankswe2020-ux/whoop-mcp#251", "2026-09-21"),
            "a version that embeds an older SDK refuses every call of the tool",
            by_default=True,
        )
    ],
)
def output_dialect(schema: ToolSchema, dialect: str) -> Iterator[Hit]:
    if schema.dialect == dialect:
        yield Hit((schema.key, "$schema"), f"The output schema declares {dialect_name(dialect)}.")


@host_rule(
    "host-output-root",
    each_output,
    summary='The output schema\'s root is not `"type": "object"`.',
    why="MCP allows another root only from 2026-07-28.",
    fix="Return an object that holds the value.",
    limits=[
        Limit(["typescript-sdk-1"], Effect.SERVER, None, Source("opentokenz/mcpx#28", "2026-09-21")),
        Limit(["claude-code"], Effect.TOOL, None, Source("Wynelson94/longhand#16", "2026-05-29")),
    ],
)
def output_root(schema: ToolSchema, _: None) -> Iterator[Hit]:
    if schema.root.get("type") != "object":
        yield Hit((schema.key,), "The output is not declared to be an object.")


@host_rule(
    "host-undeclared-required",
    each_input,
    summary="`required` names a key that the `properties` beside it lacks.",
    why="The host removes the name, even where another part of the schema declares the key.",
    fix="Declare the key under the `properties` beside `required`.",
    limits=[Limit(["vscode"], Effect.ALTERED, None, hosts.VSCODE_CHAT_CODE, "the model is not told to send it")],
)
def undeclared_required(schema: ToolSchema, _: None) -> Iterator[Hit]:
    for path, node, key in schema.unmatched_required:
        if "properties" in node and key not in object_at(node, "properties"):
            yield Hit((*path, "required"), f"{quoted(key)} is not under `properties`.")


@host_rule(
    "host-open-object",
    each_input,
    summary="An object lacks `additionalProperties: false`.",
    why="Strict modes need every object closed, so they cannot express a map.",
    fix="Close the object. Write a map as an array of objects with a key and a value.",
    limits=[
        Limit(["openai-strict"], Effect.REQUEST, None, hosts.OPENAI_STRICT_DOCS),
        Limit(["anthropic-strict"], Effect.REQUEST, None, hosts.ANTHROPIC_STRICT_DOCS),
    ],
)
def open_object(schema: ToolSchema, _: None) -> Iterator[Hit]:
    for path, node in schema.nodes:
        if "object" in strings_at(node, "type") and node.get("additionalProperties") is not False:
            yield Hit(path, "The object allows other keys.")


@host_rule(
    "host-optional-property",
    each_input,
    summary="A property is not required.",
    why="The strict mode has no optional properties.",
    fix="Require the property, and let it be null.",
    limits=[Limit(["openai-strict"], Effect.REQUEST, None, hosts.OPENAI_STRICT_DOCS)],
)
def optional_property(schema: ToolSchema, _: None) -> Iterator[Hit]:
    return (Hit(path, "The property is optional.") for path, _, is_required in schema.properties() if not is_required)


@host_rule(
    "host-recursion",
    each_input,
    summary="The input schema refers to itself.",
    why="The host cannot expand the references: any cycle, or one that passes only through required properties.",
    fix="Unroll the recursion to a fixed depth, or take a flat list whose items name their parents.",
    limits=[
        Limit(["anthropic-strict"], Effect.REQUEST, "any", hosts.ANTHROPIC_STRICT_DOCS),
        Limit(["gemini"], Effect.REQUEST, "required", Source("generative_service.proto, as quoted", "2026-11-24")),
    ],
)
def recursion(schema: ToolSchema, cycles: str) -> Iterator[Hit]:
    if not schema.having("$ref"):
        return
    graph = {id(node): list(map(id, _applied(schema, node, cycles == "required"))) for _, node in schema.nodes}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        cycle = set(error.args[1])
        path = next(path for path, node in schema.having("$ref") if id(node) in cycle)
        yield Hit((*path, "$ref"), "The reference is part of a cycle.")


def _applied(schema: ToolSchema, node: dict[str, Any], required_only: bool) -> Iterator[Any]:
    """The schemas that a node applies to its value, or to the values inside it."""
    if isinstance(ref := node.get("$ref"), str) and (target := schema.references.resolve(ref, node)):
        yield target[1]
    required = set(strings_at(node, "required"))
    for keys, child in subschemas(node):
        is_optional = keys[0] == "properties" and keys[1] not in required
        if keys[0] not in ("$defs", "definitions") and not (required_only and is_optional):
            yield child
