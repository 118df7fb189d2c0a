import base64

import pytest

from wirepact.errors import WirepactError
from wirepact.preview.frames import frame_of


def resource(**contents):
    return {"contents": [{"mimeType": "text/html;profile=mcp-app", **contents}]}


def directives(ui):
    policy = frame_of(resource(text="", _meta={"ui": ui})).policy
    return dict(directive.split(" ", 1) for directive in policy.split("; "))


@pytest.mark.parametrize("ui", [{}, None, {"csp": []}, {"csp": {"connectDomains": "https://a.example"}}])
def test_the_policy_is_closed_unless_the_app_declares_more(ui):
    policy = directives(ui)
    assert {policy[name] for name in ("default-src", "connect-src", "frame-src", "base-uri")} == {"'none'"}
    assert (policy["script-src"], policy["img-src"]) == ("'unsafe-inline'", "data:")
    assert "allow-same-origin" not in policy["sandbox"]


def test_each_declared_origin_opens_its_own_directives():
    policy = directives({"csp": {"connectDomains": ["wss://a.example:8"], "resourceDomains": ["https://*.b.example"]}})
    assert policy["connect-src"] == "wss://a.example:8"
    assert policy["script-src"] == "'unsafe-inline' https://*.b.example"
    assert policy["font-src"] == "https://*.b.example"
    assert policy["frame-src"] == "'none'"


@pytest.mark.parametrize("text", ["a.example; sandbox allow-same-origin", "'unsafe-eval'", "a\r\nb: c", "a, b", "é", 7])
def test_what_is_not_an_origin_stays_out_of_the_header(text):
    assert directives({"csp": {"connectDomains": [text], "resourceDomains": [text]}}) == directives({})


@pytest.mark.parametrize("start", ["<!doctype html>", "<!-- a -->\n<!DOCTYPE html>", ""])
def test_the_reporter_leaves_the_doctype_first(start):
    html = frame_of(resource(blob=base64.b64encode(f"{start}<p>é".encode()).decode())).html
    assert html.startswith(f"{start}<script>")
    assert html.endswith("</script><p>é")


def test_the_listings_policy_holds_unless_the_resource_has_its_own():
    listed = {"ui": {"csp": {"connectDomains": ["https://a.example"]}}}
    assert "connect-src https://a.example;" in frame_of(resource(text=""), listed).policy
    assert "connect-src 'none';" in frame_of(resource(text="", _meta={"ui": {}}), listed).policy


def test_html_that_no_host_would_show_is_an_error():
    with pytest.raises(WirepactError, match="has the type 'text/html'"):
        frame_of(resource(text="", mimeType="text/html"))


@pytest.mark.parametrize("contents", [[], [{"blob": "/w=="}]])
def test_a_resource_without_html_is_an_error(contents):
    with pytest.raises(WirepactError, match="holds no HTML"):
        frame_of({"contents": contents})
