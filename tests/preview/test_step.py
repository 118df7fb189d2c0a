import pytest

from wirepact.preview.board import Board
from wirepact.preview.step import Step


@pytest.mark.anyio
async def test_only_work_that_goes_on_is_said_to_be_slow(monkeypatch):
    monkeypatch.setattr("wirepact.preview.step.SLOW_SECONDS", 0)
    board = Board("shop", print, print)
    with Step("Ending", board, if_slow="").attempt():
        pass
    with Step("Waiting", board, if_slow="For what?").attempt():
        await board.until(lambda: board["log"])
    assert board["log"] == ["Waiting has taken 0 seconds so far. For what?"]
