import os

import pytest
from playwright.sync_api import expect

from tools import driving

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def browser():
    if driving.CHROMIUM is None:
        reason = "Chromium is not on the PATH; install it to run the browser tests"
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(reason)
    with driving.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def app(browser, private_cache):
    """The server's address and process."""
    with driving.server() as running:
        yield running


@pytest.fixture
def visit(browser, app):
    """Opens a path in a new browser profile. A script error, or a request to another host, fails the test."""
    pages, problems = [], []

    def visit(path, *size):
        page = driving.new_page(browser, *size)
        pages.append(page)
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request",
            lambda request: (
                request.url.startswith((app[0], "data:", "blob:", "file:")) or problems.append(request.url)
            ),
        )
        page.goto(path if "://" in path else f"{app[0]}/{path}")
        if not path.startswith("file:"):
            driving.settle(page)
        return page

    yield visit
    for page in pages:
        problems += page.locator("[data-testid=stException], .katex-error").all_inner_texts()
        page.context.close()
    assert not problems
