"""Which calls are safe to make. A tool may delete things, so no valid arguments are ever invented."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from wirepact.catalog import Catalog
from wirepact.fixtures import Fixture
from wirepact.gates.live.record import Json, member
from wirepact.schema.explain import Checker

# No strings, which a server may decode into something valid.
_WRONG_VALUES: tuple[Any, ...] = ([[]], {"wirepact_probe": []}, -0.5)


@dataclass(frozen=True, slots=True)
class Plan:
    """What the probe may call."""

    tools: dict[str, Json]
    """The catalog, by name."""
    is_ours: bool
    """Whether the server is a wirepact `Server`, rather than an adopted one."""
    bad_arguments: dict[str, Json]
    """By tool: arguments that its input schema refuses."""
    reading: Sequence[Fixture]
    """The fixtures of read-only tools, which the first client runs."""
    repeatable: Sequence[Fixture]
    """One of those for each tool, which every other kind of client runs."""
    writing: Sequence[Fixture]
    """The rest. They run once, and last, so that all of the others meet the same data."""

    @classmethod
    def of(cls, catalog: Catalog, fixtures: Sequence[Fixture], *, is_ours: bool) -> Self:
        """`fixtures` are those that have passed the schemas."""
        tools = {tool["name"]: tool for tool in catalog.tools}
        harmless = {name for name, tool in tools.items() if member(tool, "annotations", "readOnlyHint") is True}
        reading = [fixture for fixture in fixtures if fixture.run and fixture.tool in harmless]
        writing = [fixture for fixture in fixtures if fixture.run and fixture.tool not in harmless]
        repeatable = {fixture.tool: fixture for fixture in reversed(reading)}

        bad = dict(_refused(tool for name, tool in tools.items() if name in harmless))
        if not bad and is_ours:
            # `Server` checks before any handler runs. And no middleware that drops keys can supply a required one.
            demanding = (tool for tool in tools.values() if member(tool, "inputSchema", "required"))
            bad = dict(list(_refused(demanding))[:1])
        return cls(tools, is_ours, bad, reading, list(repeatable.values()), writing)


def _refused(tools: Iterator[Json]) -> Iterator[tuple[str, Json]]:
    for tool in tools:
        schema = tool["inputSchema"]
        checker = Checker(schema)
        names = [*schema.get("required", ()), *schema.get("properties", ()), "wirepact_probe"]
        attempts = ({name: value} for name in names for value in _WRONG_VALUES)
        if arguments := next((attempt for attempt in attempts if not checker.is_valid(attempt)), None):
            yield tool["name"], arguments
