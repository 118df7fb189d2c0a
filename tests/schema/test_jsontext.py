import pytest

from wirepact.errors import WirepactError
from wirepact.jsontext import dump_json, parse_json


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_any_unicode_encoding_reads_alike(encoding):
    assert parse_json('{\r\n"é": [1.5]}\r\n'.encode(encoding), "a.json") == {"é": [1.5]}


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (b" \n", None, "empty"),
        (b'{\n"a": 1\n"b": 2}', 3, "Not valid JSON"),
        (b'{\n"a": [1,', 2, "ends too soon"),
        ('{"a":\n\xa01}'.encode(), 2, "U+00A0 (no-break space)"),
        (b'event: message\ndata: {"result": {}}\n', 1, "follows `data:`"),
        (b'{"id": 1}\n{"id": 2}\n', 2, "a second reply"),
        (b"```json\n[]\n```", 1, "no other text"),
        (b'["NaN",\nNaN]', 2, "NaN is not a number"),
        ("[\n\n-Infinity]".encode("utf-16"), 3, "-Infinity is not a number"),
        (b"[\n1e400]", 2, "1e400 is not a number"),
        (b"[\n" + b"9" * 5000 + b"]", 2, "too many digits"),
        ('[\n"é"]'.encode("cp1252"), 2, "not UTF-8"),
        (b"{\n<<<<<<< HEAD\n=======\n>>>>>>> other\n}", 2, "merge conflict"),
        (b'["[[[",\n' + b"[" * 256 + b"]" * 257, 2, "257 levels"),
        (b"[" * 50_000 + b"]" * 50_000, 1, "50,000 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause_and_the_line(content, line, cause):
    with pytest.raises(WirepactError) as raised:
        parse_json(content, "a.json")
    [finding] = raised.value.findings
    assert (finding.file, finding.line) == ("a.json", line)
    assert cause in str(finding)


def test_the_deepest_document_is_read_and_written():
    value = parse_json(b"[" * 256 + b"]" * 256, "a.json")
    assert parse_json(dump_json(value), "a.json") == value


def test_the_written_form_is_fixed():
    written = dump_json({"b": [1.0, 1e16, 1e-7, 10**20], "a": {}, "é": "NaN\r\n"})
    assert written.decode() == (
        '{\n  "b": [\n    1.0,\n    1e+16,\n    1e-7,\n    100000000000000000000\n  ],\n'
        '  "a": {},\n  "é": "NaN\\r\\n"\n}\n'
    )


def test_a_lone_surrogate_survives_and_nan_is_never_written():
    assert parse_json(dump_json(["é\ud800"]), "a.json") == ["é\ud800"]
    with pytest.raises(ValueError, match="JSON compliant"):
        dump_json([float("nan")])
