"""Reads a contract that is written as a type, and finds where a value breaks it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, get_args, get_origin

from typing_extensions import is_typeddict

from wirepact.ruledoc import RuleDoc
from wirepact.rules.quoting import kind_of, quoted
from wirepact.text import KeyPath

COMPUTED = "<computed>"
"""Stands in for a string that the source text does not decide."""

_OBJECTS = (dict, Mapping)


class Holds(NamedTuple):
    """Annotates a type with a test that its values must pass. pydantic applies it too."""

    test: Callable[[Any], object]
    otherwise: str
    stand_in: str | None = None

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import AfterValidator

        def check(value: Any) -> Any:
            if not self.test(value):
                raise ValueError(f"it {self.otherwise}")
            return value

        return AfterValidator(check).__get_pydantic_core_schema__(source, handler)


class Advised(NamedTuple):
    """Annotates a key that may hold anything or be absent, but draws a warning unless it has this type."""

    type: Any


class Break(NamedTuple):
    """One place where a value falls short."""

    rule: RuleDoc
    path: KeyPath
    message: str


@dataclass(slots=True)
class Term:
    """What a contract asks of one value: to be a string, or an object with certain keys."""

    rule: RuleDoc | None
    holds: Holds | None = None
    keys: dict[str, "Term"] = field(default_factory=dict)
    each: "Term | None" = None
    """What it asks of the value at any other key."""

    def stand_in(self) -> Any:
        """A value that conforms."""
        if self.each:
            return {COMPUTED: self.each.stand_in()}
        if self.keys:
            return {key: term.stand_in() for key, term in self.keys.items()}
        return self.holds and self.holds.stand_in

    def breaks_inside(self, value: Mapping[Any, Any], path: KeyPath = ()) -> list[Break]:
        """Where the members of an object fall short."""
        breaks = []
        for key, term in self.keys.items():
            if key in value:
                breaks += term._breaks(value[key], path, key)
            else:
                breaks.append(term._break((*path, key), f"`{key}` is missing.{_respelling(key, value)}"))
        if self.each:
            for key, member in value.items():
                breaks += self.each._breaks(member, path, str(key), "The property")
        return breaks

    def _breaks(self, value: Any, path: KeyPath, key: str, name: str | None = None) -> list[Break]:
        is_object = self.keys or self.each
        if not isinstance(value, _OBJECTS if is_object else str):
            fault = f"is {kind_of(value)}, not {'an object' if is_object else 'a string'}"
        elif self.holds and not self.holds.test(value):
            fault = self.holds.otherwise
        else:
            return [] if isinstance(value, str) else self.breaks_inside(value, (*path, key))
        return [self._break((*path, key), f"{name or f'`{key}`'} {fault}.")]

    def _break(self, path: KeyPath, message: str) -> Break:
        assert self.rule, "every key of a contract names its rule, or has that of the key around it"
        return Break(self.rule, path, message)


def term_of(annotation: Any, rule: RuleDoc | None = None, holds: Holds | None = None) -> Term:
    """The term that a type states. A `RuleDoc` among its annotations reports it, and whatever is inside it."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is NotRequired:
        return term_of(arguments[0], rule)
    if origin is Annotated:
        notes = {type(note): note for note in arguments[1:]}
        inner = notes[Advised].type if Advised in notes else arguments[0]
        return term_of(inner, notes.get(RuleDoc, rule), notes.get(Holds))
    if origin is Literal:
        return Term(rule, Holds(arguments.__contains__, f"is not {quoted(arguments[0])}", arguments[0]))
    if origin is dict:
        return Term(rule, holds, each=term_of(arguments[1], rule))
    if is_typeddict(annotation):
        return Term(rule, holds, {key: term_of(inner, rule) for key, inner in annotation.__annotations__.items()})
    return Term(rule, holds)


def _respelling(key: str, value: Mapping[Any, Any]) -> str:
    for other in value:
        if isinstance(other, str) and other.replace("_", "").lower() == key.lower():
            return f" The protocol does not read {quoted(other)}."
    return ""
