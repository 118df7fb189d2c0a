"""Apps in the catalog, and what is wrong with a manifest's."""

import re

import pytest

from support import write_files
from wirepact.apps import app_files, app_findings, attach_apps
from wirepact.catalog import Catalog
from wirepact.manifest import parse_manifest

MANIFEST = """\
name = "Café Shop"
contracts = "shop.contracts"

[[apps]]
id = "widgets"
dir = "web"

[[tools]]
name = "shown"
no_arguments = true
ui = "widgets"

[[tools]]
name = "called"
no_arguments = true
visibility = ["app"]

[[tools]]
name = "private"
no_arguments = true
visibility = ["model"]
"""


def manifest(root, old="", new=""):
    write_files(root, {"web/index.html": ""})
    return parse_manifest(MANIFEST.replace(old, new).encode(), root / "wirepact.toml")


def catalog(**changes):
    names = ("shown", "called", "private")
    return Catalog([{"name": name, "inputSchema": {"type": "object"}, **changes.get(name, {})} for name in names])


def address(root, old="", new="", **changes):
    return attach_apps(manifest(root, old, new), catalog(**changes)).extras["apps"]["widgets"]["uri"]


def test_tools_carry_their_app_and_visibility(tmp_path):
    plain = catalog(shown={"_meta": {"com.example/tier": 1, "ui": {"entrypoints": []}}})
    shown, called, _ = attach_apps(manifest(tmp_path), plain).tools
    assert re.fullmatch(r"ui://caf-shop/widgets/[0-9a-f]{16}\.html", uri := shown["_meta"]["ui"]["resourceUri"])
    assert shown["_meta"] == {"com.example/tier": 1, "ui": {"entrypoints": [], "resourceUri": uri}}
    assert called["_meta"] == {"ui": {"visibility": ["app"]}}
    assert plain.tools[0]["_meta"]["ui"] == {"entrypoints": []}


def test_the_policy_is_closed_until_the_manifest_opens_it(tmp_path):
    closed = {"connectDomains": [], "resourceDomains": [], "frameDomains": [], "baseUriDomains": []}
    assert attach_apps(manifest(tmp_path), catalog()).extras["apps"]["widgets"]["ui"] == {"csp": closed}

    keys = 'dir = "web"\ncsp = { connect_domains = ["https://a.example"] }\npermissions = ["clipboard_write"]'
    opened = manifest(tmp_path, 'dir = "web"', keys)
    assert app_findings(opened) == []
    assert attach_apps(opened, catalog()).extras["apps"]["widgets"]["ui"] == {
        "csp": closed | {"connectDomains": ["https://a.example"]},
        "permissions": {"clipboardWrite": {}},
    }


def test_the_address_follows_what_the_app_can_use_and_nothing_else(tmp_path):
    changed = {"outputSchema": {"type": "array"}}
    usual = address(tmp_path)
    assert address(tmp_path, shown=changed) != usual
    assert address(tmp_path, called=changed) != usual
    assert address(tmp_path, "contracts =", 'version = "2"\ncontracts =') != usual
    assert address(tmp_path, private=changed) == usual
    assert address(tmp_path, shown={"description": "Reworded."}) == usual
    assert address(tmp_path / "elsewhere") == usual


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('ui = "widgets"', 'ui = "widget"', [("unknown-app", 11), ("unused-app", 5)]),
        ('dir = "web"', 'dir = "www"', [("app-folder", 6)]),
        ('dir = "web"', 'dir = "../web"', [("app-folder", 6)]),
        ('dir = "web"', 'dir = "web"\n[[apps]]\nid = "b"\ndir = "web/"', [("unused-app", 8), ("app-folder", 9)]),
        ('dir = "web"', 'dir = "web"\ncsp.frame_domains = ["https://a.example; script-src *"]', [("app-csp", 7)]),
        ('dir = "web"', 'dir = "web"\ncsp.connect_domains = ["*", "a.example"]', [("app-csp", 7)] * 2),
        ('[[apps]]\nid = "widgets"\ndir = "web"', "\n\n", [("unknown-app", 11), ("unreachable-tool", 16)]),
    ],
)
def test_findings(tmp_path, old, new, expected):
    write_files(tmp_path, {"web/index.html": ""})
    findings = app_findings(manifest(tmp_path / "project", old, new))
    assert [(finding.rule, finding.line) for finding in findings] == expected


def test_no_layer_is_written_outside_the_project(tmp_path):
    write_files(tmp_path, {"web/index.html": ""})
    root = tmp_path / "project"
    assert list(app_files(manifest(root), catalog(), root / "contracts")) == ["web/wirepact.ts"]
    assert app_files(manifest(root, '"web"', '"../web"'), catalog(), root / "contracts") == {}
