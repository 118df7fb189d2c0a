"""Strings that may fit a format or a pattern. They are guesses: a validator has the last word."""

import re
import string
import warnings
from collections.abc import Iterator
from functools import lru_cache

MAX_LENGTH = 2100

BY_FORMAT = {
    "date": "2000-01-01",
    "date-time": "2000-01-01T00:00:00Z",
    "duration": "P1D",
    "email": "a@example.com",
    "hostname": "example.com",
    "idn-email": "a@example.com",
    "idn-hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "iri": "https://example.com",
    "json-pointer": "/a",
    "relative-json-pointer": "0",
    "time": "00:00:00Z",
    "uri": "https://example.com",
    "uuid": "00000000-0000-4000-8000-000000000000",
}

_TOKEN = re.compile(
    r"""
      (?P<open> \( (?: \?: | \?<?[=!] | \?P?<\w+> )? )
    | (?P<repeat> [*+?] | \{ (?P<least>\d{1,9}) (?: , (?P<most>\d{0,9}) )? \} ) \??
    | (?P<mark> [|)^$] | \\[bB] )
    | (?P<atom> \[ (?: \\. | [^]\\] )* \] | \\[pP]\{[^}]*\} | \\u\w{4} | \\x\w{2} | \\. | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_ALPHABET = f"a0A-_. /{string.punctuation}{string.ascii_letters}{string.digits}é"
_VARIANTS = 12


def spellings(pattern: str) -> Iterator[str]:
    """A few strings for a pattern, each by other choices of characters, alternatives and repeats."""
    return (_spelling(pattern, variant) for variant in range(_VARIANTS))


def _spelling(pattern: str, variant: int) -> str:
    # For each open group: how it was opened, and the pieces of each alternative so far.
    groups: list[tuple[str, list[list[str]]]] = [("", [[]])]
    for token in _TOKEN.finditer(pattern):
        pieces = groups[-1][1][-1]
        if token["open"]:
            groups.append((token["open"], [[]]))
        elif token["repeat"] and pieces:
            pieces[-1] = (pieces[-1] * min(_repeats(token, variant), MAX_LENGTH))[:MAX_LENGTH]
        elif token["atom"]:
            pieces.append(_character(token["atom"], variant))
        elif token["mark"] == "|":
            groups[-1][1].append([])
        elif token["mark"] == ")" and len(groups) > 1:
            opening, alternatives = groups.pop()
            is_lookaround = opening.endswith(("=", "!"))
            groups[-1][1][-1].append("" if is_lookaround else _chosen(alternatives, variant))
    return _chosen(groups[0][1], variant)


def _chosen(alternatives: list[list[str]], variant: int) -> str:
    return "".join(alternatives[variant % len(alternatives)])[:MAX_LENGTH]


def _repeats(token: re.Match[str], variant: int) -> int:
    if token["least"] is None:
        least, most = {"*": (0, 3), "+": (1, 3), "?": (0, 1)}[token["repeat"]]
    else:
        least = int(token["least"])
        most = least if token["most"] is None else int(token["most"] or least + 3)
    return (least, min(max(least, 1), most), most)[variant % 3]


@lru_cache(maxsize=4096)
def _character(atom: str, variant: int) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            fitting = re.findall(atom, _ALPHABET)
    except re.error:
        return "aA0"[variant % 3]
    if not fitting:
        return atom.strip("[]")[:1]
    return str(fitting[-1] if variant == _VARIANTS - 1 else fitting[variant % len(fitting)])
