import re
import sys
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from embedui.frame.navigation import PAGES
from embedui.walkthrough.steps import load_steps
from tools.driving import new_page, server, settle

# What the right arrow leads to, at the steps whose notice tells of stepping.
ARROW = {
    2: "failing=new",
    6: "windows=2",
    7: "stage=tfidf",
    8: "stage=2",
    10: "update=116",
    11: "stage=4",
    12: "run=",
    14: "allow=1",
    17: "shuffle=1",
}
NO_MARK_ON_FOLDED_TEXT = """() => [...document.querySelectorAll("div > .wv-term")]
  .every((mark) => mark.offsetTop < mark.parentElement.offsetHeight + 4)"""
LONG_ECHO = """from streamlit.web.cli import main
from embedui.frame.url import address
address.ECHO_SECONDS += 600
main()"""


def arrive(page, number):
    expect(page.locator(".st-key-walkthrough")).to_contain_text(f"{number} of ")
    expect(page.locator("h1")).to_have_text(PAGES[load_steps()[number - 1].page].title)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def test_presenting_the_walkthrough_by_keyboard_alone(visit):
    page = visit("?present=1")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    for key, text in [
        ("PageDown", "1 of "),
        ("PageDown", "2 of "),
        ("a", "has 0 senses"),
        ("PageDown", "3 of "),
        ("PageUp", "2 of "),
    ]:
        page.keyboard.press(key)
        expect(page.locator(".st-key-walkthrough")).to_contain_text(text)
        settle(page)
    assert "failing=nuance" in page.url and "present=1" in page.url
    page.keyboard.press("Shift+Q")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()


def test_the_whole_lecture_by_clicker_without_waiting_for_work(visit):
    page = visit("?present=1")
    for number in range(1, len(load_steps()) + 1):
        page.keyboard.press("PageDown")
        arrive(page, number)
        expect(page.locator(".st-key-page")).not_to_be_empty()
        expect(page.get_by_test_id("stException")).to_have_count(0)
        if number in ARROW:
            expect(page.locator("button:visible", has_text="→")).to_be_enabled()
            page.keyboard.press("ArrowRight")
            expect(page).to_have_url(re.compile(ARROW[number]))
        if number == 3:  # folded prose is one line
            prose = page.locator(".st-key-page p", has_text="has a 1 in the word's own")
            assert prose.evaluate("p => p.offsetHeight / parseFloat(getComputedStyle(p).lineHeight)") < 1.5
            page.get_by_role("textbox").click()  # a clicker must work from inside a box too
    page.keyboard.press("PageUp")
    arrive(page, len(load_steps()) - 1)


def test_quick_presses_are_all_answered_in_their_order(visit):
    page = visit("files?present=1&stop=4")
    for key in ["PageDown"] * 3 + ["PageUp"] + ["ArrowRight"] * 4 + ["ArrowLeft"]:
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("windows=4"))
    for key in ["PageDown"] * 2 + ["ArrowRight"] * 21:  # through two updates of nine stages
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("(?=.*stop=8)(?=.*update=2)(?=.*stage=4)"))


@pytest.mark.parametrize(
    ("lecture", "number"), [(1, 7), (1, 8), (1, 10), (1, 12), (1, 16), (1, 17), (2, 1), (2, 2), (2, 14)]
)
def test_what_a_step_says_to_watch_is_on_a_projectors_screen(visit, lecture, number):
    step = load_steps(lecture)[number - 1]
    place = {"lecture": lecture, "stop": number, "present": 1}
    page = visit(f"{step.page}?{urlencode(step.state | place)}", 1280, 720)
    if "→" in step.notice:
        opened = page.url
        page.keyboard.press("ArrowRight")
        expect(page).not_to_have_url(opened)
        settle(page)
    expect(page.locator(f".st-key-{step.watch}")).to_be_in_viewport(ratio=0.98)
    expect(page.locator(".st-key-walkthrough")).to_be_in_viewport(ratio=0.99)
    page.wait_for_function(NO_MARK_ON_FOLDED_TEXT)


def test_changing_step_while_work_runs_over_a_slow_link(visit):
    """The old page's progress timer ticks on until the browser hears of the new page."""
    page, held, link = visit("files"), [], {"is_slow": False}

    def connect(browser):
        browser.connect_to_server().on_message(
            lambda message: held.append((browser, message)) if link["is_slow"] else browser.send(message)
        )

    page.route_web_socket("**/_stcore/stream", connect)
    page.goto(page.url.replace("files", "?present=1&stop=2&vectors=glosses:skipgram:epochs=300"))
    expect(page.get_by_test_id("stProgress")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    link["is_slow"] = True
    page.keyboard.press("PageDown")
    page.wait_for_timeout(2000)
    while held:
        browser, message = held.pop(0)
        browser.send(message)
    link["is_slow"] = False
    arrive(page, 3)
    settle(page)
    expect(page.locator(".wv-heat")).to_have_count(2)


def test_back_undoes_a_click_at_once(browser, private_cache):
    """Its server takes any earlier address for a recent one, so that a slow machine tests the same case."""
    with server([sys.executable, "-c", LONG_ECHO, "run", "app.py"]) as (address, _):
        page = new_page(browser)
        page.goto(f"{address}/?vectors=animals:svd&word=owl")
        word = page.get_by_role("textbox", name="Word")
        page.get_by_role("row", name="hawk").click()
        expect(page).to_have_url(re.compile("word=hawk"))
        expect(word).to_have_value("hawk")
        page.go_back()
        expect(word).to_have_value("owl")
        page.go_forward()
        expect(word).to_have_value("hawk")
        page.context.close()
