"""A word list in a browser, where a menu reports its choice by the label and a double click is two."""

from playwright.sync_api import expect

from tools import driving


def test_a_renamed_list_takes_the_next_answers_and_a_double_click_counts_once(visit):
    page = visit("explore?view=lists&vectors=animals:count&seeds=cow,sheep")
    main = page.get_by_test_id("stMain")
    page.get_by_role("button", name="Accept", exact=True).first.click()
    expect(main).to_contain_text("3 words in the list")
    address = page.url
    for count, name in enumerate(["Farm", "Barn"], 4):
        page.get_by_role("textbox", name="Name").fill(name)
        if name == "Farm":  # the other is sent only by the click
            page.keyboard.press("Enter")
            driving.settle(page)
        page.get_by_role("button", name="Accept", exact=True).first.click()
        expect(main).to_contain_text(f"{count} words in the list")
        expect(page.get_by_role("combobox", name="List")).to_have_value(name)
    page.get_by_role("button", name="Accept all these").click()
    expect(main).to_contain_text("21 words in the list")
    driving.settle(page)
    for label in (
        "Accept all these",
        "Accept",
    ):  # the second click, on the buttons that the first one brought
        page.get_by_role("button", name=label, exact=True).first.hover()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    driving.settle(page)
    expect(main).to_contain_text("21 words in the list")
    assert page.url == address
