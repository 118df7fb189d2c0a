"""Validators that never open a file or an address."""

from typing import Any

import jsonschema_rs

from wirepact.schema.walk import Schema

DRAFT_2020_12 = "https://json-schema.org/draft/2020-12/schema"
DRAFT_07 = "http://json-schema.org/draft-07/schema#"
DIALECTS = (
    DRAFT_2020_12,
    "https://json-schema.org/draft/2019-09/schema",
    DRAFT_07,
    "http://json-schema.org/draft-06/schema#",
    "http://json-schema.org/draft-04/schema#",
)


def _spelling_aside(address: str) -> str:
    return address.removeprefix("https://").removeprefix("http://").removesuffix("#")


_DIALECT_BY_NAME = {_spelling_aside(dialect): dialect for dialect in DIALECTS}


def dialect_of(schema: Any) -> str | None:
    """The one of DIALECTS that `$schema` names, by default 2020-12. None when it names no draft that we know."""
    named = schema.get("$schema", DRAFT_2020_12) if isinstance(schema, dict) else DRAFT_2020_12
    return _DIALECT_BY_NAME.get(_spelling_aside(named)) if isinstance(named, str) else None


def validator_for(schema: Schema, *, formats: bool = False) -> jsonschema_rs.Validator:
    """A validator for a schema that is within the bounds. Raises ValueError when it is no valid schema.

    An unknown dialect is read as 2020-12.
    """
    if isinstance(schema, dict) and "$schema" in schema:
        schema = {**schema, "$schema": dialect_of(schema) or DRAFT_2020_12}
    return jsonschema_rs.validator_for(schema, validate_formats=formats, offline=True)
