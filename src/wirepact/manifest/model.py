"""A manifest that has passed its checks. manifest.schema.json documents each key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from wirepact.manifest.lines import KeyLines
from wirepact.text import shown_path


@dataclass(frozen=True, slots=True)
class ToolEntry:
    """One `[[tools]]` table."""

    name: str
    description: str = ""
    input: str | None = None
    output: str | None = None
    no_arguments: bool = False
    title: str | None = None
    read_only: bool | None = None
    destructive: bool | None = None
    idempotent: bool | None = None
    open_world: bool | None = None
    icons: Sequence[Mapping[str, Any]] = ()
    meta: Mapping[str, Any] = field(default_factory=dict)
    ui: str | None = None
    visibility: Sequence[str] | None = None


@dataclass(frozen=True, slots=True)
class AppEntry:
    """One `[[apps]]` table."""

    id: str
    dir: str
    csp: Mapping[str, Sequence[str]] = field(default_factory=dict)
    permissions: Sequence[str] = ()


@dataclass(frozen=True)
class Manifest:
    """A project. It has either `contracts` and `tools`, or, when adopted, `source` and `out`."""

    path: Path
    lines: KeyLines
    name: str
    version: str | None = None
    contracts: str | None = None
    server: str | None = None
    tools: Sequence[ToolEntry] = ()
    apps: Sequence[AppEntry] = ()
    source: str | Sequence[str] | None = None
    out: str | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict)
    timeout: float | None = None
    ignore: Sequence[str] = ()
    hosts: Sequence[str] = ()
    accept: Sequence[str] = ()

    @property
    def root(self) -> Path:
        """The project's folder."""
        return self.path.parent

    @cached_property
    def file(self) -> str:
        """The manifest's path, as findings show it."""
        return shown_path(self.path)

    @property
    def waivers(self) -> list[str]:
        """`[check] ignore`, and what `no_arguments` waives."""
        return [*self.ignore, *(f"no-properties:{tool.name}" for tool in self.tools if tool.no_arguments)]

    def line_of(self, *keys: str | int) -> int | None:
        """The line of a key such as `"tools", 2, "input"`, or else of the nearest table around it."""
        return self.lines.find(keys)
