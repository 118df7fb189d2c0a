"""Decides, for each node of a core schema, which kind of type it is."""

from collections.abc import Callable
from typing import Any

from pydantic import Secret, SecretBytes, SecretStr

from wirepact.contracts.hints import Declared, alias_value, class_of, doc_in, is_named_alias, is_type_alias, split
from wirepact.contracts.keywords import with_keywords
from wirepact.contracts.kinds import choices, containers, records, scalars, standard, unions, wrappers
from wirepact.contracts.kinds.as_string import read_as_string
from wirepact.contracts.kinds.declared import has_fields_serializer, is_the_types_own, read_declared
from wirepact.contracts.kinds.omit_empty import has_omit_empty
from wirepact.contracts.kinds.serializers import is_secret, read_serializer
from wirepact.contracts.markers import AS_STRING_KEY, WIRE_AS_KEY, OmitEmptyMarker, WireAs
from wirepact.contracts.naming import named_alias
from wirepact.contracts.reading import Reading
from wirepact.contracts.shape import REFUSAL_KEY, VALIDATOR_WRAPPERS, Core, Definition, Shape, without

_KINDS: dict[str, Callable[[Reading, Core, Any], Shape]] = {
    "any": scalars.read_any,
    "none": scalars.read_none,
    "bool": scalars.read_bool,
    "int": scalars.read_number,
    "float": scalars.read_number,
    "str": scalars.read_str,
    "literal": choices.read_literal,
    "enum": choices.read_enum,
    "bytes": standard.read_bytes,
    "decimal": standard.read_decimal,
    "date": standard.read_date,
    "time": standard.read_time,
    "datetime": standard.read_datetime,
    "timedelta": standard.read_timedelta,
    "uuid": standard.read_uuid,
    **dict.fromkeys(("url", "multi-host-url"), standard.read_url),
    **dict.fromkeys(("list", "deque", "generator", "set", "frozenset"), containers.read_list),
    "tuple": containers.read_tuple,
    **dict.fromkeys(("dict", "frozendict", "ordered-dict", "counter"), containers.read_mapping),
    **dict.fromkeys(records.RECORDS, records.read_record),
    "union": unions.read_union,
    "tagged-union": unions.read_tagged_union,
    **dict.fromkeys(("default", "custom-error", *VALIDATOR_WRAPPERS), wrappers.read_wrapper),
    "function-plain": wrappers.read_plain_validator,
    "nullable": wrappers.read_nullable,
    "missing-sentinel": wrappers.read_missing,
    "lax-or-strict": wrappers.read_lax,
    "json-or-python": wrappers.read_json_branch,
    "json": wrappers.read_json_text,
    "chain": wrappers.read_chain,
    "invalid": wrappers.read_invalid,
    "definitions": wrappers.read_definitions,
    "definition-ref": wrappers.read_reference,
}
_LEAD_TO_AN_ALIAS = ("default", "definitions", "definition-ref", *VALIDATOR_WRAPPERS)
_BUILT_FROM_FUNCTIONS = ("lax-or-strict", "function-plain", "function-after", "function-wrap")
_SECRET_CLASSES = (Secret, SecretStr, SecretBytes)
_PLAIN_CLASSES = frozenset({str, int, float, bool})


class Reader(Reading):
    """Each step below takes what it knows from a node, and hands the rest to the next."""

    def read(self, core: Core, hint: Any = None) -> Shape:
        if len(core) == 1 and isinstance(hint, type) and hint in _PLAIN_CLASSES and not self.wire_shapes:
            return self._kind(core, hint)
        hint, notes = split(hint)
        if notes and not self.scope.may_omit and any(isinstance(note, OmitEmptyMarker) for note in notes):
            return self.refuse(
                "OmitEmpty stands where there is no field to leave out.",
                "Put it around the field's whole type, as in OmitEmpty[list[str]].",
            )
        metadata = core.get("metadata")
        if metadata and AS_STRING_KEY in metadata:
            shape = read_as_string(self, core, hint)
        else:
            shape = self._alias(core, hint) if is_named_alias(hint) else self._declared(core, hint)
        return with_keywords(self, shape, metadata, doc_in(notes)) if metadata or notes else shape

    def _alias(self, core: Core, hint: Any) -> Shape:
        """pydantic gives a type alias's own node a `ref`. A NewType has none, and is all that is under the default."""
        is_newtype = not is_type_alias(hint)
        if "ref" not in core and core["type"] in (("default",) if is_newtype else _LEAD_TO_AN_ALIAS):
            return self._serialized(core, hint)
        # A serializer on the field, or AsString, has made another type of it, which does not bear the name.
        is_changed = (self.sends and "serialization" in core) if is_newtype else "ref" not in core
        return self.read(core, alias_value(hint)) if is_changed else self._named_alias(core, hint)

    def _named_alias(self, core: Core, hint: Any) -> Shape:
        named = named_alias(hint)

        def fill(definition: Definition) -> Shape:
            # It may be known by the node's `id`, which another would take over if the node were freed.
            definition.source = core
            if statement := self.sources.global_named(named.module, named.qualname):
                definition.doc, definition.place = statement.doc, lambda: statement.place
            shape = self.read(without(core, "ref"), alias_value(hint))
            definition.doc = definition.doc or shape.schema.get("description")
            return shape

        is_omitted = self.scope.may_omit and has_omit_empty(hint)
        text_rules = tuple(item for item in self.scope.config.items() if item[0].startswith("str_"))
        return self.define((named, core.get("ref") or id(core), is_omitted, text_rules), named, fill)

    def _declared(self, core: Core, hint: Any) -> Shape:
        if WIRE_AS_KEY in core.get("metadata", ()):
            return self._under_wire_as(core)
        if isinstance(hint, Declared):
            sends_itself = self.sends and "serialization" in core and not hint.marker.encode
            if sends_itself or is_the_types_own(self, core, hint):
                return read_declared(self, core, hint)
        elif self.wire_shapes and isinstance(marker := self.declared_for(class_of(hint) or core.get("cls")), WireAs):
            return self._under_wire_shape(core, Declared(marker, hint if class_of(hint) else core["cls"]))
        return self._serialized(core, hint)

    def _under_wire_as(self, core: Core) -> Shape:
        marker, source = core["metadata"][WIRE_AS_KEY]
        [inner], hint = core["steps"], Declared(marker, split(source)[0])
        if "serialization" not in core or core["serialization"].get("function") is marker.encode:
            return self.read(inner, hint)
        if self.sends and marker.encode:
            return self._sent_by_the_field(core, hint, self.read(inner, hint))
        return self.read(inner | {"serialization": core["serialization"]}, hint)

    def _under_wire_shape(self, core: Core, hint: Declared) -> Shape:
        if self.sends and hint.marker.encode and has_fields_serializer(self, core, hint.type):
            return self._sent_by_the_field(core, hint, self._declared(without(core, "serialization"), hint))
        return self._declared(core, hint)

    def _sent_by_the_field(self, core: Core, hint: Declared, declared: Shape) -> Shape:
        """The field's own serializer goes before `encode`."""
        return read_serializer(self, core, hint.type, declared) or declared

    def _serialized(self, core: Core, hint: Any) -> Shape:
        built_in = standard.read_by_validator(self, core) if core["type"] in _BUILT_FROM_FUNCTIONS else None
        if not self.sends:
            return built_in or self._accepted(core, hint)
        if "serialization" not in core or records.has_own_serializer(core):
            return built_in or self._kind(core, hint)
        if built_in and standard.is_pydantics(core["serialization"]):
            return built_in
        declared = built_in or self._kind(without(core, "serialization"), hint)
        sent = read_serializer(self, core, hint, declared) or declared
        if REFUSAL_KEY in sent.schema and (wrapper := self._wire_as_under(core)):
            # The field's own serializer has no return type, and its WireAs says what that is.
            return self.read(wrapper | {"serialization": core["serialization"]}, hint)
        return sent

    def _accepted(self, core: Core, hint: Any) -> Shape:
        shape = wrappers.read_skipped_validation(self, core, hint) or self._kind(core, hint)
        cls = class_of(hint)
        holds_secret = (cls and issubclass(cls, _SECRET_CLASSES)) or ("serialization" in core and is_secret(core))
        return shape.saying(writeOnly=True) if holds_secret else shape

    def _wire_as_under(self, core: Core) -> Core | None:
        leaf = self.beneath(core)
        return leaf if leaf is not core and WIRE_AS_KEY in leaf.get("metadata", ()) else None

    def _kind(self, core: Core, hint: Any) -> Shape:
        return _KINDS.get(core["type"], wrappers.read_unknown)(self, core, hint)
