"""What the shop's tools take and give."""

from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, Field, computed_field

from wirepact import AsString, OmitEmpty


class Sort(StrEnum):
    """The order of search results."""

    NAME = "name"
    """From A to Z."""
    PRICE = "price"
    """Cheapest first."""


class SearchInput(BaseModel):
    text: str
    """Part of a product's name."""
    sort: Sort = Sort.NAME
    limit: int = Field(20, ge=1, le=100, description="The most products to return.")


class Product(BaseModel):
    """Something for sale."""

    sku: str
    name: str
    price: Decimal  #: In euros.
    note: OmitEmpty[str] = ""
    """Left off the wire when empty."""


Products = list[Product]
"""The products that match, in order."""


class BrowseInput(BaseModel):
    depth: int = Field(2, ge=0, description="How many levels of subcategories to show.")


class Category(BaseModel):
    """A category, with those inside it."""

    name: str
    children: list["Category"] = []


class Pickup(BaseModel):
    """The customer collects the order."""

    kind: Literal["pickup"]


class Delivery(BaseModel):
    """The order is sent by post."""

    kind: Literal["delivery"]
    address: str


Handover = Annotated[Pickup | Delivery, Field(discriminator="kind")]


class OrderInput(BaseModel):
    quantities: dict[str, Annotated[int, Field(ge=1)]]
    """How many of each product, by SKU."""
    handover: Handover
    """How the order reaches the customer."""


class Line(BaseModel):
    product: Product
    quantity: int


class Order(BaseModel):
    """An order that has been placed."""

    id: AsString[int]
    """Too large for a JavaScript number, so it travels as a string."""
    placed_at: datetime = Field(serialization_alias="placedAt")
    lines: list[Line]
    handover: Handover

    @computed_field
    @property
    def total(self) -> Decimal:
        """In euros."""
        return sum((line.product.price * line.quantity for line in self.lines), Decimal())
