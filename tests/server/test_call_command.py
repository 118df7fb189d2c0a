import json

import pytest
from click.testing import CliRunner

from wirepact.cli import main


@pytest.fixture
def call(depot):
    return lambda *arguments, **options: CliRunner().invoke(main, ["call", "--dir", str(depot), *arguments], **options)


@pytest.mark.parametrize(
    ("tool", "case", "value"),
    [
        ("tags", "text", ["a"]),
        ("maybe", "none", None),
        ("parcel", "plain", {"ref": 'é "q" \\ \n \u2028 \x85 \U0001f600', "weight": 2}),
    ],
)
def test_prints_the_value_as_json(call, tool, case, value):
    done = call(tool, json.dumps({"case": case}))
    assert (done.exit_code, json.loads(done.stdout)) == (0, value)
    assert "\x85" not in done.stdout


def test_arguments_may_be_left_out_or_piped(call):
    assert call("ping").stdout == '"pong"\n'
    assert call("even", "-", input='{"number": 4}'.encode("utf-16")).stdout == "4\n"


def test_raw_prints_every_block(call):
    assert "--raw" in call("loose", '{"case": "image"}').stderr
    assert json.loads(call("loose", '{"case": "image"}', "--raw").stdout)["content"][0]["mimeType"] == "image/png"


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["even", '{"numbr": 2}'], 1, 'did you mean "number"'),
        (["evn"], 2, "Did you mean 'even'?"),
        (["even", "{number: 2}"], 2, "Not valid JSON"),
        (["even", "[2]"], 2, "not a JSON object"),
        (["confirm", '{"ref": "a"}'], 2, "refused the call"),
    ],
)
def test_a_failure_goes_to_stderr(call, arguments, code, message):
    done = call(*arguments)
    assert (done.exit_code, done.stdout) == (code, "")
    assert message in done.stderr


def test_an_exceptions_message_is_shown_to_the_caller(call, caplog):
    assert call("parcel", '{"case": "crash"}').exit_code == 1
    assert "KeyError: 'S3CRET'" in caplog.text
