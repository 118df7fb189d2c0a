"""One run of `dev` in a project from the App template."""

import signal

import pytest
from playwright.sync_api import expect

from support.dev import Dev
from support.projects import new_project

MAIN, CONTRACTS = "web/src/main.ts", "src/till/contracts/__init__.py"


@pytest.fixture(scope="module")
def dev(tmp_path_factory):
    root = new_project(tmp_path_factory.mktemp("app") / "till", "app")
    with Dev(root) as dev:
        assert dev.state["errors"] == {}, dev.terminal
        yield dev
        assert dev.stop(signal.SIGTERM) == []
    assert "Traceback" not in dev.terminal, dev.terminal


def test_the_app_draws_a_call_calls_back_and_follows_the_host(page):
    app = page.frame_locator("iframe")
    page.get_by_label("title").fill("<b>Takings</b>")
    page.get_by_role("button", name="Call").click()
    expect(app.get_by_role("heading")).to_have_text("<b>Takings</b>")

    app.get_by_role("button", name="7 days").click()
    expect(app.get_by_role("button", name="7 days")).to_have_attribute("aria-pressed", "true")
    for method in ("ui/initialize", "ui/notifications/tool-result", "tools/call"):
        expect(page.locator(".messages")).to_contain_text(method)
    expect(page.locator(".messages")).not_to_contain_text("problem")

    page.get_by_text("dark", exact=True).click()
    expect(app.locator("html")).to_have_attribute("data-theme", "dark")
    page.get_by_text("narrow", exact=True).click()
    expect(page.locator("iframe")).to_have_css("width", "360px")


def test_the_app_is_rebuilt_alone_and_the_last_good_one_stays(page, dev):
    app = page.frame_locator("iframe")
    page.get_by_role("button", name="Call").click()
    page.get_by_label("Fixture name").fill("drawn")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="drawn").click()
    expect(page.locator(".summary")).to_contain_text("The handler was not called")
    expect(app.get_by_role("button", name="7 days")).to_be_visible()

    before = dev.state
    after = dev.save(MAIN, '"7 days"', '"One week"')
    expect(app.get_by_role("button", name="One week")).to_be_visible()
    assert (after["server"], after["generation"]) == (before["server"], before["generation"])

    dev.save(MAIN, '"One week"', '"One week')
    expect(page.get_by_role("alert")).to_contain_text(f"{MAIN}:")
    assert "last good server" not in page.get_by_role("alert").inner_text() + dev.terminal
    page.get_by_role("button", name="Call").click()
    expect(page.locator(".summary")).to_contain_text("Success")
    app.get_by_role("button", name="One week").click()
    expect(app.get_by_role("button", name="One week")).to_have_attribute("aria-pressed", "true")

    dev.save(MAIN, '"One week', '"7 days"')
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(app.get_by_role("button", name="7 days")).to_be_visible()


def test_a_contract_that_the_app_no_longer_fits_fails_at_the_apps_line(page, dev):
    saves = dev.terminal.count("Changed: ")
    dev.save(CONTRACTS, "    previous: Totals", "    previous: Totals | None")
    expect(page.get_by_role("alert")).to_contain_text("web/src/metric.ts:")
    expect(page.get_by_role("alert")).to_contain_text("possibly 'null'")
    # All that it wrote meanwhile, in the App's folder too, set off nothing.
    assert dev.terminal.count("Changed: ") == saves + 1


def test_an_app_that_is_renamed_during_its_build_leaves_no_error_behind(dev):
    start = len(dev.terminal)
    dev.edit(MAIN, '"7 days"', "7")
    dev.until_printed("Bundling the App widgets", start)
    assert list(dev.save("wirepact.toml", '"widgets"', '"board"')["errors"]) == ["Building the App board"]
