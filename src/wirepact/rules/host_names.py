"""What hosts accept as the name of a tool or of a parameter."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wirepact.rules import hosts
from wirepact.rules.hosts import Effect, Limit, Source
from wirepact.rules.quoting import quoted
from wirepact.rules.rule import Hit, each_input, each_tool, host_rule
from wirepact.rules.subjects import Tool, ToolSchema, object_at

_CLAUDE_CHAT = ["claude-ai", "claude-desktop"]
_CLAUDE_CHAT_REPORTS = Source("evoila/meho#2745, hostinger/api-mcp-server#51", "2026-08-02")
_OPENAI_REPORTS = Source("openai-python's FunctionDefinition, openai/codex#1289", "2025-06-09")
_REPLACED = "it is replaced by `_`"


@host_rule(
    "host-name-characters",
    each_tool,
    summary="The tool's name holds a character that a host does not take.",
    why="MCP allows the dot, but most model APIs do not. Hosts that replace it can make two names collide.",
    fix="Use only letters, digits and `_`.",
    limits=[
        Limit(_CLAUDE_CHAT, Effect.SERVER, "A-Za-z0-9_-", _CLAUDE_CHAT_REPORTS, by_default=True),
        Limit(["bedrock"], Effect.REQUEST, "A-Za-z0-9_-", hosts.BEDROCK_DOCS),
        Limit(["openai"], Effect.REQUEST, "A-Za-z0-9_-", _OPENAI_REPORTS),
        Limit(["gemini"], Effect.REQUEST, "A-Za-z0-9_.:-", hosts.GEMINI_DOCS),
        Limit(["codex"], Effect.ALTERED, "A-Za-z0-9_", hosts.CODEX_CODE, _REPLACED),
        Limit(["vscode"], Effect.ALTERED, "A-Za-z0-9_-", hosts.VSCODE_CODE, _REPLACED),
        Limit(["gemini-cli"], Effect.ALTERED, "A-Za-z0-9_.:-", hosts.GEMINI_CLI_CODE, _REPLACED),
    ],
)
def name_characters(tool: Tool, alphabet: str) -> Iterator[Hit]:
    if stray := re.search(f"[^{alphabet}]", tool.name):
        yield Hit(("name",), f"The name holds {quoted(stray[0])}.")


@host_rule(
    "host-name-start",
    each_tool,
    summary="The tool's name starts with a character that a host does not take there.",
    why="The name is outside the host's documented limits.",
    fix="Start the name with a letter.",
    limits=[Limit(["gemini"], Effect.REQUEST, "A-Za-z_", hosts.GEMINI_DOCS)],
)
def name_start(tool: Tool, alphabet: str) -> Iterator[Hit]:
    if stray := re.match(f"[^{alphabet}]", tool.name):
        yield Hit(("name",), f"The name starts with {quoted(stray[0])}.")


class Length(NamedTuple):
    """How long a name may be, with what a host puts before it."""

    most: int
    prefix: str = ""
    server_cut: int | None = None

    def __str__(self) -> str:
        return f"{self.most} characters" + (f", with `{self.prefix}`" if self.prefix else "")


@host_rule(
    "host-name-length",
    each_tool,
    summary="The tool's name is too long for a host.",
    why="Many hosts put the server's name in front, which their user chooses. The check takes it from "
    "`--server-name`, or else from the catalog, or else uses `server`.",
    fix="Shorten the name. With a short server name, 46 characters fit every host.",
    limits=[
        Limit(_CLAUDE_CHAT, Effect.SERVER, Length(64), _CLAUDE_CHAT_REPORTS, by_default=True),
        Limit(["bedrock"], Effect.REQUEST, Length(64), hosts.BEDROCK_DOCS),
        Limit(["openai"], Effect.REQUEST, Length(64), _OPENAI_REPORTS),
        Limit(["anthropic-directory"], Effect.REVIEW, Length(64), hosts.CLAUDE_REVIEW_DOCS),
        Limit(["anthropic"], Effect.REQUEST, Length(128), hosts.CLAUDE_CODE_DOCS),
        Limit(["gemini"], Effect.REQUEST, Length(128), hosts.GEMINI_DOCS),
        Limit(["claude-code"], Effect.TOOL, Length(128, "mcp__SERVER__"), hosts.CLAUDE_CODE_DOCS),
        Limit(["cursor"], Effect.TOOL, Length(59, "SERVER"), Source("ComposioHQ/composio#2788", "2026-02-27")),
        Limit(["codex"], Effect.ALTERED, Length(128, "mcp__SERVER__"), hosts.CODEX_CODE, "its end becomes a hash"),
        Limit(["vscode"], Effect.ALTERED, Length(64, "mcp_SERVER_", 13), hosts.VSCODE_CODE, "its end is cut"),
        Limit(["gemini-cli"], Effect.ALTERED, Length(63, "mcp_SERVER_"), hosts.GEMINI_CLI_CODE, "its middle is cut"),
    ],
)
def name_length(tool: Tool, limit: Length) -> Iterator[Hit]:
    prefix = limit.prefix.replace("SERVER", tool.server.name[: limit.server_cut])
    length = len(prefix) + len(tool.name)
    if tool.name and length > limit.most:
        subject = f"After {quoted(prefix)} the name" if prefix else "The name"
        yield Hit(("name",), f"{subject} has {length:,} characters, over {limit.most}.")


_PARAMETER_NAME = "[a-zA-Z0-9_.-]{1,64}"


@host_rule(
    "host-parameter-name",
    each_input,
    summary="The name of a top-level parameter is not one that a host takes.",
    why="Names such as `ids[]` and `StartTime<` come from HTTP APIs. Nested keys are not restricted.",
    fix="Rename the parameter: at most 64 letters, digits, `_`, `.` and `-`.",
    limits=[
        Limit(
            ["anthropic", "bedrock"],
            Effect.REQUEST,
            _PARAMETER_NAME,
            Source("code.claude.com/docs/en/mcp, decocms/studio#6874", "2026-09-02"),
            by_default=True,
        ),
        Limit(["claude-code"], Effect.TOOL, _PARAMETER_NAME, hosts.CLAUDE_CODE_DOCS, by_default=True),
    ],
)
def parameter_name(schema: ToolSchema, pattern: str) -> Iterator[Hit]:
    fits = re.compile(pattern).fullmatch
    for name in object_at(schema.root, "properties"):
        if not fits(str(name)):
            yield Hit((schema.key, "properties", name), f"The parameter's name does not match `{pattern}`.")


@host_rule(
    "host-reserved-parameter",
    each_input,
    summary="A top-level parameter has a name that a host keeps for itself.",
    why="The host puts its own parameter in that place.",
    fix="Rename the parameter.",
    limits=[
        Limit(["gemini-cli"], Effect.ALTERED, "wait_for_previous", hosts.GEMINI_CLI_CODE, "it is replaced by a boolean")
    ],
)
def reserved_parameter(schema: ToolSchema, reserved: str) -> Iterator[Hit]:
    if reserved in object_at(schema.root, "properties"):
        yield Hit((schema.key, "properties", reserved), "The parameter's name is reserved.")
