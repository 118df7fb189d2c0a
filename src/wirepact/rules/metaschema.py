"""Whether a schema is valid in a dialect, and if not, where."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any

from jsonschema_rs import ValidationError, ValidationErrorKind, Validator

from wirepact.rules.quoting import quoted
from wirepact.schema.validator import validator_for
from wirepact.text import KeyPath

MAX_ERRORS = 50


def dialect_name(dialect: str) -> str:
    """`2020-12`, `draft-07`."""
    return dialect.split("/")[-2]


def meta_errors(schema: dict[str, Any], dialect: str, key: str) -> dict[KeyPath, str]:
    """Where the meta-schema refuses a schema that is within the bounds, and why. Paths start with `key`."""
    validator = _meta_validator(dialect)
    try:
        if validator.is_valid(schema):
            return {}
        causes = {tuple(error.instance_path): error for error in islice(_causes(validator.iter_errors(schema)), 1000)}
    except ValueError as error:
        return {(key,): f"it holds what is not JSON text ({error})"}
    return {(key, *path): _worded(error) for path, error in islice(causes.items(), MAX_ERRORS)}


@cache
def _meta_validator(dialect: str) -> Validator:
    return validator_for({"$ref": dialect})


def _causes(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    """Where a keyword has several forms, the errors of the form that was meant: the one that got furthest."""
    for error in errors:
        if isinstance(error.kind, ValidationErrorKind.AnyOf):
            yield from _causes(max(error.kind.context, key=lambda arm: len(arm[0].instance_path)))
        else:
            yield error


def _worded(error: ValidationError) -> str:
    found, kind = quoted(error.instance), error.kind
    if isinstance(kind, ValidationErrorKind.Type):
        return f"it is {found}, where the type must be {' or '.join(sorted(kind.types))}"
    if isinstance(kind, ValidationErrorKind.Enum):
        return f"it is {found}, not one of {', '.join(map(str, kind.options))}"
    return error.message if len(error.message) < 200 else f"it fails the meta-schema's `{error.schema_path[-1]}`"
