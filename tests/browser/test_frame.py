"""What every page has: the glossary, the browser's history and the sidebar."""

import re

from playwright.sync_api import expect

from embedui.frame.navigation import NAMES
from tools.driving import settle

MOST_LINKS = 20


def test_a_term_shows_its_definition_and_the_glossary_lists_them_all(visit):
    page = visit("?vectors=animals:svd&word=owl")
    term, tip = page.get_by_label("Definition of cosine similarity"), page.locator(".wv-definition")
    expect(term).to_have_count(1)
    term.hover()
    expect(tip).to_contain_text("cos(u, v) = u · v / (‖u‖ ‖v‖)")
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()
    term.focus()
    expect(tip).to_contain_text("angle between two vectors")
    page.keyboard.press("Enter")
    expect(page.locator(".wv-glossary dt")).to_have_text(["cosine similarity"])
    page.keyboard.press("Escape")

    page.get_by_role("textbox", name="Word").fill("sigmoid")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stMain")).to_contain_text("sigmoid")
    settle(page)
    page.evaluate("glossary.mark()")
    assert not page.get_by_label("Definition of sigmoid").count(), "the visitor's own word was marked"

    page.get_by_role("radio", name="中文").click()
    page.get_by_role("button", name="术语表").click()
    page.get_by_role("searchbox").fill("SVD")
    expect(page.locator(".wv-glossary dt")).to_have_text(["奇异值分解（SVD） · singular value decomposition"])


def test_back_takes_one_press_after_typing_a_change_of_page_or_a_first_visit(visit):
    page = visit("?vectors=animals%3Asvd&word=owl")
    start, word = page.url, page.get_by_role("textbox", name="Word")
    word.select_text()
    for typed in ("c", "ca", "cat"):
        page.keyboard.type(typed[-1])
        expect(page).to_have_url(re.compile(f"word={typed}$"))
    page.go_back()
    expect(word).to_have_value("owl")

    page.get_by_role("radio", name="中文").click()
    expect(page).to_have_url(f"{start}&lang=zh")
    settle(page)
    page.locator("[data-testid=stSidebar] a[href*=counts]").click()
    expect(page).to_have_url(re.compile("counts.*examples=zh"))
    page.go_back()
    expect(page).to_have_url(f"{start}&lang=zh")

    page.goto(start.split("?")[0] + "counts?lang=zh")
    expect(page).to_have_url(re.compile("examples=zh"))
    settle(page)
    page.evaluate("history.back()")
    expect(page).to_have_url(f"{start}&lang=zh")


def test_the_sidebar_has_room_for_twenty_links_on_a_laptop(visit):
    page = visit("wordnet")
    row = page.get_by_test_id("stSidebar").get_by_role("link").first.bounding_box()["height"]
    last = page.locator(".st-key-current").bounding_box()
    assert last["y"] + last["height"] + row * max(MOST_LINKS - len(NAMES), 0) < 768
