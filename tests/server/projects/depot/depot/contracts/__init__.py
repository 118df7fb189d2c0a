"""A tool for each kind of input and output."""

from datetime import date, datetime
from enum import Enum
from threading import Thread, current_thread
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field, PrivateAttr, computed_field, field_serializer, field_validator
from typing_extensions import TypeAliasType

from wirepact import AsString, OmitEmpty


class Case(BaseModel):
    case: str = Field(description="Which of the handler's results to give.")


class Parcel(BaseModel):
    ref: str
    weight: Annotated[int, Field(ge=0)] = 0


class Reading(BaseModel):
    bay_no: int = Field(1, serialization_alias="bayNo")
    level: float = 0.5
    spare: float | None = None
    digest: bytes = b"\xfe\x00\x81"
    at: datetime | None = None
    day: date = date(1970, 1, 3)
    note: str = Field("", exclude_if=lambda note: not note)
    scores: dict[str, int] = {}

    @computed_field
    @property
    def double(self) -> int:
        return self.bay_no * 2

    @field_serializer("day")
    def _days(self, day: date) -> int:
        return (day - date(1970, 1, 1)).days


class Size(Enum):
    SMALL = "small"
    LARGE = "large"


class Leaf(BaseModel):
    kind: Literal["leaf"]
    value: int


class Not(BaseModel):
    inner: "Not | Both | Leaf"
    kind: Literal["not"]


class Both(BaseModel):
    inner: "Not | Both | Leaf"
    kind: Literal["both"]


class Rule(BaseModel):
    rule: Not | Both | Leaf


class Order(BaseModel):
    """No validator of the user's, so the schema alone decides."""

    count: Annotated[int, Field(ge=0, le=99)]
    dry_run: bool = False
    label: Annotated[str, Field(max_length=4, pattern="^[a-z]*$")] = ""
    names: str | list[str] = ""
    parcel: Parcel | None = None
    cell: tuple[int, str] | None = None
    size: Size = Size.SMALL
    ratio: float = 1.0
    account: AsString[int] | None = None
    unit: OmitEmpty[str] = ""
    stock: dict[str, int] = {}
    day: date | None = None
    at: datetime | None = None
    id: UUID | None = None
    rule: Not | Both | Leaf | None = None
    extra: Any = None


class Even(BaseModel):
    number: int
    region: str = Field("", json_schema_extra={"x-mcp-header": "Region"})
    _validated_in: Thread = PrivateAttr(default_factory=current_thread)

    @field_validator("number")
    @classmethod
    def _is_even(cls, number: int) -> int:
        if number % 2:
            raise ValueError("must be even")
        return number


Tags = TypeAliasType("Tags", list[str])
Count = TypeAliasType("Count", int)
Flag = TypeAliasType("Flag", bool)
Word = TypeAliasType("Word", str)
MaybeParcel = TypeAliasType("MaybeParcel", Parcel | None)
Stock = TypeAliasType("Stock", dict[str, int])
