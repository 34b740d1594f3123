"""Every page in each language: its text at phone and laptop width, axe-core's rules, and the Tab key."""

from pathlib import Path

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from embedui.frame import language
from embedui.frame.navigation import NAMES
from tools.driving import new_page, settle

PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1366, "height": 768}
LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text("utf-8")
# By rule, the parts of Streamlit's own markup that break it and that no option or style reaches.
EXEMPT = {
    "presentation-role-conflict": "[data-testid=stFileUploaderDropzone]",  # it has a label and no role
}
AXE = """async (exempt) => (await axe.run(document, { resultTypes: ["violations"] })).violations
  .flatMap(({ id, nodes }) => nodes
    .filter(({ target }) => !(exempt[id] && document.querySelector(target[0]).matches(exempt[id])))
    .map(({ html, any }) => `${id}: ${html.slice(0, 200)} ${any[0]?.message ?? ""}`))"""
# Rounding can add a pixel to a table's width.
SCROLLED = "(boxes) => boxes.map((box) => box.scrollWidth > box.clientWidth + 1)"
LONG_WORDS = "electroencephalogram,telecommunications,characteristically,internationally,ship,boat,tea"
START_TABBING = """() => {
  window.reached = new Set();
  document.body.addEventListener("focusin", (window.note ??= ({ target }) => reached.add(target)));
  window.end = document.body.appendChild(document.createElement("button"));
  end.onkeydown = () => false;
  document.querySelector("[data-testid=stSidebar] a").focus();
}"""
UNREACHED = """() => {
  end.remove();
  return [...document.querySelectorAll(".wv-term, .wv-figure [tabindex='0'], .wv-save")]
    .filter((part) => part.checkVisibility({ visibilityProperty: true }) && !reached.has(part))
    .map((part) => `Tab never reaches ${part.outerHTML.slice(0, 100)}`);
}"""


@pytest.fixture(scope="module", params=language.NAMES)
def page(request, browser, app):
    """One tab for each language, which goes from page to page by the sidebar."""
    page, errors = new_page(browser), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(f"{app[0]}/?lang={request.param}")
    settle(page)
    page.evaluate(AXE_SCRIPT)
    yield page
    page.context.close()
    assert not errors


def layout_faults(page):
    """Charts take a moment to follow a change of width, so a fault must last."""
    for _ in range(5):
        page.wait_for_timeout(300)
        if not (faults := page.evaluate(LAYOUT_FAULTS)):
            break
    return [f"at {page.viewport_size['width']} px, {fault}" for fault in faults]


def tab_faults(page):
    page.evaluate(START_TABBING)
    before, reached, is_done = -1, 0, False
    while reached > before and not is_done:
        for _ in range(15):
            page.keyboard.press("Tab")
        before, (reached, is_done) = reached, page.evaluate("[reached.size, reached.has(end)]")
    trap = [] if is_done else [f"Tab is trapped at {page.evaluate('document.activeElement.outerHTML')[:100]}"]
    return trap + page.evaluate(UNREACHED)


@pytest.mark.parametrize("name", NAMES)
def test_a_page_can_be_read_and_reached(page, name):
    sidebar, expand = page.get_by_test_id("stSidebar"), page.get_by_test_id("stExpandSidebarButton")
    page.set_viewport_size(PHONE)
    expand.click()
    link = sidebar.get_by_role("link").nth(NAMES.index(name))
    link.click()
    expect(sidebar).to_have_attribute("data-collapsed", "true")
    page.wait_for_url(lambda url: url.split("?")[0].rsplit("/", 1)[1] == ("" if name == "home" else name))
    settle(page)
    faults = layout_faults(page)

    page.set_viewport_size(LAPTOP)
    expand.click()
    faults += layout_faults(page)
    faults += page.evaluate(AXE, EXEMPT)
    faults += tab_faults(page)
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("link", "figures"),
    [
        ("compare?corpus=animals&models=animals:onehot|animals:count|animals:ppmi|animals:svd", "cosines-"),
        (f"map?method=pca&scope=list&list={LONG_WORDS}&word=ship", "neighbours"),
        ("wordnet?word=car", "sense-table-"),
    ],
    ids=["four heatmaps", "cosines beside a long word", "definitions"],
)
def test_a_crowded_table_is_whole_without_scrolling_sideways(visit, link, figures):
    page = visit(link)
    tables = page.locator(f"[class*=st-key-{figures}] .wv-scroll")
    for size in (LAPTOP, PHONE):
        if size is PHONE:
            page.get_by_test_id("stSidebarCollapseButton").locator("button").dispatch_event("click")
        page.set_viewport_size(size)
        assert not layout_faults(page)
        assert set(tables.evaluate_all(SCROLLED)) == {False}, size
