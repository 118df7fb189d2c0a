"""The project's fixtures, as the page lists them."""

import json
from pathlib import Path
from typing import Any

from wirepact.errors import WirepactError
from wirepact.fixtures import Fixture, load_fixtures
from wirepact.preview.board import Board


class SavedCalls:
    """The fixtures as they were last read."""

    def __init__(self, root: Path, board: Board) -> None:
        self._root = root
        self._board = board
        self._fixtures: dict[tuple[str, str], Fixture] = {}

    def load(self) -> None:
        """Read them again, and post their list. A result is sent only when it is shown."""
        fixtures, findings = load_fixtures(self._root)
        self._fixtures = {(fixture.tool, fixture.name): fixture for fixture in fixtures}
        self._board.post(fixtures=list(map(_listed, fixtures)))
        self._board.set_errors("Reading the fixtures", [each for each in findings if each.severity == "violation"])

    def result_of(self, tool: str, name: str) -> Any:
        """The structured value that a fixture holds."""
        fixture = self._fixtures.get((tool, name))
        if fixture is None or fixture.result is None:
            raise WirepactError.of("no-fixture", f"There is no fixture {name!r} with a result.", help="Pick another.")
        return fixture.result.value


def _listed(fixture: Fixture) -> dict[str, Any]:
    return {
        "tool": fixture.tool,
        "name": fixture.name,
        "arguments": json.dumps(fixture.arguments, indent=2, ensure_ascii=False),
        "revision": fixture.result and str(hash(json.dumps([fixture.arguments, fixture.result.value]))),
    }
