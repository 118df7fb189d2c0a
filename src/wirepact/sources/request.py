"""What to read and how: the one argument of every kind of source."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from wirepact.errors import WirepactError
from wirepact.findings import Finding
from wirepact.sources.variables import expanded, unset_in, variables_in
from wirepact.text import KeyPath, format_path

if TYPE_CHECKING:
    from wirepact.manifest import Manifest

DEFAULT_TIMEOUT = 30.0
MAX_BYTES = 64 * 2**20
MAX_BYTES_TEXT = "64 MiB"

Source = str | Sequence[str]
"""As the user wrote it. A sequence is a command."""


@dataclass(frozen=True, slots=True, repr=False)
class Request:
    """A source, and what is needed to reach it."""

    source: Source
    origin: str
    """The source, fit to print."""
    root: Path
    """Where relative paths, imports and commands start."""
    headers: Mapping[str, str]
    env: Mapping[str, str]
    timeout: float
    log: Callable[[str], None] | None = None
    """Takes each line of a server's stderr, with secrets hidden."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """Those that were filled in."""

    @property
    def text(self) -> str:
        """The source, or nothing when it is a command."""
        return self.source if isinstance(self.source, str) else ""

    def filled_in(self, manifest: "Manifest | None" = None) -> Self:
        """With each `${VAR}` read from the environment: in headers and env, and in a manifest's source too."""
        templates = dict(self._templates(with_source=manifest is not None))
        unset = [
            Finding(
                rule="unset-variable",
                message=f"`{format_path(keys)}` needs the environment variable {name}, which is unset or empty.",
                help=f"Set {name}. For the text ${{{name}}} itself, write $${{{name}}}.",
                file=manifest.file if manifest else None,
                line=manifest.line_of(*keys) if manifest else None,
            )
            for keys, template in templates.items()
            for name in unset_in(template)
        ]
        if unset:
            raise WirepactError(*unset)
        source = self.source
        if manifest:
            source = expanded(source) if isinstance(source, str) else [expanded(word) for word in source]
        return replace(
            self,
            source=source,
            headers={name: expanded(value).strip() for name, value in self.headers.items()},
            env={name: expanded(value) for name, value in self.env.items()},
            variables={name: os.environ[name] for text in templates.values() for name in variables_in(text)},
        )

    def _templates(self, *, with_source: bool) -> Iterator[tuple[KeyPath, str]]:
        if with_source:
            yield ("source",), self.text or " ".join(self.source)
        yield from ((("headers", name), value) for name, value in self.headers.items())
        yield from ((("env", name), value) for name, value in self.env.items())


def unreadable(message: str, fix: str, *, file: str | None = None) -> WirepactError:
    """The error for a source that gave no catalog."""
    return WirepactError.of("unreadable-source", message, help=fix, file=file)
