"""The tools' handlers. Arguments arrive checked and typed, and results are checked before they leave."""

import json
from sqlite3 import Connection, Row
from typing import TypeVar

from mcp.server.mcpserver.exceptions import ToolError

from tracker.contracts import (
    Board,
    BoardQuery,
    Column,
    Comment,
    Event,
    Issue,
    IssueDetail,
    IssueEdit,
    IssueMove,
    IssueQuery,
    IssueRef,
    Labels,
    LabelUse,
    NewComment,
    NewIssue,
    Page,
    PageQuery,
    Status,
)
from tracker.database import transaction
from wirepact import Server

MAX_DEPTH = 20  # Of a thread. A result may nest only so deeply, and each reply adds two levels.

Item = TypeVar("Item", Issue, Event)

server = Server("tracker.contracts")


@server.handler("create_issue")
def create_issue(args: NewIssue) -> Issue:
    with transaction() as db:
        row = db.execute(
            "INSERT INTO issues (title, body, labels) VALUES (?, ?, ?) RETURNING *",
            (args.title, args.body, json.dumps(sorted(args.labels))),
        ).fetchone()
        _record(db, row["id"], "created")
        return _issue(row)


@server.handler("get_issue")
def get_issue(args: IssueRef) -> IssueDetail:
    with transaction() as db:
        issue = _find(db, args.id)
        rows = db.execute("SELECT * FROM comments WHERE issue = ? ORDER BY id", (args.id,)).fetchall()
    detail = IssueDetail(**dict(_issue(issue)), body=issue["body"], comments=[])
    threads = {None: detail.comments}
    for row in rows:
        comment = Comment(id=row["id"], text=row["text"])
        threads[row["reply_to"]].append(comment)
        threads[comment.id] = comment.replies
    return detail


@server.handler("list_issues")
def list_issues(args: IssueQuery) -> Page[Issue]:
    with transaction() as db:
        rows = db.execute(
            """SELECT * FROM issues
            WHERE id > coalesce(:after, 0) AND status = coalesce(:status, status)
                AND (:label IS NULL OR :label IN (SELECT value FROM json_each(labels)))
                AND instr(lower(title || char(10) || body), lower(:text))
            ORDER BY id LIMIT :limit + 1""",
            args.model_dump(mode="json"),
        )
        return _page(Page[Issue], [_issue(row) for row in rows], args.limit)


@server.handler("edit_issue")
def edit_issue(args: IssueEdit) -> Issue:
    labels = None if args.labels is None else json.dumps(sorted(args.labels))
    with transaction() as db:
        db.execute(
            """UPDATE issues SET title = coalesce(?, title), body = coalesce(?, body), labels = coalesce(?, labels)
            WHERE id = ?""",
            (args.title, args.body, labels, args.id),
        )
        _record(db, args.id, "edited")
        return _issue(_find(db, args.id))


@server.handler("move_issue")
def move_issue(args: IssueMove) -> Issue:
    with transaction() as db:
        db.execute("UPDATE issues SET status = ? WHERE id = ?", (args.status, args.id))
        _record(db, args.id, "moved")
        return _issue(_find(db, args.id))


@server.handler("delete_issue")
def delete_issue(args: IssueRef) -> Issue:
    with transaction() as db:
        issue = _issue(_find(db, args.id))
        db.execute("DELETE FROM issues WHERE id = ?", (args.id,))
        _record(db, args.id, "deleted")
        return issue


@server.handler("add_comment")
def add_comment(args: NewComment) -> Comment:
    with transaction() as db:
        _find(db, args.id)
        depth = 0
        if args.reply_to is not None:
            parent = db.execute("SELECT * FROM comments WHERE id = ?", (args.reply_to,)).fetchone()
            if parent is None or parent["issue"] != args.id:
                raise ToolError(f"Issue {args.id} has no comment {args.reply_to}. `get_issue` gives its comments.")
            depth = parent["depth"] + 1
        if depth > MAX_DEPTH:
            raise ToolError("This thread is too deep. Leave out `reply_to` to start a new one.")
        row = db.execute(
            "INSERT INTO comments (issue, reply_to, depth, text) VALUES (?, ?, ?, ?) RETURNING id, text",
            (args.id, args.reply_to, depth, args.text),
        ).fetchone()
        _record(db, args.id, "commented")
        return Comment(**row)


@server.handler("list_events")
def list_events(args: PageQuery) -> Page[Event]:
    with transaction() as db:
        rows = db.execute("SELECT * FROM events WHERE id > ? ORDER BY id LIMIT ?", (args.after or 0, args.limit + 1))
        return _page(Page[Event], [Event(**row) for row in rows], args.limit)


@server.handler("show_board")
def show_board(args: BoardQuery) -> Board:
    columns = [Column(status=s, page=list_issues(IssueQuery(status=s, label=args.label))) for s in Status]
    return Board(label=args.label, columns=columns)


@server.handler("list_labels")
def list_labels() -> Labels:
    with transaction() as db:
        rows = db.execute("SELECT value, count(*) FROM issues, json_each(labels) GROUP BY value ORDER BY value")
        return [LabelUse(label=label, issues=count) for label, count in rows]


def _find(db: Connection, number: int) -> Row:
    row = db.execute("SELECT * FROM issues WHERE id = ?", (number,)).fetchone()
    if row is None:
        raise ToolError(f"There is no issue {number}. `list_issues` finds those that exist.")
    return row


def _issue(row: Row) -> Issue:
    return Issue(id=row["id"], title=row["title"], status=row["status"], labels=json.loads(row["labels"]))


def _page(kind: type[Page[Item]], items: list[Item], limit: int) -> Page[Item]:
    """`items` has one more than `limit` where another page follows."""
    return kind(items=items[:limit], next=items[limit - 1].id if len(items) > limit else None)


def _record(db: Connection, issue: int, action: str) -> None:
    db.execute("INSERT INTO events (issue, action) VALUES (?, ?)", (issue, action))
