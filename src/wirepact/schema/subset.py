"""Whether one schema admits all that another does. No other module calls jsonschema-rs's experimental API.

The library ends its searches after a count of steps, but a step can be large: a few kilobytes of unions take seconds
and hundreds of megabytes, and native code cannot be interrupted. So only light questions are asked in this process.
Each of the others gets a child, which is this module run as a script.
"""

import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import jsonschema_rs
from jsonschema_rs.canonical import Containment

from wirepact.schema.walk import Schema, walk

MAX_SECONDS = 10
"""For all the work on one pair of schemas."""
MAX_CHILD_BYTES = 1024**3

_LIGHT_NODES = 400
_LIGHT_BRANCHES = 16
_BRANCHING = frozenset({"not", "if", "contains", "pattern", "$ref", "unevaluatedItems", "unevaluatedProperties"})
_BRANCHING_BY_MEMBER = frozenset({"anyOf", "oneOf", "dependentRequired", "dependentSchemas", "patternProperties"})

ASSERTED_FORMATS = frozenset(jsonschema_rs.known_formats(jsonschema_rs.Draft202012))


class OutOfTime(Exception):
    """The work on a pair of schemas has passed MAX_SECONDS."""


class Prover:
    """Answers the questions that one pair of schemas raises. They are in 2020-12, and `format` is a constraint."""

    def __init__(self) -> None:
        self._deadline = time.thread_time() + MAX_SECONDS
        self._answers: dict[str, Any] = {}

    def covers(self, wide: Schema, narrow: Schema) -> bool | None:
        """Whether `wide` admits every value that `narrow` admits. None when neither answer could be proved."""
        answer: bool | None = self._ask("covers", wide, narrow)
        return answer

    def difference(self, wide: Schema, narrow: Schema) -> Schema | None:
        """A schema for the values that `narrow` admits and `wide` does not, if one can be written."""
        answer: Schema | None = self._ask("difference", wide, narrow)
        return answer

    def check_time(self) -> float:
        """The seconds left, where this thread's CPU time and the wait for children count. Raises at none."""
        left = self._deadline - time.thread_time()
        if left <= 0:
            raise OutOfTime
        return left

    def _ask(self, question: str, wide: Schema, narrow: Schema) -> Any:
        self.check_time()
        request = json.dumps([question, wide, narrow])
        if request not in self._answers:
            is_light = _is_light({"allOf": [wide, narrow]})
            self._answers[request] = _answer(question, wide, narrow) if is_light else self._ask_child(request)
        return self._answers[request]

    def _ask_child(self, request: str) -> Any:
        import subprocess

        start = time.monotonic()
        try:
            child = subprocess.run(
                [sys.executable, "-P", "-m", __name__],
                input=request.encode(),
                capture_output=True,
                timeout=self.check_time(),
            )
        except subprocess.TimeoutExpired:
            raise OutOfTime from None
        self._deadline -= time.monotonic() - start
        # A child that runs out of memory or stack has proved nothing.
        return json.loads(child.stdout) if child.returncode == 0 else None


def _is_light(schema: Schema) -> bool:
    branches = 0
    for count, (_, node) in enumerate(walk(schema)):
        if isinstance(node, dict):
            branches += len(node.keys() & _BRANCHING)
            branches += sum(len(node[keyword]) for keyword in node.keys() & _BRANCHING_BY_MEMBER)
        if count > _LIGHT_NODES or branches > _LIGHT_BRANCHES:
            return False
    return True


def _covers(wide: jsonschema_rs.CanonicalSchema, narrow: jsonschema_rs.CanonicalSchema) -> bool | None:
    containment = wide.covers(narrow)
    return containment == Containment.YES if isinstance(containment, Containment) else None


_QUESTIONS: dict[str, Callable[[jsonschema_rs.CanonicalSchema, jsonschema_rs.CanonicalSchema], Any]] = {
    "covers": _covers,
    "difference": lambda wide, narrow: json.loads(json.dumps(narrow.subtract(wide).to_json_schema(), default=float)),
}


def _answer(question: str, wide: Schema, narrow: Schema) -> Any:
    try:
        return _QUESTIONS[question](_canonical(wide), _canonical(narrow))
    except ValueError:
        # The library raises when it cannot model a schema, or cannot write a result exactly.
        return None


def _canonical(schema: Schema) -> jsonschema_rs.CanonicalSchema:
    return jsonschema_rs.canonicalize(schema, offline=True, validate_formats=True)


def _answer_as_child() -> None:
    if sys.platform != "win32":
        import resource

        # macOS refuses the limit on memory. The one on CPU time ends a child whose parent was killed.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_CPU, (2 * MAX_SECONDS, 2 * MAX_SECONDS))
            resource.setrlimit(resource.RLIMIT_AS, (MAX_CHILD_BYTES, MAX_CHILD_BYTES))
    json.dump(_answer(*json.load(sys.stdin)), sys.stdout)


if __name__ == "__main__":
    _answer_as_child()
