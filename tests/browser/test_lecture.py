from playwright.sync_api import expect

from tools.driving import settle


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
    assert "failing=new" in page.url and "present=1" in page.url
    page.keyboard.press("Shift+Q")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()
