"""A published pattern means in JavaScript what the contract's means in pydantic."""

import json
import re
import subprocess

import jsonschema_rs
import pytest
from pydantic_core import SchemaValidator, core_schema

from wirepact.contracts.patterns import Untranslatable, javascript_pattern

PATTERNS = [
    r"^\w+$", r"^\W$", r"^[\w.-]+$", r"^[^\w]$", r"^\d{2,}$", r"^\D$", r"^(?P<n>a)+$", r"(?i)^ab[c-e]$", r"^(?i:a)b$",
    r"\Aa\z", r"^[[:alpha:]_]+$", r"^.$", r"(?s)^.$", r"^a\-\_?\:?\ ?$", r"^\x{e9}$", r"^\pL\p{Greek}?$", r"^[]a]$",
    r"^a]}?$", "(?x) ^ a b # c\n $", r"^[a\-z]$", r"^[-a]$", r"^[\^\[\\]$", r"^\s\S$", r"^a{1,2}?b|c$", r"(?i)^[^a-c]$",
    r"^[\U0001F600-\U0001F64F]$", r"^a/b\.$", r"^[a&]$", r"^$",
]  # fmt: skip
PYTHON_PATTERNS = [r"^(?!a)\w$", r"^a{,2}\Z", r"(?a)^\w$", r"^[[a]$", r"^a{x$"]
TEXTS = [
    "", "a", "A", "b", "é", "ab", "Ab", "aB", "ABD", "aa", "a-", "a_b", "-", "\n", "\r", "]", "a]", "12", "😀", "aβ",
    " a", "c", "z", "[", "\\", "^", "a/b.", "&", "a{x", "a.b-c",
]  # fmt: skip


@pytest.mark.filterwarnings("ignore:Possible nested set")
def test_javascript_and_the_server_agree_with_pydantic():
    cases = [(p, "rust-regex") for p in PATTERNS] + [(p, "python-re") for p in PYTHON_PATTERNS]
    published = [javascript_pattern(pattern, python_syntax=engine == "python-re") for pattern, engine in cases]
    script = """const [patterns, texts] = JSON.parse(require("fs").readFileSync(0));
        console.log(JSON.stringify(patterns.map((p) => texts.filter((t) => new RegExp(p, "u").test(t)))));"""
    ran = subprocess.run(["node", "-e", script], input=json.dumps([published, TEXTS]).encode(), capture_output=True)
    assert not ran.stderr
    for (pattern, engine), translated, in_node in zip(cases, published, json.loads(ran.stdout), strict=True):
        pydantic = SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine=engine))
        meant = [text for text in TEXTS if pydantic.isinstance_python(text)]
        in_server = [text for text in TEXTS if jsonschema_rs.is_valid({"pattern": translated}, text)]
        assert meant, pattern
        assert (pattern, in_node, in_server) == (pattern, meant, meant)


def test_a_portable_pattern_is_left_as_it_is():
    assert javascript_pattern(r"^[a-z0-9_.-]+(/[A-Z]{2})?$", python_syntax=False) == r"^[a-z0-9_.-]+(/[A-Z]{2})?$"


def test_a_compiled_pattern_keeps_its_flags():
    assert javascript_pattern(re.compile("^a$", re.IGNORECASE), python_syntax=False) == "^[aA]$"


@pytest.mark.parametrize("pattern", [r"\ba", "(?m)^a", "[a&&b]", r"[\W]", "(?P<n>a)(?P=n)", "a++", "(?>a)", r"(a)\1"])
def test_what_javascript_lacks_is_refused(pattern):
    with pytest.raises(Untranslatable):
        javascript_pattern(pattern, python_syntax=False)


def test_the_refusal_names_the_field(build):
    [refusal] = build.refusals(r"str = Field(pattern=r'\ba')", how=build.field)
    assert refusal.message == r"M.x: Its pattern has `\b`, which JavaScript cannot read the same way."


def test_an_output_keeps_a_pattern_that_python_clients_could_not_compile_to_itself(build):
    tool = build.field(r"str = Field(pattern=r'^\w+$')")
    assert tool.output["properties"]["x"] == {"type": "string", "description": r"Matches ^\w+$"}
    assert tool.encode(tool.codec.decode({"x": "é"})) == {"x": "é"}
    assert tool.breach("M.model_construct(x='€')") == "x: does not match its pattern"
