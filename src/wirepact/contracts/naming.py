"""The one name that each named type has throughout a project."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from types import NoneType
from typing import Any, get_args, get_origin

from wirepact.contracts.hints import arms, split
from wirepact.contracts.shape import Named


def named_class(cls: type, arguments: tuple[Any, ...] = ()) -> Named:
    generic = getattr(cls, "__pydantic_generic_metadata__", None)
    if generic and generic["origin"]:
        return Named(cls, generic["origin"].__module__, generic["origin"].__qualname__, generic["args"])
    return Named((cls, repr(arguments)) if arguments else cls, cls.__module__, cls.__qualname__, arguments)


def named_alias(hint: Any) -> Named:
    alias, arguments = get_origin(hint) or hint, get_args(hint)
    return Named((alias, repr(arguments)), alias.__module__, alias.__name__, arguments)


def exported_names(exported: Mapping[str, Named | None]) -> dict[Named, str]:
    """Of several names that a type is exported under: its own, or else the first in the alphabet."""
    names: dict[Named, str] = {}
    for name, named in sorted(exported.items()):
        if named and (named not in names or name == named.qualname):
            names[named] = name
    return names


def choose_names(types: Iterable[Named], exported: Mapping[str, Named | None], package: str) -> dict[Named, str]:
    """A type goes by the name that it is exported under, or else by its own; by a qualified one where that is taken.

    No name depends on the order of fields or tools.
    """
    names = exported_names(exported)
    others = sorted((named for named in dict.fromkeys(types) if named not in names), key=_sort_key)
    claims = Counter([*exported, *(_spelled(named, None) for named in others)])
    taken = set(exported)
    for named in others:
        name = base = _spelled(named, None if claims[_spelled(named, None)] == 1 else package)
        count = 1
        while name in taken or (name in claims and name != _spelled(named, None)):
            count += 1
            name = f"{base}{count}"
        names[named] = name
        taken.add(name)
    return names


def _sort_key(named: Named) -> tuple[str, str, str]:
    # A function among the arguments prints its address, which changes from run to run.
    return named.module, named.qualname, re.sub(r" at 0x\w+", "", repr(named.arguments))


def definition_key(named: Named) -> str:
    """Its key in `$defs`, in characters that need no escape in a reference."""
    key = f"{named.module}.{named.qualname.replace('<locals>.', '')}{_of(named.arguments, None)}"
    return re.sub(r"[^A-Za-z0-9_.]", lambda char: f"-{ord(char[0]):x}", key)


def _spelled(named: Named, package: str | None) -> str:
    """`PageOfLeg`; with a package, qualified by what its modules add to that: `PagingPageOfFlightsLeg`."""
    name = named.qualname.rpartition(".")[2]
    if package is not None:
        module = f"{named.module}.".removeprefix(f"{package}.")
        name = _pascal(module) + "".join(part for part in named.qualname.split(".") if part != "<locals>")
    return re.sub(r"\W", "_", name) + _of(named.arguments, package)


def _of(arguments: tuple[Any, ...], package: str | None) -> str:
    words = [_argument(argument, package) for argument in arguments if argument is not ...]
    return f"Of{'And'.join(words)}" if words else ""


def _argument(hint: Any, package: str | None) -> str:
    hint = split(hint)[0]
    if len(arms(hint)) > 1:
        return "Or".join(_argument(arm, package) for arm in arms(hint))
    if hint is NoneType or not hasattr(origin := get_origin(hint) or hint, "__name__"):
        return _pascal(str(None if hint is NoneType else getattr(hint, "name", hint)))
    if isinstance(origin, type) and origin.__module__ not in ("builtins", "typing"):
        return _pascal(_spelled(named_class(origin, get_args(hint)), package))
    return _pascal(origin.__name__) + _of(get_args(hint), package)


def _pascal(text: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in re.split(r"[\W_]+", text) if word)
