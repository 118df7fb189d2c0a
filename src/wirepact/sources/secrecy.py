"""Where the secrets are in a source, so that none is printed or stored."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from wirepact.sources.request import Request, Source

HIDDEN = "***"
MIN_HIDDEN_LENGTH = 4
"""Hiding every `1` or `on` in a server's log would leave nothing to read."""

# Patterns are compiled when first used: reading a file needs none of them, and must start fast.
_SECRET_WORD = (
    r"(?i:token|secret|pass(?:word|wd|phrase)|key|credentials?|cookie|authorization|bearer"
    r"|(?<![a-z])(?:pat|pass|auth))"
)
_NAME = rf"(?<![\w-])(?!--no-)(?P<name>[\w-]*{_SECRET_WORD})"
_SCHEME = r"(?:(?i:bearer|basic|token) +)?"
_WORD = r"[^\s\"']+"
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_ISSUED = r"(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|AKIA|AIza|eyJ)[\w.=+-]{12,}"
# At least 20 characters, with two digits, a letter, and a run of 12 that no `-` or `_` breaks.
_RANDOM = r"(?!-)(?=[\w+-]*?\d[\w+-]*?\d)(?=[\w+-]*?[^\W\d_])(?=[\w+-]*?[^\W_]{12})[\w+-]{20,}={0,2}"

# Each has a group `value`, and may have a `name`. Where two find the same text, the earlier one names it.
_IN_ADDRESS = (
    r"://[^/?#:\[]*:(?!\d+[/?#])(?P<value>[^/?#]+|[^@]+)@",  # user:PASSWORD@
    r"://(?P<value>(?!git@)[^/?#:]+)@",  # TOKEN@
    r"[?&#](?:(?P<name>[^=&#]*)=|(?=[^=&#]*(?:[&#]|$)))(?!(?:true|false)(?:[&#]|$))(?P<value>[^&#]+)",  # ?name=VALUE
    rf"(?<!/)/(?P<value>{_UUID}|{_ISSUED}|{_RANDOM})(?=[/?#]|$)",  # /TOKEN/
)
_IN_ARGUMENT = (
    rf"(?s)^(?=-){_NAME}={_SCHEME}(?P<value>.+)",  # --key=ALL THE REST
    rf"{_NAME}(?:=|: +|[\"'] *: *)[\"']?{_SCHEME}(?P<value>{_WORD})",  # key=VALUE, key: VALUE, "key":"VALUE"
    rf"(?=-){_NAME} +[\"']?{_SCHEME}(?!-)(?P<value>{_WORD})",  # --key VALUE, within a shell's script
    rf"(?<![^\s=\"'])(?P<value>{_ISSUED}|{_RANDOM})(?![^\s\"'])",  # TOKEN
)


class Secret(NamedTuple):
    """A secret within a text."""

    start: int
    end: int
    name: str
    """What the text calls it, as in `--api-key`; may be empty."""


Replacer = Callable[[str, str], str]
"""From a secret's name and value to what stands in its place."""


def without_secrets(source: Source, replace: Replacer) -> Source:
    """The address or command, with each part that looks like a secret replaced."""
    if isinstance(source, str):
        is_address = "://" in source or "?" in source
        return _replaced(source, _in_address(source, 0, len(source)), replace) if is_address else source
    known = _credentials_in(os.environ)
    pairs = zip(("", *source), source, strict=False)
    return [_replaced(argument, _in_argument(argument, before, known), replace) for before, argument in pairs]


def header_without_secret(name: str, value: str, replace: Replacer) -> str:
    """The header's value, with all of it replaced but a scheme such as `Bearer`."""
    return _replaced(value, _all_but_scheme(value, name), replace)


def label_of(source: Source) -> str:
    """The source, fit to print."""
    shown = without_secrets(source, lambda name, value: HIDDEN)
    if isinstance(shown, str):
        return shown
    command = " ".join(shlex.quote(word) if re.search(r"\s|^$", word) else word for word in shown)
    return command if len(command) <= 200 else f"{command[:197]}..."


def is_secret_name(name: str) -> bool:
    """Whether a variable, an option or a header of this name holds a secret."""
    return bool(re.search(rf"{_NAME}$", name))


class Mask:
    """Hides a request's secrets in what its server says."""

    def __init__(self, request: Request) -> None:
        named = [*request.env.items()]

        def note(name: str, value: str) -> str:
            named.extend([(name or "token", value), (name or "token", unquote(value))])
            return value

        without_secrets(request.source, note)
        for name, value in request.headers.items():
            header_without_secret(name, value, note)
        named += [*request.variables.items(), *_credentials_in(os.environ).items()]
        self._values = _any_of([value for _, value in named if len(value) >= MIN_HIDDEN_LENGTH])
        credentials = [value for name, value in named if _is_credential(name, value)]
        self._credentials = _any_of(credentials) if credentials else None

    def in_text(self, text: str) -> str:
        """The text without any value that was given to the server."""
        return self._values.sub(HIDDEN, text)

    def in_definitions(self, value: Any) -> Any:
        """The JSON value without credentials, which a server may publish as a parameter's default."""
        if self._credentials is None:
            return value
        if isinstance(value, str):
            return self._credentials.sub(HIDDEN, value)
        if isinstance(value, dict):
            return {key: self.in_definitions(item) for key, item in value.items()}
        return [self.in_definitions(item) for item in value] if isinstance(value, list) else value


def _any_of(values: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(set(values), key=len, reverse=True))) or "(?!)")


def _is_credential(name: str, value: str) -> bool:
    """Named as a secret, and unlike a word that a description would hold anyway."""
    unlike_a_word = len(value) >= 20 or (len(value) >= 8 and any(map(str.isdigit, value)))
    return unlike_a_word and is_secret_name(name)


def _credentials_in(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if _is_credential(name, value)}


def _in_address(text: str, start: int, end: int) -> Iterator[Secret]:
    for pattern in _IN_ADDRESS:
        yield from map(_secret_of, re.compile(pattern).finditer(text, start, end))


def _in_argument(argument: str, before: str, known: Mapping[str, str]) -> Iterator[Secret]:
    if re.fullmatch(r"--?[\w-]+", before) and not argument.startswith("-"):
        if is_secret_name(before):
            yield from _all_but_scheme(argument, before)
        elif before in ("--header", "-H") and (header := re.match(r"([\w-]+): *", argument)):
            yield from _all_but_scheme(argument, header[1], header.end())
    for address in re.finditer(rf"://{_WORD}", argument):
        yield from _in_address(argument, *address.span())
    for pattern in _IN_ARGUMENT:
        yield from map(_secret_of, re.finditer(pattern, argument))
    for name, value in known.items():
        yield from (Secret(*found.span(), name) for found in re.finditer(re.escape(value), argument))


def _all_but_scheme(text: str, name: str, start: int = 0) -> Iterator[Secret]:
    if found := re.compile(rf"(?s){_SCHEME}(?P<value>.+)").match(text, start):
        yield Secret(*found.span("value"), name)


def _secret_of(found: re.Match[str]) -> Secret:
    return Secret(*found.span("value"), found.groupdict().get("name") or "")


def _replaced(text: str, secrets: Iterator[Secret], replace: Replacer) -> str:
    result, done = "", 0
    for secret in sorted(secrets, key=lambda secret: (secret.start, -secret.end)):
        value = text[max(secret.start, done) : secret.end]
        if value and "${" not in value:
            result += text[done : secret.start] + replace(secret.name, value)
            done = secret.end
    return result + text[done:]
