"""Explore's old address in a browser, which follows a change of page as AppTest does not."""

from playwright.sync_api import expect

from tools import driving


def test_the_old_address_opens_the_bias_page_and_explore_is_still_reachable(visit):
    page = visit("explore?view=guided&start=bias&vectors=everyday_zh:svd&male=喂,养,主人,院子")
    expect(page.get_by_role("heading", level=1)).to_have_text("Bias")
    expect(page.get_by_role("textbox", name="Attribute words A")).to_have_value("喂,养,主人,院子")
    expect(page.get_by_test_id("stMain")).to_contain_text("4 of 4 in A")
    assert "/bias?" in page.url and "start=" not in page.url
    page.get_by_test_id("stSidebar").get_by_role("link", name="Explore").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Explore")
    driving.settle(page)
    assert "/explore" in page.url
