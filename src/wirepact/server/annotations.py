"""Whether a handler's annotations agree with the types in the manifest."""

import re
from collections.abc import Awaitable, Coroutine
from types import NoneType, UnionType
from typing import Annotated, Any, ForwardRef, Literal, Never, NoReturn, TypeVar, Union, get_args, get_origin

from mcp.types import CallToolResult, InputRequiredResult
from typing_inspection.typing_objects import is_newtype, is_typealiastype

from wirepact.result import Result

# Two recursive aliases that agree this far down agree.
_MAX_DEPTH = 8


def arms_of(annotation: Any) -> list[Any]:
    """The members of a union, or the one type, with aliases and `Annotated` seen through."""
    origin = get_origin(annotation)
    if origin is Annotated:
        return arms_of(get_args(annotation)[0])
    if origin in (Union, UnionType):
        return [arm for member in get_args(annotation) for arm in arms_of(member)]
    if origin is Literal:
        return [NoneType if value is None else Literal[value] for value in get_args(annotation)]
    if is_typealiastype(annotation):
        return arms_of(annotation.__value__)
    if is_typealiastype(origin):
        return arms_of(origin.__value__)
    if is_newtype(annotation):
        return arms_of(annotation.__supertype__)
    return [] if annotation in (Never, NoReturn) else [NoneType if annotation is None else annotation]


def fits(given: Any, wanted: Any, depth: int = 0) -> bool:
    """Whether every value of one type is a value of the other. `Any` fits, and is fitted by, everything."""
    if given == wanted or depth > _MAX_DEPTH:
        return True
    return all(any(_arm_fits(arm, other, depth) for other in arms_of(wanted)) for arm in arms_of(given))


def returns_only(annotation: Any, output: Any) -> bool:
    """Whether each value that a return annotation admits is the output, bare or in a `Result`."""
    for arm in arms_of(annotation):
        origin, arguments = get_origin(arm) or arm, get_args(arm)
        if origin in (Awaitable, Coroutine):
            agrees = returns_only(arguments[-1] if arguments else Any, output)
        elif origin is Result:
            agrees = all(held is NoneType or fits(held, output) for held in arms_of(arguments[0] if arguments else Any))
        else:
            agrees = arm in (InputRequiredResult, CallToolResult) or fits(arm, output)
        if not agrees:
            return False
    return True


def type_name(annotation: Any) -> str:
    """An annotation as it is written, without modules."""
    text = annotation.__name__ if isinstance(annotation, type) else repr(annotation)
    return re.sub(r"\b(?:\w+\.)+(?=[A-Za-z_])", "", text).replace("NoneType", "None")


def _arm_fits(given: Any, wanted: Any, depth: int) -> bool:
    if given == wanted or wanted is object or _is_unknown(given) or _is_unknown(wanted):
        return True
    if get_origin(given) is Literal:
        return get_origin(wanted) is not Literal and fits(type(get_args(given)[0]), wanted, depth + 1)
    if (given, wanted) == (int, float):
        return True
    try:
        if not issubclass(get_origin(given) or given, get_origin(wanted) or wanted):
            return False
    except TypeError:  # A TypedDict or a Literal has no subclasses to ask about.
        return False
    ours, theirs = get_args(given), get_args(wanted)
    if theirs[-1:] == (...,) or (len(theirs) == 1 and get_origin(given) is tuple):
        return all(item is ... or fits(item, theirs[0], depth + 1) for item in ours)
    if not ours or not theirs:
        return True
    return len(ours) == len(theirs) and all(fits(*pair, depth + 1) for pair in zip(ours, theirs, strict=True))


def _is_unknown(annotation: Any) -> bool:
    return annotation is Any or isinstance(annotation, str | ForwardRef | TypeVar)
