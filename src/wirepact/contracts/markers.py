"""What a contract may say about the wire beyond its plain types."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from types import NoneType
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import GetCoreSchemaHandler, PydanticSchemaGenerationError
from pydantic_core import core_schema

from wirepact.contracts.hints import arms, class_of, without_none

_T = TypeVar("_T")

AS_STRING_KEY = "wirepact_as_string"
WIRE_AS_KEY = "wirepact_wire_as"


@dataclass(frozen=True)
class OmitEmptyMarker:
    """Read from the field's annotation, since pydantic gives a type no say over its field."""


@dataclass(frozen=True)
class AsStringMarker:
    """Tags the core schema and leaves its type alone, so that bounds still apply to it."""

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        schema = handler(source)
        with suppress(LookupError):
            schema = handler.resolve_ref_schema(schema)
        # Under its old `ref`, the tagged copy would replace the type wherever else it is used.
        tagged = {key: value for key, value in schema.items() if key != "ref"}
        return tagged | {"metadata": {**schema.get("metadata", {}), AS_STRING_KEY: True}}


OmitEmpty: TypeAlias = Annotated[_T, OmitEmptyMarker()]
"""A field that is left off the wire when it is empty, and is empty when it is left off."""

AsString: TypeAlias = Annotated[_T, AsStringMarker()]
"""A bool, int or float that travels as a JSON string."""


@dataclass(frozen=True, eq=False)
class WireAs:
    """Declares that a type travels as `wire_type`. Use it in `Annotated`, or in `__wire_shapes__`.

    Without `encode` or `decode`, the type's own pydantic serializer or validator does that half.
    """

    wire_type: Any
    _: KW_ONLY
    encode: Callable[[Any], Any] | None = None
    decode: Callable[[Any], Any] | None = None

    def __post_init__(self) -> None:
        if not all(half is None or callable(half) for half in (self.encode, self.decode)):
            raise TypeError("WireAs takes functions for `encode` and `decode`")

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        try:
            schema = handler(source)
        except PydanticSchemaGenerationError:
            schema = core_schema.is_instance_schema(class_of(without_none(source)) or object)
            if NoneType in arms(source):
                schema = core_schema.nullable_schema(schema)
        wrapper = core_schema.chain_schema([schema], metadata={WIRE_AS_KEY: (self, source)})
        if self.encode is None:
            return wrapper
        # So that the model's own `model_dump_json` works too.
        own = core_schema.plain_serializer_function_ser_schema(self.encode, when_used="json-unless-none")
        return {**wrapper, "serialization": own}


@dataclass(frozen=True)
class OwnFields:
    """Declares, in `__wire_shapes__`, that a class sends its declared fields and may leave out defaulted ones."""
