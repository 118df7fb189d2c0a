"""The finished schemas of a project's tools and exported types, and what stood in their way."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any, get_args

from pydantic_core import to_json

from wirepact.catalog import Binding, NamedType
from wirepact.contracts.assembly import Assembler, references_in
from wirepact.contracts.exports import holds_data
from wirepact.contracts.hints import class_of, is_named_alias
from wirepact.contracts.keywords import as_json
from wirepact.contracts.naming import choose_names, definition_key, exported_names, named_alias, named_class
from wirepact.contracts.package import Contracts
from wirepact.contracts.shape import REFUSAL_KEY, Definition, JsonSchema, Named, Refusal, resolved
from wirepact.contracts.syntax import Place
from wirepact.findings import Finding
from wirepact.schema.validator import validator_for
from wirepact.schema.walk import walk
from wirepact.text import KeyPath


class Schemas:
    """Reads every type first, because a name depends on which other types there are."""

    def __init__(self, contracts: Contracts, bindings: Iterable[Binding]) -> None:
        self.problems: list[Finding] = []
        self._contracts = contracts
        self._reported: set[tuple[str | None, str]] = set()
        self._assembler = Assembler()
        self._identities = {name: _identity(value) for name, value in contracts.types.items()}
        self._first_names = exported_names(self._identities)

        bound = [(str(name), side == "output") for binding in bindings for side, name in binding.items()]
        roots = [contracts.shape(name, sends=sends).schema for name, sends in bound]
        self._bound = {name for name, _ in bound}
        self._in_tools = {definition.named for definition in self._definitions_in(roots)}
        outputs = [root for root, (_, sends) in zip(roots, bound, strict=True) if sends]
        self._in_outputs = {definition.named for definition in self._definitions_in(outputs)}
        self._spare = {name: self._spare_shape(name) for name in contracts.types if self._is_spare(name)}
        self._carried = self._carried_by_others()
        self._definitions = self._definitions_in([*roots, *self._spare.values()])
        named = dict.fromkeys(definition.named for definition in self._definitions)
        exported = {name: identity if identity in named else None for name, identity in self._identities.items()}
        self._names = choose_names(named, exported, contracts.package.__name__)
        self._assembler.use_names(self._names)
        for schema, default in contracts.readers[False].defaults:
            self._publish_default(schema, default)

    def of(self, name: str, *, sends: bool, tool: str) -> JsonSchema:
        """A tool's input or output schema."""
        root = self._contracts.shape(name, sends=sends).schema
        return self._assembled(name, root, tool, ("outputSchema" if sends else "inputSchema",))

    def named_types(self) -> dict[str, NamedType]:
        """Every type that TypeScript is to declare, with a schema where no tool has one."""
        docs = {self._names[definition.named]: definition.description() for definition in self._definitions}
        types = {}
        for name in sorted({*docs, *self._bound, *self._spare}):
            types[name] = NamedType()
            if doc := docs[name] if name in docs else self._alias_doc(name):
                types[name]["description"] = doc
            if name in self._carried:
                continue
            if name in self._spare:
                types[name]["schema"] = self._assembled(name, self._spare[name], None, None)
            elif name not in docs and self._identities[name] in self._names:
                types[name]["schema"] = self._assembled(name, self._spare_shape(name), None, None)
        return types

    def is_refused(self, schema: JsonSchema) -> bool:
        return REFUSAL_KEY in schema

    def place_in(self, name: str, path: KeyPath, *, sends: bool) -> Place | None:
        """The line of the innermost field or type on a path into an exported type's schema."""
        node: Any = self._contracts.shape(name, sends=sends).schema
        if path[:1] == ("$defs",) and len(path) > 1:
            by_key = {definition_key(used.named): used for used in self._definitions_in([node])}
            node, path = {"$ref": by_key.get(str(path[1]).partition("--")[0])}, path[2:]
        place, owner, previous = self._contracts.place_of(name), None, None
        for key in path:
            while isinstance(node, dict) and (definition := node.get("$ref")) and definition.shape:
                owner, node = definition, definition.shape.schema
            if owner and previous == "properties":
                place = owner.field_places.get(str(key), owner.place)() or place
            if not isinstance(node, dict | list) or key not in (node if isinstance(node, dict) else range(len(node))):
                break
            node, previous = node[key], key  # type: ignore[index]
        return place

    def _definitions_in(self, schemas: list[JsonSchema]) -> list[Definition]:
        return list(self._assembler.uses(references_in({"anyOf": schemas})))

    def _is_spare(self, name: str) -> bool:
        """Whether it is exported, and yet no tool's schema carries its name."""
        value, named = self._contracts.types[name], self._identities[name]
        if name in self._bound or (named and named in self._in_tools and self._first_names[named] == name):
            return False
        return holds_data(value) or self._contracts.readers[True].declared_for(class_of(value)) is not None

    def _carried_by_others(self) -> set[str]:
        """The spare types that another's schema holds whole. Stating each again would square a chain's size."""
        inner = set(self._definitions_in([resolved(root) for root in self._spare.values()]))
        carried: set[str] = set()
        covered: set[Definition] = set()
        for name, root in sorted(self._spare.items(), key=lambda item: (item[1].get("$ref") in inner, item[0])):
            definition = root.get("$ref")
            if len(root) == 1 and definition in covered and self._first_names.get(definition.named) == name:
                carried.add(name)
            else:
                covered.update(self._definitions_in([root]))
        return carried

    def _spare_shape(self, name: str) -> JsonSchema:
        """The output shape, unless the type is for inputs alone, as one with a secret is."""
        sent = self._contracts.shape(name, sends=True).schema
        parts = {definition.named for definition in references_in(sent)}
        if parts and parts <= self._in_tools and parts.isdisjoint(self._in_outputs):
            return self._contracts.shape(name, sends=False).schema
        if not self._contracts.readers[True].has_met_secret:
            return sent
        schema = self._assembler.assemble(sent)
        if self._assembler.met_refusal and all(refusal.is_about_secret for _, refusal in _refusals_in(schema)):
            return self._contracts.shape(name, sends=False).schema
        return sent

    def _alias_doc(self, name: str) -> str | None:
        statement = self._contracts.sources.global_named(self._contracts.package.__name__, name)
        return statement.doc if statement else None

    def _assembled(self, name: str, root: JsonSchema, tool: str | None, prefix: KeyPath | None) -> JsonSchema:
        schema = self._assembler.assemble(root)
        if self._assembler.met_refusal:
            for path, refusal in _refusals_in(schema):
                self._report(name, refusal, tool, prefix and prefix + path)
        if self._identities[name] not in self._names:
            # A plain alias, such as `Tags = list[str]`, has no name but the one that it is exported under.
            head = {"title": name} | ({"description": doc} if (doc := self._alias_doc(name)) else {})
            return head | schema | head
        return schema

    def _report(self, name: str, refusal: Refusal, tool: str | None, path: KeyPath | None) -> None:
        field = refusal.field or name
        if (field, refusal.message) not in self._reported:
            self._reported.add((field, refusal.message))
            file, line = refusal.place or self._contracts.place_of(name) or (None, None)
            message = f"{field}: {refusal.message}"
            self.problems.append(
                Finding(
                    rule="unsupported-type",
                    tool=tool,
                    path=path,
                    message=message,
                    help=refusal.help,
                    file=file,
                    line=line,
                )
            )

    def _publish_default(self, field: JsonSchema, default: Callable[[], Any]) -> None:
        """Only one that its own schema accepts, and never a secret."""
        try:
            value = as_json(default())
        except (TypeError, ValueError):
            return
        if value is None and {"type": "null"} in field.get("anyOf", ()) and field.keys() <= {"anyOf", "description"}:
            field["default"] = None
            return
        schema = self._assembler.assemble({key: item for key, item in field.items() if key != "description"})
        if not self._assembler.met_refusal and _is_fit_default(to_json([schema, value])):
            field["default"] = value


@cache
def _is_fit_default(schema_and_value: bytes) -> bool:
    schema, value = json.loads(schema_and_value)
    is_secret = any(isinstance(node, dict) and node.get("writeOnly") for _, node in walk(schema))
    # A default that cannot be checked is not published.
    with suppress(ValueError):
        return (value is None or not is_secret) and bool(validator_for(schema, formats=True).is_valid(value))
    return False


def _identity(value: Any) -> Named | None:
    if is_named_alias(value):
        return named_alias(value)
    cls = class_of(value)
    return named_class(cls, get_args(value)) if cls else None


def _refusals_in(schema: JsonSchema) -> list[tuple[KeyPath, Refusal]]:
    return [(path, node[REFUSAL_KEY]) for path, node in walk(schema) if isinstance(node, dict) and REFUSAL_KEY in node]
