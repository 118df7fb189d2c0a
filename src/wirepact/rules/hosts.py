"""The hosts that have rules, and the shape of what is known about each: a dated limit with its source."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Generic, NamedTuple, TypeVar

from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.text import nearest

_Value_co = TypeVar("_Value_co", covariant=True)


class Host(NamedTuple):
    title: str
    includes: str | None = None
    """The host whose limits apply to this one too."""


HOSTS = {
    "anthropic": Host("The Anthropic API"),
    "anthropic-directory": Host("Review for Anthropic's connectors directory", includes="claude-ai"),
    "anthropic-strict": Host("The Anthropic API with strict tools", includes="anthropic"),
    "bedrock": Host("Amazon Bedrock Converse, Claude on Bedrock included"),
    "chatgpt": Host("ChatGPT connectors"),
    "chatgpt-directory": Host("Review for ChatGPT's app directory", includes="chatgpt"),
    "claude-ai": Host("claude.ai connectors"),
    "claude-code": Host("Claude Code"),
    "claude-desktop": Host("Claude Desktop"),
    "codex": Host("Codex"),
    "copilot-studio": Host("Microsoft Copilot Studio"),
    "cursor": Host("Cursor"),
    "gemini": Host("The Gemini and Vertex APIs, given `parametersJsonSchema`"),
    "gemini-cli": Host("Gemini CLI"),
    "gemini-parameters": Host("The Gemini and Vertex APIs, given `parameters`", includes="gemini"),
    "github-copilot": Host("GitHub Copilot"),
    "openai": Host("OpenAI and Azure OpenAI function calling"),
    "openai-strict": Host("OpenAI with strict functions", includes="openai"),
    "opencode": Host("OpenCode"),
    "typescript-sdk-1": Host("Clients on version 1 of the TypeScript SDK"),
    "vscode": Host("VS Code"),
}


class Effect(Enum):
    """What a host does about a tool that passes its limit, worst first."""

    REQUEST = "every model request fails"
    SERVER = "all of the server's tools vanish"
    TOOL = "the tool vanishes or cannot be called"
    REVIEW = "the submission is refused"
    ALTERED = "the model or the server sees something different"


class Source(NamedTuple):
    """Where a limit is stated."""

    where: str
    date: str
    """Of the report or the code; for one that bears none, when it was read."""


_READ = "2027-01-04"

ANTHROPIC_STRICT_DOCS = Source("platform.claude.com/docs/en/build-with-claude/structured-outputs", _READ)
BEDROCK_DOCS = Source("docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_ToolSpecification.html", _READ)
CHATGPT_DOCS = Source("developers.openai.com/api/docs/guides/developer-mode, as quoted", _READ)
CLAUDE_CODE_DOCS = Source("code.claude.com/docs/en/mcp, up to version 2.1.300", _READ)
CLAUDE_REVIEW_DOCS = Source("claude.com/docs/connectors/building/review-criteria, as quoted", _READ)
CODEX_CODE = Source("openai/codex at ebd0765a and 3d86e43b, as quoted by @loadsheet/mcp", "2026-11-26")
COPILOT_STUDIO_DOCS = Source("learn.microsoft.com/en-us/microsoft-copilot-studio/mcp-troubleshooting, as quoted", _READ)
GEMINI_CLI_CODE = Source("google-gemini/gemini-cli at 5411f113ca", "2026-08-21")
GEMINI_DOCS = Source("Google's FunctionDeclaration reference", _READ)
OPENAI_STRICT_DOCS = Source("developers.openai.com/api/docs/guides/structured-outputs", "2026-08-23")
VSCODE_CHAT_CODE = Source("microsoft/vscode-copilot-chat at 1700547f, toolSchemaNormalizer.ts", _READ)
VSCODE_CODE = Source("microsoft/vscode at 0052d689, mcpServer.ts", _READ)


@dataclass(frozen=True, slots=True)
class Limit(Generic[_Value_co]):
    """One thing that some hosts do not take."""

    hosts: list[str]
    effect: Effect
    value: _Value_co
    """What the rule is given: a length, some keywords."""
    source: Source
    how: str | None = None
    """The effect in words of its own."""
    by_default: bool = False
    """It is common enough to warn of when no host is named."""
    certain: bool = True
    """False where the evidence or our measure is too loose to fail a build."""

    @property
    def is_fatal(self) -> bool:
        return self.certain and self.effect is not Effect.ALTERED

    @property
    def outcome(self) -> str:
        return self.how or self.effect.value


def named_hosts(names: Iterable[str]) -> frozenset[str]:
    """The hosts, and those that they include. Raises on one that is unknown."""
    listed = [names] if isinstance(names, str) else list(names)
    if unknown := [_unknown_host(name) for name in listed if name not in HOSTS]:
        raise WirepactError(*unknown)
    return frozenset(filter(None, (*listed, *(HOSTS[name].includes for name in listed))))


def _unknown_host(name: str) -> Finding:
    near = nearest(name, HOSTS)
    return Finding(
        rule="unknown-host",
        message=f"`{name}` is not a host that has rules.",
        help=f"{f'Did you mean `{near}`? ' if near else ''}The hosts are: {', '.join(HOSTS)}.",
    )
