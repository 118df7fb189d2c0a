"""A type's wire shape in one direction: its JSON Schema, and the core schema that makes it true."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wirepact.contracts.syntax import Place

Core = dict[str, Any]
"""A node of a pydantic-core schema."""

JsonSchema = dict[str, Any]
"""Until it is assembled, its `$ref`s hold a Definition, and what cannot be described holds a Refusal."""

REFUSAL_KEY = "$refusal"
LIMITS_KEY = "$limits"
"""Words for bounds that no keyword can state. They end up in the description."""

SAFE_INTEGER = 2**53 - 1

VALIDATOR_WRAPPERS = ("function-after", "function-before", "function-wrap")


class Shape(NamedTuple):
    """Both halves are made in one step, so that they cannot disagree. Neither is changed afterwards."""

    schema: JsonSchema
    core: Core
    """Decodes the input, or encodes the output."""
    spell: Callable[[Any], Any] | None = None
    """Gives the wire form of a default, where that is not its plain JSON."""

    def saying(self, **keywords: Any) -> "Shape":
        """The same shape with more keywords."""
        return Shape(self.schema | keywords, self.core, self.spell)

    def spelt(self, value: Any) -> Any:
        return self.spell(value) if self.spell and value is not None else value

    def around(self, core: Core) -> "Shape":
        """The same shape with another core schema."""
        return Shape(self.schema, core, self.spell)


@dataclass(frozen=True, eq=False)
class Refusal:
    """Why a type has no known shape."""

    message: str
    help: str
    field: str | None
    place: Place | None
    is_about_secret: bool = False


@dataclass(frozen=True)
class Named:
    """A class or alias, with its type arguments: what TypeScript declares once."""

    identity: Hashable
    module: str = field(compare=False)
    qualname: str = field(compare=False)
    arguments: tuple[Any, ...] = field(default=(), compare=False)


@dataclass(eq=False)
class Definition:
    """A named type's shape. One type has several where its surroundings change it, as constraints do."""

    named: Named
    ref: str
    """Its name among the core schema's definitions."""
    doc: str | None = None
    values_doc: str | None = None
    """What an enum's members mean. It stays when a field's doc replaces `doc`."""
    place: Callable[[], Place | None] = lambda: None
    shape: Shape | None = None
    """None while it is being read."""
    source: Core | None = None
    uses: list["Definition"] = field(default_factory=list)
    field_places: dict[str, Callable[[], Place | None]] = field(default_factory=dict)

    def description(self, instead: str | None = None) -> str | None:
        return "\n\n".join(filter(None, (instead or self.doc, self.values_doc))) or None


def resolved(schema: JsonSchema) -> JsonSchema:
    """The schema behind any named types, as far as they have been read."""
    while (definition := schema.get("$ref")) and definition.shape:
        schema = definition.shape.schema
    return schema


def or_null(shape: Shape) -> Shape:
    """The shape, or null."""
    schema = shape.schema
    choices = schema["anyOf"] if schema.keys() == {"anyOf"} else [schema]
    if schema and {"type": "null"} not in choices:
        schema = {"anyOf": [*choices, {"type": "null"}]}
    return Shape(schema, {"type": "nullable", "schema": shape.core}, shape.spell)


def before(function: Callable[[Any], Any], core: Core) -> Core:
    """A core schema that passes the input through a function first."""
    return {"type": "function-before", "function": {"type": "no-info", "function": function}, "schema": core}


def after(function: Callable[[Any], Any], core: Core) -> Core:
    """A core schema that passes the validated value through a function."""
    return {**before(function, core), "type": "function-after"}


def wrapped(function: Callable[[Any, Any], Any], core: Core) -> Core:
    """A core schema that gives a function the input, and a way to validate it."""
    return {"type": "function-wrap", "function": {"type": "no-info", "function": function}, "schema": core}


def encoder(holds: Any, function: Callable[..., Any], **options: Any) -> Core:
    """A core schema that sends what a function returns. `holds` are the classes that a union gives it."""
    serialization = {"type": "function-plain", "function": function, **options}
    return {"type": "any", "serialization": serialization, "metadata": {"holds": holds}}


def without(core: Core, *keys: str) -> Core:
    rest = core.copy()
    for key in keys:
        rest.pop(key, None)
    return rest


def bare(core: Core) -> Core:
    """A leaf with its constraints alone. `strict` goes too: the JSON Schema has settled the types by then."""
    return without(core, "ref", "metadata", "serialization", "strict")


def function_name(function: Any) -> str:
    """`module.qualname`, by which pydantic's own validators and serializers are known."""
    function = getattr(function, "func", function)
    return f"{getattr(function, '__module__', '')}.{getattr(function, '__qualname__', type(function).__name__)}"
