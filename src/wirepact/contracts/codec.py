"""Each tool's codec: decodes its arguments and encodes its results, and holds both to the advertised schemas."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from types import ModuleType
from typing import Any

from pydantic_core import PydanticSerializationError, ValidationError, from_json

from wirepact.catalog import Binding, Catalog
from wirepact.contracts.flaws import UNSAFE_INTEGER, flaws_in
from wirepact.contracts.kinds.unions import ARM_LABEL, OUTCOMES
from wirepact.contracts.package import Contracts
from wirepact.contracts.shape import SAFE_INTEGER
from wirepact.contracts.source import Sources
from wirepact.contracts.values import WARNINGS, Former, Formers, Misfit
from wirepact.errors import WirepactError
from wirepact.schema.explain import MAX_MISMATCHES, Checker, Mismatch
from wirepact.schema.walk import Schema, map_subschemas, walk
from wirepact.text import KeyPath

ABSENT: Any = object()
"""The type of a tool's input or output, where it has none."""

_NAIVE_DATETIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+")


class ContractBreach(Exception):
    """A value does not meet the contract. The mismatches of a result hold none of its values."""

    def __init__(self, mismatches: list[Mismatch]) -> None:
        super().__init__(mismatches)
        self.mismatches = mismatches

    def __str__(self) -> str:
        return "; ".join(map(str, self.mismatches))


class ToolCodec:
    """Nothing is compiled until the tool is first called."""

    def __init__(self, tool: Mapping[str, Any], binding: Binding, contracts: Contracts) -> None:
        given, sent = binding.get("input"), binding.get("output")
        self.input_type = contracts.types[given] if given else ABSENT
        self.output_type = contracts.types[sent] if sent else ABSENT
        self._input = contracts.shape(given, sends=False) if given else None
        self._output = contracts.shape(sent, sends=True) if sent else contracts.untyped_output()
        self._input_checker = Checker(tool["inputSchema"], formats=True)
        self._output_schema = tool.get("outputSchema", {})

    def decode(self, arguments: dict[str, Any]) -> Any:
        """The typed arguments. The caller has bounded their depth, and refused numbers that are not finite."""
        if not self._input_checker.is_valid(arguments):
            arguments = self._input_checker.decode_strings(arguments)
            if mismatches := self._input_checker.explain(arguments):
                raise ContractBreach(mismatches)
        if self._input is None:
            return None
        token = OUTCOMES.set({})
        try:
            return self._input.compiled().validate_python(arguments)
        except ValidationError as error:
            raise ContractBreach(list(_mismatches_of(error))) from None
        finally:
            OUTCOMES.reset(token)

    def encode(self, value: Any) -> bytes:
        """The result as JSON that meets the output schema."""
        value = list(value) if isinstance(value, Iterator) else value
        text = None
        with suppress(PydanticSerializationError):
            text = self._output.compiled().to_json(value, by_alias=True, warnings="error")
        if text is not None and self._output_checker.is_valid_text(text):
            return bytes(text)
        text = self._encode_loosely(value)
        if self._output_checker.is_valid_text(text):
            return text
        raise ContractBreach(self._explain(text))

    def _encode_loosely(self, value: Any) -> bytes:
        """For a value that is not of the declared classes throughout: a dict, say, or a model that was changed."""
        token = WARNINGS.set(False)
        try:
            return bytes(self._output.compiled().to_json(self._form(value), by_alias=True, warnings=False))
        except Misfit as misfit:
            raise ContractBreach([Mismatch(misfit.path, str(misfit))]) from None
        except RecursionError:
            cause = "is circular, or nested too deeply"
        except PydanticSerializationError:
            # Its message may quote a value.
            cause = "cannot be encoded: it is circular, has a key or text that is not JSON, or a computed field raised"
        finally:
            WARNINGS.reset(token)
        raise ContractBreach([Mismatch((), cause)])

    def _explain(self, text: bytes) -> list[Mismatch]:
        too_deep = [Mismatch((), "is nested too deeply")]
        try:
            value = from_json(text)
        except ValueError:
            return too_deep
        if flaws := [Mismatch(*found) for found in flaws_in(value)]:
            return [self._without_data(mismatch) for mismatch in flaws[:MAX_MISMATCHES]]
        return [_with_remedy(found, value) for found in self._output_checker.explain(value, hide_keys=True)] or too_deep

    def _without_data(self, mismatch: Mismatch) -> Mismatch:
        """A mapping's keys are data, unlike the names that the schema declares."""
        path = tuple(key if isinstance(key, int) or key in self._declared_keys else "*" for key in mismatch.path)
        return Mismatch(path, mismatch.message)

    @cached_property
    def _form(self) -> Former:
        return Formers().of(self._output.core)

    @cached_property
    def _declared_keys(self) -> set[str]:
        return {str(path[-1]) for path, _ in walk(self._output_schema) if path[-2:-1] == ("properties",)}

    @cached_property
    def _output_checker(self) -> Checker:
        return Checker(_tightened(self._output_schema), formats=True)


def load_codecs(package: ModuleType, catalog: Catalog) -> dict[str, ToolCodec]:
    """The codecs of a generated catalog's tools. Needs no manifest and no source text."""
    bindings = catalog.extras.get("bindings", {})
    names = dict.fromkeys(str(name) for binding in bindings.values() for name in binding.values())
    if missing := [name for name in names if not hasattr(package, name)]:
        message = f"The catalog names {', '.join(missing)}, which `{package.__name__}` does not have."
        raise WirepactError.of("stale-catalog", message, help="Run `wirepact generate`.", file=catalog.origin)
    contracts = Contracts(package, {name: getattr(package, name) for name in names}, Sources(readable=False))
    return {tool["name"]: ToolCodec(tool, bindings.get(tool["name"], {}), contracts) for tool in catalog.tools}


def _tightened(schema: Schema) -> Schema:
    """The advertised schema, with what it leaves unsaid for the sake of clients: closed objects, safe integers."""
    if not isinstance(schema, dict):
        return schema
    tight = map_subschemas(schema, _tightened)
    if tight.get("type") == "object" and "patternProperties" not in tight:
        tight.setdefault("additionalProperties", False)
    elif tight.get("type") == "integer" and "enum" not in tight and "const" not in tight:
        low, high = (tight.get(bound, tight.get(f"exclusive{bound.title()}")) for bound in ("minimum", "maximum"))
        if low is None and (high is None or high > -SAFE_INTEGER):
            tight["minimum"] = -SAFE_INTEGER
        if high is None and (low is None or low < SAFE_INTEGER):
            tight["maximum"] = SAFE_INTEGER
    return tight


def _with_remedy(mismatch: Mismatch, value: Any) -> Mismatch:
    if str(SAFE_INTEGER) in mismatch.message:
        return Mismatch(mismatch.path, UNSAFE_INTEGER)
    if "date-time" in mismatch.message and any(map(_is_naive, _found_at(value, mismatch.path))):
        return Mismatch(mismatch.path, "is a datetime with no offset: give it a tzinfo, or declare it NaiveDatetime")
    return mismatch


def _is_naive(value: Any) -> bool:
    return isinstance(value, str) and _NAIVE_DATETIME.fullmatch(value) is not None


def _found_at(value: Any, path: KeyPath) -> Iterator[Any]:
    if not path:
        yield value
    elif path[0] == "*" and isinstance(value, dict):
        for item in value.values():
            yield from _found_at(item, path[1:])
    else:
        with suppress(LookupError, TypeError):
            yield from _found_at(value[path[0]], path[1:])


def _mismatches_of(error: ValidationError) -> Iterator[Mismatch]:
    for found in error.errors(include_url=False, include_input=False, include_context=False)[:MAX_MISMATCHES]:
        path = tuple(key for key in found["loc"] if not str(key).startswith((ARM_LABEL, "[key]")))
        yield Mismatch(path, found["msg"].removeprefix("Value error, "))
