"""The tools' types. After a change, run `wirepact generate`. Docstrings become what the model reads."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from wirepact import OmitEmpty

T = TypeVar("T")

Title = Annotated[str, Field(min_length=1, max_length=200)]
Label = Annotated[str, Field(pattern="^[a-z][a-z0-9-]*$", max_length=30)]
Id = Annotated[int, Field(ge=1, le=2**31)]


class Status(StrEnum):
    """Where an issue stands."""

    TODO = "todo"
    DOING = "doing"
    DONE = "done"


class PageQuery(BaseModel):
    limit: int = Field(20, ge=1, le=100)
    """The most items to give."""
    after: Id | None = None
    """The `next` of the page before. Leave it out for the first page."""


class Page(BaseModel, Generic[T]):
    """Part of a list, oldest first."""

    items: list[T]
    next: OmitEmpty[int | None] = None
    """Pass it as `after` for the next page. The last page has none."""


class IssueRef(BaseModel):
    id: Id
    """The issue's number."""


class NewIssue(BaseModel):
    title: Title
    """The problem, in one line."""
    body: str = ""
    """The details, in Markdown."""
    labels: set[Label] = Field(default_factory=set)
    """Lower-case tags, such as `bug`."""


class IssueEdit(IssueRef):
    title: Title | None = None
    """A new title."""
    body: str | None = None
    """New details."""
    labels: set[Label] | None = None
    """The labels to have in place of the present ones."""


class IssueMove(IssueRef):
    status: Status
    """The column to move it to."""


class BoardQuery(BaseModel):
    label: Label | None = None
    """Only issues with this label."""


class IssueQuery(PageQuery, BoardQuery):
    status: Status | None = None
    """Only issues with this status."""
    text: str = ""
    """Only issues whose title or body holds this text."""


class NewComment(IssueRef):
    text: str = Field(min_length=1)
    """What to say."""
    reply_to: Id | None = None
    """The comment that this one answers."""


class Issue(BaseModel):
    """An issue, as lists show it."""

    id: int
    title: str
    status: Status
    labels: set[str]


class Comment(BaseModel):
    """A comment, with the thread below it."""

    id: int
    text: str
    replies: OmitEmpty[list["Comment"]] = Field(default_factory=list)


class IssueDetail(Issue):
    """An issue in full."""

    body: OmitEmpty[str] = ""
    comments: list[Comment]


class Column(BaseModel):
    """The oldest issues of one status."""

    status: Status
    page: Page[Issue]


class Board(BaseModel):
    """A column for each status."""

    label: OmitEmpty[str | None] = None
    columns: list[Column]


class Event(BaseModel):
    """Something that was done to an issue."""

    id: int
    issue: int
    action: Literal["created", "edited", "moved", "commented", "deleted"]
    at: datetime


class LabelUse(BaseModel):
    """A label, and how many issues have it."""

    label: str
    issues: int


IssuePage = Page[Issue]
EventPage = Page[Event]
Labels = list[LabelUse]
