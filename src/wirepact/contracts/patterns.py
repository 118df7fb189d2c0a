"""Rewrites a pydantic pattern (Rust's or Python's syntax) as one that JavaScript reads the same way."""

import re
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""
      \\ (?: [pP]\{[^}]*\} | [pP]\w | [xuU]\{[0-9a-fA-F]+\} | x[0-9a-fA-F]{2} | u[0-9a-fA-F]{4} | U[0-9a-fA-F]{8} | . )
    | \[:\^?[a-z]+:\]
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
_GROUP = re.compile(r"\((?:\?(?:P?<\w+>|(?P<look><?[=!])|(?P<on>[a-zA-Z]*)(?:-(?P<off>[a-zA-Z]+))?(?P<end>[:)])))?")
_QUANTIFIER = re.compile(r"(?:[*+?]|\{\d+\}|\{\d*,\d*\})[?+]?")
_CATEGORY = re.compile(r"[LMNPSZC][a-z]?|Alphabetic|Lowercase|Uppercase|White_Space|Letter|Number|Emoji|ASCII")
_SCRIPT = re.compile(r"(?:sc=|Script=)?(Arabic|Cyrillic|Devanagari|Greek|Han|Hangul|Hebrew|[HK]\w+ana|Latin|Thai)")
_SYNTAX = frozenset("^$\\.*+?()[]{}|")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t", "f": "\f", "v": "\v", "a": "\a"}
_ANCHORS = {r"\A": "^", r"\z": "$", r"\Z": "$"}
_POSIX = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "ascii": r"\x00-\x7f",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\v\f\r",
    "upper": "A-Z",
    "word": "0-9A-Za-z_",
    "xdigit": "0-9A-Fa-f",
}
_FLAG_LETTERS = {re.IGNORECASE: "i", re.DOTALL: "s", re.VERBOSE: "x", re.MULTILINE: "m", re.ASCII: "a"}
_LAST_CASED_LETTER = 0x1E943


class Untranslatable(ValueError):
    """Carries the part of the pattern that JavaScript has nothing for."""


def javascript_pattern(pattern: str | re.Pattern[str], *, python_syntax: bool) -> str:
    """The pattern for a `u`-flag RegExp. `\\d` becomes `[0-9]`, on which every validator agrees."""
    if isinstance(pattern, str):
        return _Translation(pattern, python_syntax, [frozenset()]).run()
    flags = frozenset(letter for flag, letter in _FLAG_LETTERS.items() if pattern.flags & flag)
    return _Translation(pattern.pattern, True, [flags]).run()


@dataclass
class _Translation:
    text: str
    python_syntax: bool
    flags: list[frozenset[str]]
    """Those in force, for each group that is open."""
    position: int = field(default=0, init=False)

    def run(self) -> str:
        parts = []
        while self.position < len(self.text):
            parts.append(self._next())
        return "".join(parts)

    def _take(self, pattern: re.Pattern[str] = _TOKEN) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def _token(self) -> str:
        if match := self._take():
            return match[0]
        raise Untranslatable("an unclosed `[`")

    def _next(self) -> str:
        flags = self.flags[-1]
        if quantifier := self._take(_QUANTIFIER):
            if len(quantifier[0]) > 1 and quantifier[0].endswith("+"):
                raise Untranslatable(f"`{quantifier[0]}`")
            return quantifier[0].replace("{,", "{0,")
        if group := self._take(_GROUP):
            return self._group(group)
        if self.text.startswith("[", self.position):
            self.position += 1
            return self._class()
        token = self._token()
        if "x" in flags and (token.isspace() or token == "#"):
            self._take(re.compile(r"[^\n]*" if token == "#" else ""))
            return ""
        if token == ")":
            self.flags = self.flags[:-1] or self.flags
        if token in "^$" and "m" in flags:
            raise Untranslatable("the multi-line flag")
        if token in "^$|)" or token in _ANCHORS or token in (r"\s", r"\S"):
            return _ANCHORS.get(token, token)
        if token == ".":
            return r"[\s\S]" if "s" in flags else r"[^\n]"
        if token in (r"\D", r"\W"):
            return f"[^{self._set(token.lower())}]"
        if members := self._set(token):
            return members if token[1] in "pP" else f"[{members}]"
        char = _character(token)
        others = self._other_cases(char, char)
        return f"[{char}{others}]" if others else _escaped(char, _SYNTAX)

    def _group(self, group: re.Match[str]) -> str:
        on, off = frozenset(group["on"] or ""), frozenset(group["off"] or "")
        if self.text.startswith("?", self.position) or not on <= set("isxmau") or not off <= set("isxm"):
            raise Untranslatable(f"`{self.text[group.start() : group.end() + 3]}`")
        flags = (self.flags[-1] | on) - off
        if group["end"] == ")":
            self.flags[-1] = flags
            return ""
        self.flags.append(flags)
        return f"(?{group['look'] or group['end']}" if group["look"] or group["end"] else "("

    def _class(self) -> str:
        negation = "^" if self._take(re.compile(r"\^")) else ""
        members: list[str] = []
        while True:
            if not self.python_syntax and self.text.startswith(("&&", "--", "~~"), self.position):
                raise Untranslatable("an operation on character classes")
            token = self._token()
            if token == "]" and members:
                return f"[{negation}{''.join(members)}]"
            if token.startswith("[") and (self.python_syntax is (token != "[")):
                raise Untranslatable(f"`{token}` inside a character class")
            if "x" in self.flags[-1] and token.isspace() and not self.python_syntax:
                continue
            members.append(token if token in (r"\s", r"\S") else self._set(token) or self._range(token, members))

    def _range(self, token: str, earlier: list[str]) -> str:
        first = last = _character(token)
        if self._take(re.compile(r"-(?!\])")):
            last = _character(self._token())
        elif token == "-" and (not earlier or self.text.startswith("]", self.position)):
            return r"\-" if self.flags[-1] & {"i"} else "-"
        ends = [first] if first == last else [first, last]
        return "-".join(_escaped(end, frozenset("\\[]^-&~")) for end in ends) + self._other_cases(first, last)

    def _set(self, token: str) -> str | None:
        """The members of a class that is written as one token."""
        ignores_case = "i" in self.flags[-1]
        if token == r"\d":
            return "0-9"
        if token == r"\w":
            if "a" in self.flags[-1]:
                return _POSIX["word"]
            return r"\p{L}\p{N}_" if self.python_syntax else r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\u200c\u200d"
        if token.startswith("[:") and (name := token[2:-2]) in _POSIX:
            return _POSIX["alpha" if ignores_case and name in ("lower", "upper") else name]
        if token.startswith((r"\p", r"\P")):
            name = token[2:].strip("{}")
            if script := _SCRIPT.fullmatch(name):
                return f"{token[:2]}{{Script={script[1]}}}"
            if _CATEGORY.fullmatch(name) and not (ignores_case and name.startswith(("Lu", "Ll", "Lo", "Up"))):
                return f"{token[:2]}{{{name}}}"
        return None

    def _other_cases(self, first: str, last: str) -> str:
        if "i" not in self.flags[-1]:
            return ""
        span = map(chr, range(ord(first), min(ord(last), _LAST_CASED_LETTER) + 1))
        others = sorted({ord(o) for char in span if len(o := char.swapcase()) == 1 and not first <= o <= last})
        runs: list[list[int]] = []
        for code in others:
            if runs and runs[-1][-1] == code - 1:
                runs[-1][1:] = [code]
            else:
                runs.append([code])
        return "".join("-".join(map(chr, run)) for run in runs)


def _character(token: str) -> str:
    """The one character that a token stands for."""
    if len(token) == 1:
        return token
    if token[0] == "\\" and token[1] in "xuU" and len(token) > 2:
        return chr(int(token[2:].strip("{}"), 16))
    if token[0] == "\\" and len(token) == 2 and (token[1] in _CONTROLS or not token[1].isalnum()):
        return _CONTROLS.get(token[1], token[1])
    raise Untranslatable(f"`{token}`")


def _escaped(char: str, special: frozenset[str]) -> str:
    if char in special:
        # With the `u` flag, only syntax characters may follow a backslash.
        return f"\\{char}" if char in _SYNTAX or char == "-" else f"\\x{ord(char):02x}"
    if char.isprintable() or ord(char) > 0xFFFF:
        return char
    return {"\n": r"\n", "\r": r"\r", "\t": r"\t"}.get(char, f"\\u{ord(char):04x}")
