"""The titles and hints that hosts look for."""

from collections.abc import Iterator

from wirepact.rules import hosts
from wirepact.rules.hosts import Effect, Limit, Source
from wirepact.rules.rule import Hit, each_tool, host_rule
from wirepact.rules.subjects import Tool, object_at


@host_rule(
    "host-missing-hint",
    each_tool,
    summary="The tool lacks a hint that a host looks for.",
    why="Without hints a host must assume that the tool writes, destroys and reaches the outside world.",
    fix="Set the hint in `annotations`; in the manifest they are `read_only`, `destructive` and `open_world`.",
    limits=[
        Limit(
            ["chatgpt"],
            Effect.ALTERED,
            ("readOnlyHint",),
            hosts.CHATGPT_DOCS,
            "each call counts as a write, and needs confirmation",
        ),
        Limit(
            ["chatgpt-directory"],
            Effect.REVIEW,
            ("readOnlyHint", "destructiveHint", "openWorldHint"),
            Source("whisper-money/whisper-money#751", "2026-08-10"),
        ),
    ],
)
def missing_hint(tool: Tool, hints: tuple[str, ...]) -> Iterator[Hit]:
    annotations = object_at(tool.definition, "annotations")
    return (Hit(("annotations", hint), f"`{hint}` is not set.") for hint in hints if annotations.get(hint) is None)


@host_rule(
    "host-unlabelled-tool",
    each_tool,
    summary="The tool has no title, or says neither that it is read-only nor whether it is destructive.",
    why="The directory's review asks for both.",
    fix="Set `title`, and either `readOnlyHint` to true or `destructiveHint`.",
    limits=[Limit(["anthropic-directory"], Effect.REVIEW, None, hosts.CLAUDE_REVIEW_DOCS)],
)
def unlabelled_tool(tool: Tool, _: None) -> Iterator[Hit]:
    annotations = object_at(tool.definition, "annotations")
    if not (tool.definition.get("title") or annotations.get("title")):
        yield Hit(("title",), "The tool has no title.")
    if annotations.get("readOnlyHint") is not True and annotations.get("destructiveHint") is None:
        yield Hit(("annotations",), "The tool is not marked read-only, and `destructiveHint` is not set.")
