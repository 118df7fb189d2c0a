from urllib.parse import urlsplit

import pytest

from support.dev import PATIENCE_SECONDS


@pytest.fixture
def page(browser, dev):
    """The page of the module's `dev`. It must raise nothing, break no policy and ask no other address for anything."""
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    requests, faults = [], []
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.on("request", lambda request: requests.append(request.url))
        context.expose_function("reportFault", faults.append)
        context.add_init_script("""if (window === top) {
            addEventListener("securitypolicyviolation", (event) => reportFault(event.blockedURI));
            addEventListener("error", (event) => reportFault(event.message));
            addEventListener("unhandledrejection", (event) => reportFault(String(event.reason)));
        }""")
        page = context.new_page()
        page.goto(dev.address)
        expect(page.get_by_role("status")).to_have_text("Up to date")
        yield page
    assert faults == []
    assert {urlsplit(url).netloc for url in requests if not url.startswith("data:")} == {urlsplit(dev.origin).netloc}
