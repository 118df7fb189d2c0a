"""Keywords, and values of keywords, that hosts refuse or drop."""

import re
from collections.abc import Iterator

from wirepact.rules import hosts
from wirepact.rules.hosts import Effect, Limit, Source
from wirepact.rules.quoting import quoted
from wirepact.rules.rule import Hit, each_input, host_rule
from wirepact.rules.subjects import ToolSchema, strings_at

Keywords = tuple[str, ...]

_COMBINATORS = ("anyOf", "oneOf", "allOf")
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength")
_UNSEEN = (*_BOUNDS, "pattern", "format", "default", "maxItems", "uniqueItems")
_GEMINI_SUBSET = Source("GetStream/Vision-Agents#513, weave-os/router#65, anomalyco/opencode#11889", "2026-05-12")


@host_rule(
    "host-root-keyword",
    each_input,
    summary="The root of the input schema has a keyword, such as `anyOf`, that a host takes only further in.",
    why="Model APIs want the root to be a plain object with properties.",
    fix="Move the alternatives into one property, or declare them all and check their combination in the handler.",
    limits=[
        Limit(
            ["anthropic", "bedrock"],
            Effect.REQUEST,
            _COMBINATORS,
            Source("code.claude.com/docs/en/mcp, kenn-io/kata#365", "2026-09-14"),
            by_default=True,
        ),
        Limit(
            ["openai"],
            Effect.REQUEST,
            (*_COMBINATORS, "enum", "const", "not"),
            Source("langchain-ai/langchainjs#9804, openai/codex#27877 as quoted", "2026-11-24"),
        ),
        Limit(
            ["claude-code"],
            Effect.ALTERED,
            _COMBINATORS,
            hosts.CLAUDE_CODE_DOCS,
            "the branches are merged, or the tool is skipped where they cannot be",
        ),
        Limit(
            ["vscode"],
            Effect.ALTERED,
            (*_COMBINATORS, "not", "if", "then", "else"),
            hosts.VSCODE_CHAT_CODE,
            "it is deleted, with the properties that only it declares",
        ),
    ],
)
def root_keyword(schema: ToolSchema, keywords: Keywords) -> Iterator[Hit]:
    return (Hit((schema.key, keyword), f"The root has `{keyword}`.") for keyword in keywords if keyword in schema.root)


@host_rule(
    "host-keyword",
    each_input,
    summary="The input schema has a keyword that a host refuses wherever it stands.",
    why="The host takes only a subset of JSON Schema.",
    fix="Do without the keyword: inline a reference, and state a limit in the description.",
    limits=[
        Limit(["copilot-studio"], Effect.TOOL, ("$ref",), hosts.COPILOT_STUDIO_DOCS),
        Limit(["gemini-parameters"], Effect.REQUEST, ("$ref",), Source("google-gemini/gemini-cli#13326", "2025-11-18")),
        Limit(
            ["gemini-parameters"],
            Effect.REQUEST,
            ("$schema", "additionalProperties", "exclusiveMinimum"),
            _GEMINI_SUBSET,
        ),
        Limit(["openai-strict"], Effect.REQUEST, ("allOf",), Source("makenotion/notion-mcp-server#102", "2025-08-07")),
        Limit(["anthropic-strict"], Effect.REQUEST, _BOUNDS, hosts.ANTHROPIC_STRICT_DOCS),
        Limit(["anthropic-strict"], Effect.REQUEST, ("maxItems",), Source("BerriAI/litellm#39115", "2026-09-01")),
    ],
)
def refused_keyword(schema: ToolSchema, keywords: Keywords) -> Iterator[Hit]:
    for keyword in keywords:
        for path, _ in schema.having(keyword):
            yield Hit((*path, keyword), f"The schema uses `{keyword}`.")


@host_rule(
    "host-dropped-keyword",
    each_input,
    summary="The input schema has a keyword that a host does not show to the model.",
    why="The server still enforces it, so the model learns of it only from a refused call.",
    fix="Repeat what matters in the description, then waive this rule.",
    limits=[
        Limit(["codex"], Effect.ALTERED, _UNSEEN, hosts.CODEX_CODE, "the model never sees it"),
        Limit(["vscode"], Effect.ALTERED, _UNSEEN, hosts.VSCODE_CHAT_CODE, "`gpt-4*` models never see it"),
        Limit(["copilot-studio"], Effect.ALTERED, ("enum",), hosts.COPILOT_STUDIO_DOCS, "it is read as any string"),
    ],
)
def dropped_keyword(schema: ToolSchema, keywords: Keywords) -> Iterator[Hit]:
    return iter(refused_keyword.check(schema, keywords))


@host_rule(
    "host-undeclared-dialect",
    each_input,
    summary="The input schema uses a keyword that draft-07 lacks, and has no `$schema`.",
    why="The host then validates arguments as draft-07, which passes over the keyword.",
    fix="Declare 2020-12 in `$schema`, or do without the keyword.",
    limits=[
        Limit(
            ["gemini-cli"],
            Effect.ALTERED,
            (
                "prefixItems",
                "unevaluatedItems",
                "unevaluatedProperties",
                "dependentRequired",
                "dependentSchemas",
                "minContains",
                "maxContains",
                "$dynamicRef",
            ),
            hosts.GEMINI_CLI_CODE,
            "arguments are validated as draft-07",
        )
    ],
)
def undeclared_dialect(schema: ToolSchema, keywords: Keywords) -> Iterator[Hit]:
    if "$schema" not in schema.root:
        yield from refused_keyword.check(schema, keywords)


@host_rule(
    "host-reference-siblings",
    each_input,
    summary="A `$ref` has other keywords beside it.",
    why="Reports differ on which siblings the host allows. The check passes those that any of them allows.",
    fix="Move the keyword into the reference's target, or inline the target.",
    limits=[
        Limit(["gemini"], Effect.REQUEST, ("description", "default"), Source("anomalyco/opencode#12295", "2026-02-05"))
    ],
)
def reference_siblings(schema: ToolSchema, allowed: Keywords) -> Iterator[Hit]:
    for path, node in schema.having("$ref"):
        for keyword in map(str, node):
            if not keyword.startswith("$") and keyword not in allowed:
                yield Hit((*path, keyword), f"{quoted(keyword)} stands beside `$ref`.")


@host_rule(
    "host-reference-in-all-of",
    each_input,
    summary="A member of `allOf` is a `$ref`.",
    why="The strict mode takes each of the two, but not both together.",
    fix="Inline the reference's target.",
    limits=[Limit(["anthropic-strict"], Effect.REQUEST, None, hosts.ANTHROPIC_STRICT_DOCS)],
)
def reference_in_all_of(schema: ToolSchema, _: None) -> Iterator[Hit]:
    for path, _node in schema.having("$ref"):
        if isinstance(path[-1], int) and path[-2] == "allOf":
            yield Hit((*path, "$ref"), "`allOf` holds a reference.")


@host_rule(
    "host-type-array",
    each_input,
    summary="`type` is an array.",
    why="These hosts expect one type. Some clients rewrite it on the way, and others ask for this very form, so it "
    "is never more than a warning.",
    fix="Use one type, or an `anyOf` with one type in each branch.",
    limits=[
        Limit(
            ["gemini-parameters"],
            Effect.REQUEST,
            None,
            Source("modelcontextprotocol/inspector#2395", "2026-09-16"),
            "it cannot be expressed",
            certain=False,
        ),
        Limit(
            ["cursor"], Effect.TOOL, None, Source("cursor/cursor#3778", "2025-11-13"), "calls may fail", certain=False
        ),
        Limit(["copilot-studio"], Effect.ALTERED, None, hosts.COPILOT_STUDIO_DOCS, "the schema is cut short"),
    ],
)
def type_array(schema: ToolSchema, _: None) -> Iterator[Hit]:
    for path, node in schema.nodes:
        if isinstance(node.get("type"), list):
            yield Hit((*path, "type"), "`type` is an array.")


@host_rule(
    "host-enum",
    each_input,
    summary='An `enum` has values that are not strings, or lacks `"type": "string"`.',
    why="The host has only enums of strings.",
    fix='List strings under `"type": "string"`, or state the values in the description.',
    limits=[Limit(["gemini-parameters"], Effect.REQUEST, None, Source("weave-os/router#65", "2026-05-12"))],
)
def enum_of_strings(schema: ToolSchema, _: None) -> Iterator[Hit]:
    for path, node in schema.having("enum"):
        if node.get("type") != "string" or strings_at(node, "enum") != node["enum"]:
            yield Hit((*path, "enum"), "It is not an enum of strings with that `type`.")


@host_rule(
    "host-misplaced-properties",
    each_input,
    summary='`properties` stands in a schema that is not of `"type": "object"`.',
    why="The host allows the keyword only on an object.",
    fix='Add `"type": "object"`, or remove `properties`.',
    limits=[Limit(["gemini-parameters"], Effect.REQUEST, None, _GEMINI_SUBSET)],
)
def misplaced_properties(schema: ToolSchema, _: None) -> Iterator[Hit]:
    for path, node in schema.having("properties"):
        if "object" not in strings_at(node, "type"):
            yield Hit((*path, "properties"), "The schema has `properties`, but is not of type object.")


@host_rule(
    "host-exclusive-minimum",
    each_input,
    summary="An integer has an `exclusiveMinimum`.",
    why="The host throws an exception when it reads one.",
    fix="Use `minimum`, one higher.",
    limits=[Limit(["copilot-studio"], Effect.TOOL, None, hosts.COPILOT_STUDIO_DOCS)],
)
def exclusive_minimum(schema: ToolSchema, _: None) -> Iterator[Hit]:
    for path, node in schema.having("exclusiveMinimum"):
        if "integer" in strings_at(node, "type"):
            yield Hit((*path, "exclusiveMinimum"), "The integer has an `exclusiveMinimum`.")


@host_rule(
    "host-min-items",
    each_input,
    summary="`minItems` is higher than a host takes.",
    why="The strict mode can say only whether an array may be empty.",
    fix="State the length in the description, and check it in the handler.",
    limits=[Limit(["anthropic-strict"], Effect.REQUEST, 1, hosts.ANTHROPIC_STRICT_DOCS)],
)
def min_items(schema: ToolSchema, most: int) -> Iterator[Hit]:
    for path, node in schema.having("minItems"):
        if isinstance(node["minItems"], int | float) and node["minItems"] > most:
            yield Hit((*path, "minItems"), f"`minItems` is over {most}.")


_STRICT_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")


@host_rule(
    "host-format",
    each_input,
    summary="A string has a `format` that is not among those that a host takes.",
    why="Strict modes have a fixed list.",
    fix="Remove `format`, and state the form in the description.",
    limits=[
        Limit(["openai-strict"], Effect.REQUEST, _STRICT_FORMATS, Source("1jehuang/jcode#543", "2026-07-22")),
        Limit(["anthropic-strict"], Effect.REQUEST, (*_STRICT_FORMATS, "uri"), hosts.ANTHROPIC_STRICT_DOCS),
    ],
)
def string_format(schema: ToolSchema, allowed: Keywords) -> Iterator[Hit]:
    for path, node in schema.having("format"):
        if "string" in strings_at(node, "type") and node["format"] not in allowed:
            yield Hit((*path, "format"), f"The format is {quoted(node['format'])}.")


# The last two take up escapes and classes, inside which nothing counts.
_PATTERN_PARTS = (
    r"(?s)(?P<lookaround>\(\?<?[=!])|(?P<backreference>\\[1-9k])|(?P<boundary>\\[bB])|\\.|\[(?:\\.|[^]\\])*+"
)


@host_rule(
    "host-pattern",
    each_input,
    summary="A `pattern` uses a feature that a host's regular expressions lack.",
    why="A common cause is the email pattern of Zod 4.1, which 4.7 no longer has. "
    "It is unclear whether OpenAI refuses it outside strict mode.",
    fix="Use a plainer pattern, and check the rest in the handler.",
    limits=[
        Limit(["openai"], Effect.REQUEST, ("lookaround",), Source("cline/cline#14019", "2026-09-10")),
        Limit(
            ["anthropic-strict"],
            Effect.REQUEST,
            ("lookaround", "backreference", "boundary"),
            hosts.ANTHROPIC_STRICT_DOCS,
        ),
    ],
)
def pattern_features(schema: ToolSchema, features: Keywords) -> Iterator[Hit]:
    for path, node in schema.having("pattern"):
        used = {part.lastgroup for part in re.finditer(_PATTERN_PARTS, str(node["pattern"]))}
        for feature in features:
            if feature in used:
                yield Hit((*path, "pattern"), f"The pattern has a {feature}.")
