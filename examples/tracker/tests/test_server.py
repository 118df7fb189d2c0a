import pytest
from tracker.server import MAX_DEPTH, server

from wirepact.testing import call_tool


@pytest.fixture(autouse=True)
def empty_database(tmp_path, monkeypatch):
    monkeypatch.setenv("TRACKER_DB", str(tmp_path / "issues.db"))


def call(tool, **arguments):
    result = call_tool(server, tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


def test_pages_cover_each_issue_once():
    for title in "abc":
        call("create_issue", title=title)
    first = call("list_issues", limit=2)
    last = call("list_issues", limit=2, after=first["next"])
    assert [issue["title"] for issue in first["items"] + last["items"]] == ["a", "b", "c"]
    assert "next" not in last


def test_the_deepest_thread_can_be_read():
    issue, parent = call("create_issue", title="a")["id"], None
    for depth in range(MAX_DEPTH + 1):
        parent = call("add_comment", id=issue, text=str(depth), reply_to=parent)["id"]
    assert call_tool(server, "add_comment", {"id": issue, "text": "deeper", "reply_to": parent}).is_error
    (comment,) = call("get_issue", id=issue)["comments"]
    while "replies" in comment:
        (comment,) = comment["replies"]
    assert comment["text"] == str(MAX_DEPTH)


def test_only_what_succeeded_is_in_the_history():
    issue = call("create_issue", title="a", labels=["bug"])["id"]
    assert call("edit_issue", id=issue, title="b") == {"id": issue, "title": "b", "status": "todo", "labels": ["bug"]}
    call("delete_issue", id=issue)
    assert call_tool(server, "move_issue", {"id": issue, "status": "done"}).is_error
    assert [event["action"] for event in call("list_events")["items"]] == ["created", "edited", "deleted"]
