"""The App that `new` writes: served, shown in Chromium, and held to its contracts."""

import json
import re
import shutil

import pytest
from mcp import MCPError
from playwright.sync_api import expect

from support import ASCII_LOCALE, wirepact
from support.app_host import AppHost, project_client
from support.projects import edit, gate, new_project, snapshot
from wirepact.apps.bundles import read_bundle
from wirepact.apps.bundling import bundle_app
from wirepact.apps.typecheck import check_types
from wirepact.errors import WirepactError
from wirepact.manifest import load_manifest

CONTRACTS = "src/store/contracts"
MARKUP = "<img src=x onerror=\"document.body.textContent='ran'\"><b>Q1</b>"


def bundle(root):
    manifest = load_manifest(root)
    return bundle_app(manifest, manifest.apps[0], root / CONTRACTS)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = new_project(tmp_path_factory.mktemp("my café") / "store", "app")
    bundle(root)
    return root


@pytest.fixture
def project(built, tmp_path):
    return shutil.copytree(built, tmp_path / "store", symlinks=True)


@pytest.fixture(scope="module")
def client(built):
    with project_client(built) as client:
        yield client


@pytest.fixture(scope="module")
def tools(client):
    return {tool["name"]: tool for tool in client.list_tools()["tools"]}


@pytest.fixture(scope="module")
def address(tools):
    return tools["show_chart"]["_meta"]["ui"]["resourceUri"]


@pytest.fixture
def host(browser, client):
    host = AppHost(browser, client.call_tool)
    yield host
    assert host.errors == []
    host.page.close()


@pytest.fixture
def show(host, client, tools, address):
    def show(tool, arguments, **context):
        app = host.open(client.read_resource(address)["contents"][0]["text"], tools[tool], **context)
        app.send("sendToolResult", result := client.call_tool(tool, arguments))
        return app, result.get("structuredContent")

    return show


def dollars(money):
    return f"${money['cents'] // 100:,}"


def test_the_bundle_is_served_with_a_closed_policy(client, address):
    [page] = client.read_resource(address)["contents"]
    assert page["mimeType"] == "text/html;profile=mcp-app"
    assert not any(page["_meta"]["ui"]["csp"].values())
    assert [resource["uri"] for resource in client.list_resources()["resources"]] == [address]


def test_an_older_address_still_answers(client, address):
    older = re.sub(r"\w+\.html$", "0123456789abcdef.html", address)
    assert client.read_resource(older)["contents"] == [client.read_resource(address)["contents"][0] | {"uri": older}]
    with pytest.raises(MCPError):
        client.read_resource(older.replace("widgets", "gadgets"))


def test_the_metric_card_is_drawn(show):
    app, card = show("show_metric", {})
    expect(app.frame.locator(".figure")).to_contain_text(dollars(card["current"]["revenue"]))
    expect(app.frame.locator("dd").first).to_contain_text(f"{card['current']['orders']:,}")


def test_the_table_is_drawn(show):
    app, table = show("show_table", {})
    expect(app.frame.locator("td:nth-child(1)")).to_have_text([row["product"] for row in table["rows"]])
    revenues = [dollars(row["totals"]["revenue"]) for row in table["rows"]]
    expect(app.frame.locator("td:nth-child(3)")).to_have_text(revenues)


def test_the_chart_is_drawn_and_calls_its_tool_back(show, host):
    app, _ = show("show_chart", {"title": "Sales"})
    expect(app.frame.locator(".bar")).to_have_count(30)
    app.frame.get_by_role("button", name="7 days").click()
    expect(app.frame.locator(".bar")).to_have_count(7)
    expect(app.frame.get_by_role("button", pressed=True)).to_have_text("7 days")
    assert host.calls == [("show_chart", {"period": "week", "title": "Sales"})]


def test_markup_in_a_value_is_text(show):
    app, _ = show("show_metric", {"title": MARKUP})
    expect(app.frame.locator("h1")).to_have_text(MARKUP)
    expect(app.frame.locator("img, b")).to_have_count(0)


def test_an_error_is_shown(show):
    app, _ = show("show_metric", {"period": "decade"})
    expect(app.frame.locator(".error")).to_contain_text("period")


def test_the_app_follows_the_hosts_theme(show):
    app, _ = show("show_metric", {}, theme="dark")
    main = app.frame.locator("main")
    expect(main).to_have_css("background-color", "rgb(27, 28, 31)")
    app.send("setHostContext", {"theme": "light"})
    expect(main).to_have_css("background-color", "rgb(255, 255, 255)")
    app.send("setHostContext", {"styles": {"variables": {"--color-background-primary": "rgb(1, 2, 3)"}}})
    expect(main).to_have_css("background-color", "rgb(1, 2, 3)")


def line_at(root, finding):
    return (root / finding["file"]).read_text(encoding="utf-8").splitlines()[finding["line"] - 1]


NEW_KIND = """\
class Gauge(BaseModel):
    kind: Literal["gauge"] = "gauge"
    title: str
    period: Period


Widget = Gauge | MetricCard"""


@pytest.mark.parametrize(
    ("old", "new", "apps_line"),
    [
        ("currency: str", "currency_code: str", "amount.currency"),
        ("cents: int", "cents: str", "amount.cents / 100"),
        ("currency: str", 'currency: OmitEmpty[str] = ""', "amount.currency"),
        ("Widget = MetricCard", NEW_KIND, "unreachable(widget)"),
    ],
    ids=["renamed", "retyped", "optional", "new-kind"],
)
def test_a_changed_contract_fails_at_the_apps_line(project, old, new, apps_line):
    edit(project / CONTRACTS / "__init__.py", old, new)
    # `test` comes before any `generate`, and so meets a stale contracts.ts.
    for verb in (["test", "--skip-pytest"], ["build"]):
        before = snapshot(project / "web" / "src"), sorted(project.glob("web/*"))
        code, findings = gate(project, *verb)
        assert code == 1
        assert any(apps_line in line_at(project, found) for found in findings if found["rule"] == "app-type")
        assert (snapshot(project / "web" / "src"), sorted(project.glob("web/*"))) == before
    assert not list(project.glob("dist/*"))
    assert not list((project / CONTRACTS).glob("*fresh*"))


def test_a_type_check_that_never_meets_the_contracts_is_a_finding(project):
    edit(project / "web/tsconfig.json", '"include": ["src"]', '"include": ["src/dom.ts"]')
    manifest = load_manifest(project)
    assert [found.rule for found in check_types(manifest, manifest.apps[0], project / CONTRACTS)] == ["app-untyped"]


def test_a_stale_bundle_is_refused(project, address):
    folder = project / CONTRACTS
    (project / "web/package-lock.json").write_text("{}")
    assert read_bundle(folder, "widgets", address).endswith("</html>")
    with pytest.raises(WirepactError, match="bundled for other contracts"):
        read_bundle(folder, "widgets", address.replace(".html", "0.html"))
    edit(project / "web/src/main.ts", "7 days", "A week")
    with pytest.raises(WirepactError, match="edited since it was bundled"):
        read_bundle(folder, "widgets", address)


def test_a_server_with_no_bundle_says_what_to_run(built, client, address):
    path = built / CONTRACTS / "widgets.app.html"
    aside = path.rename(path.with_suffix(".aside"))
    try:
        with pytest.raises(MCPError, match=r"has not been bundled.*`wirepact build`"):
            client.read_resource(address)
    finally:
        aside.rename(path)


def test_a_failed_bundling_names_the_line_and_keeps_the_last_bundle(project):
    before = snapshot(project / CONTRACTS)
    edit(project / "web/src/chart.ts", "const STEPS = 4;", "const STEPS = ;")
    with pytest.raises(WirepactError) as caught:
        bundle(project)
    assert caught.value.findings[0].place.endswith("web/src/chart.ts:5")
    assert snapshot(project / CONTRACTS) == before


def test_a_bundle_of_several_files_is_refused(project):
    (project / "web/vite.config.ts").unlink()
    with pytest.raises(WirepactError, match=r"also needs assets/.*singlefile"):
        bundle(project)


def test_a_missing_node_is_one_line(project):
    done = wirepact("build", cwd=project, env={"PATH": ""})
    assert done.returncode == 2
    assert done.stderr.splitlines()[-2:] == [
        "error: An App needs `node`, which is not on PATH.",
        "  fix: Install Node 20.19 or later.",
    ]


def test_paths_with_accents_in_an_ascii_locale(project):
    project = project.rename(project.with_name("café"))
    (project / "web/src/é.ts").write_text("export const count: number = 'one';\n")
    done = wirepact("build", cwd=project, env=ASCII_LOCALE)
    assert done.returncode == 1, done.stderr
    assert "violation [app-type] Type 'string' is not assignable" in done.stdout

    done = wirepact("dev", "--no-open", cwd=project, env=ASCII_LOCALE, timeout=60)
    assert done.returncode == 2, done.stderr
    assert "fix: Set PYTHONUTF8=1" in done.stderr


def test_the_app_names_the_peers_of_its_packages_since_yarn_installs_none(built):
    ours = json.loads((built / "web/package.json").read_bytes())
    named = ours["dependencies"] | ours["devDependencies"]
    needed = set()
    for name in named:
        package = json.loads((built / "web/node_modules" / name / "package.json").read_bytes())
        needed |= package.get("peerDependencies", {}).keys() - package.get("peerDependenciesMeta", {}).keys()
    assert "zod" in needed
    assert needed <= named.keys()
