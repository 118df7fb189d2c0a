"""Small pieces of wording that every message shares."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

KeyPath = tuple[str | int, ...]

ACCEPTED = "Accepted: "
"""Starts the message of a break that has been reviewed."""

_CONTROLS = {"\n": "the end of the line", "\r": "a carriage return", "\t": "a tab"}


def format_path(path: KeyPath) -> str:
    """A path into a JSON value, as in `rows[3].price` or `headers["x y"]`."""
    text = ""
    for key in path:
        if isinstance(key, int):
            text += f"[{key}]"
        elif key == "*" or key.lstrip("$").replace("-", "_").isidentifier():
            text += f".{key}" if text else key
        else:
            text += f"[{json.dumps(key, ensure_ascii=False)}]"
    return text


def printable(text: str) -> str:
    """The text on one line, with everything that a terminal would act on written as an escape."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def character_name(char: str) -> str:
    """A character that a parser stopped at, named where the eye would miss it or take it for another."""
    from unicodedata import name

    if char.isascii() and char.isprintable():
        return f"`{char}`" if char != "`" else "a backtick"
    return f"U+{ord(char):04X} ({name(char, _CONTROLS.get(char, 'a control character')).lower()})"


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that was probably meant."""
    from difflib import get_close_matches

    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(word[:200].casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def counted(count: int, noun: str) -> str:
    """`1 tool`, `1,200 tools`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shown_path(path: str | os.PathLike[str]) -> str:
    """A file's path as the user would type it: relative where it is below the current folder."""
    whole, here = Path(path).absolute(), Path.cwd()
    return (whole.relative_to(here) if whole.is_relative_to(here) else whole).as_posix()


def path_in_repository(path: str) -> str | None:
    """From the root of the git repository, which is where CI starts. None when no repository has such a file."""
    if not os.path.lexists(path):
        return None
    whole = Path(path).resolve()
    root = next((folder for folder in (whole, *whole.parents) if os.path.lexists(folder / ".git")), None)
    return whole.relative_to(root).as_posix() if root else None
