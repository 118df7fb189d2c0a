"""The state of one pass over a project's types in one direction, which each kind of type works with."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, TypeAdapter
from pydantic_core import SchemaSerializer, SchemaValidator

from wirepact.contracts.hints import Noted, split
from wirepact.contracts.markers import OwnFields, WireAs
from wirepact.contracts.shape import (
    REFUSAL_KEY,
    VALIDATOR_WRAPPERS,
    Core,
    Definition,
    JsonSchema,
    Named,
    Refusal,
    Shape,
)
from wirepact.contracts.source import Sources
from wirepact.contracts.syntax import Place

WireShapes = Mapping[type, WireAs | OwnFields]

# NaN must come out as NaN, where the check finds it, and not as null.
ENCODING_CONFIG: Core = {"ser_json_inf_nan": "constants", "ser_json_bytes": "base64"}

_UNLIKE_THEIR_BASES = (bool, datetime)
"""A shape declared for `int` or `date` would garble these."""

DECLARE_IT = (
    "use an explicit wire type (an integer, a decimal string), or declare the shape with "
    "Annotated[T, WireAs(str, encode=..., decode=...)] or in the package's __wire_shapes__."
)


@dataclass(slots=True)
class Scope:
    """The named type that is being read, and the field within it."""

    definition: Definition
    config: Core
    """pydantic's core config there."""
    settings: Hashable = None
    """The nearest model's config, which the dataclasses and TypedDicts inside it inherit."""
    field: str | None = None
    wire_key: str | None = None
    own_fields: bool = False
    may_omit: bool = False
    """Whether an OmitEmpty met now belongs to the field, rather than to something inside it."""
    declaring: tuple[WireAs, ...] = ()
    """The declarations whose wire types are being read, and which do not apply to those again."""


class Root(NamedTuple):
    """An exported type's shape in one direction."""

    schema: JsonSchema
    core: Core
    compiled: Callable[[], Any]
    """Gives its SchemaValidator or SchemaSerializer."""


class Reading(ABC):
    """Reads core schemas into shapes, each named type once."""

    def __init__(self, *, sends: bool, sources: Sources, wire_shapes: WireShapes) -> None:
        self.sends = sends
        """True for outputs, false for inputs."""
        self.sources = sources
        self.wire_shapes = wire_shapes
        self.scope = _outermost()
        self.has_met_secret = False
        self.definitions: dict[Hashable, Definition] = {}
        self.pydantic_definitions: dict[str, Core] = {}
        self.last_definitions: list[Core] = []
        """Many exported types share one list, which is taken in once."""
        self.defaults: list[tuple[JsonSchema, Callable[[], Any]]] = []
        """Fields' schemas, and what gives the default to publish in each, once it can be checked."""

    @abstractmethod
    def read(self, core: Core, hint: Any = None) -> Shape:
        """The shape of a core schema. `hint` is the annotation that it was built from, where that is known."""

    def read_root(self, core: Core, hint: Any) -> Root:
        """The shape of an exported type."""
        self.scope = _outermost()
        shape = self.read(core, hint)
        return Root(shape.schema, shape.core, self.compiler(shape.core))

    def define(self, key: Hashable, named: Named, fill: Callable[[Definition], Shape]) -> Shape:
        """A reference to a named type, which `fill` reads if this is its first use."""
        definition = self.definitions.get(key)
        if definition is None:
            definition = self.definitions[key] = Definition(named, f"wirepact.{len(self.definitions)}")
            outer = self.scope
            self.scope = Scope(definition, outer.config, outer.settings, may_omit=outer.may_omit)
            try:
                definition.shape = fill(definition)
                if definition.uses and _is_an_arm_of(definition, definition.shape.schema, set()):
                    fix = "Take it out of its own union: a type can recur only inside an array or an object."
                    self.scope.field = self.scope.wire_key = None
                    definition.shape = self.refuse("It stands for itself.", fix)
            finally:
                self.scope = outer
        self.scope.definition.uses.append(definition)
        shape = definition.shape
        if shape and not definition.uses:
            return Shape({"$ref": definition}, shape.core, shape.spell)
        reference = {"type": "definition-ref", "schema_ref": definition.ref, "metadata": {"definition": definition}}
        return Shape({"$ref": definition}, reference, shape.spell if shape else None)

    def refuse(self, message: str, fix: str, *, is_about_secret: bool = False) -> Shape:
        """A shape that stands for a refusal. It is reported if it ends up in a tool's schema."""
        self.has_met_secret |= is_about_secret
        definition, key = self.scope.definition, self.scope.wire_key
        field = ".".join(filter(None, (definition.named.qualname, self.scope.field)))
        place: Place | None = (definition.field_places[key]() if key else None) or definition.place()
        return Shape({REFUSAL_KEY: Refusal(message, fix, field or None, place, is_about_secret)}, {"type": "any"})

    def declared_for(self, cls: type | None) -> WireAs | OwnFields | None:
        """What `__wire_shapes__` says of a class, or of its nearest base."""
        if not self.wire_shapes or cls is None:
            return None
        lineage = (cls,) if cls in _UNLIKE_THEIR_BASES else cls.__mro__
        declared = next((self.wire_shapes[base] for base in lineage if base in self.wire_shapes), None)
        return None if declared in self.scope.declaring else declared

    def core_of(self, hint: Any) -> Core:
        """The core schema of a type that pydantic has not built. It is refused when read, if pydantic cannot."""
        try:
            if isinstance(hint, type) and issubclass(hint, BaseModel):
                hint.model_rebuild()
            return core_of(split(hint)[0] if isinstance(hint, Noted) else hint)
        except Exception as error:
            return {"type": "invalid", "metadata": {"error": error}}

    def beneath(self, core: Core, *more: str) -> Core:
        """The first node under references, defaults, validators and any `more` kinds of wrapper."""
        while True:
            kind = core["type"]
            if kind == "definition-ref" and core["schema_ref"] in self.pydantic_definitions:
                core = self.pydantic_definitions[core["schema_ref"]]
            elif kind in VALIDATOR_WRAPPERS or kind in ("default", "definitions") or kind in more:
                core = core["schema"]
            else:
                return core

    def compiler(self, core: Core) -> Callable[[], Any]:
        """Gives the validator or serializer of a shape's core schema, built when it is first asked for."""
        uses = self.scope.definition.uses
        return cache(lambda: _compile(core, uses, sends=self.sends))

    def pydantics_own(self, core: Core) -> Callable[[], Any]:
        """The same for a core schema as pydantic built it."""
        build: Any = SchemaSerializer if self.sends else SchemaValidator
        definitions = self.pydantic_definitions.values()
        return cache(lambda: build({"type": "definitions", "schema": core, "definitions": list(definitions)}))


def _outermost() -> Scope:
    return Scope(Definition(Named(None, "", ""), ""), {}, may_omit=True)


def _is_an_arm_of(definition: Definition, schema: JsonSchema, seen: set[Definition]) -> bool:
    if (used := schema.get("$ref")) is None:
        return any(_is_an_arm_of(definition, arm, seen) for arm in schema.get("anyOf", ()))
    if used is definition or used in seen or used.shape is None:
        return used is definition
    seen.add(used)
    return _is_an_arm_of(definition, used.shape.schema, seen)


def _reachable(roots: Iterable[Definition]) -> list[Definition]:
    """The definitions, and all that they use."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for definition in found:
        new = [used for used in dict.fromkeys(definition.uses) if used not in seen]
        seen.update(new)
        found += new
    return found


def _compile(core: Core, uses: Iterable[Definition], *, sends: bool) -> Any:
    """A SchemaSerializer or SchemaValidator that follows our core schema."""
    definitions = [{**used.shape.core, "ref": used.ref} for used in _reachable(uses) if used.shape]
    whole = {"type": "definitions", "schema": core, "definitions": definitions}
    build: Any = SchemaSerializer if sends else SchemaValidator
    # Otherwise pydantic-core silently takes each model's own, and ignores what we rewrote.
    return build(whole, ENCODING_CONFIG if sends else None, _use_prebuilt=False)


def core_of(annotation: Any) -> Core:
    """The core schema that pydantic builds for a type. A class that it does not know is left for us to judge."""
    whole: Any = TypeAdapter(tuple[annotation], config=ConfigDict(arbitrary_types_allowed=True))
    whole.rebuild(raise_errors=True)
    schema: Core = whole.core_schema
    if schema["type"] == "definitions":
        return {**schema, "schema": schema["schema"]["items_schema"][0]}
    first: Core = schema["items_schema"][0]
    return first
