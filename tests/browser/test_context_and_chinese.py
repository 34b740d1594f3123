"""What only a browser shows: hovering, the browser's language, and typing through an input method."""

from playwright.sync_api import expect

from tools.driving import settle


def test_hovering_over_a_use_shows_its_sentence(visit):
    page = visit("context?corpus=animals&word=cat")
    page.locator(".wv-uses circle").last.hover()
    expect(page.locator(".wv-hint")).to_contain_text("cat")
    expect(page.locator(".wv-hint")).to_contain_text("[Animal sentences, line")
    page.get_by_role("radio", name="the word's vector").click()
    page.wait_for_function(
        "new Set([...document.querySelectorAll('[data-use]')].map(g => g.getAttribute('transform'))).size < 2"
    )


def test_a_chinese_browser_gets_chinese_until_it_is_switched(browser, app):
    with browser.new_context(locale="zh-CN") as context:
        page = context.new_page()
        page.goto(f"{app[0]}/files")
        expect(page.get_by_test_id("stFileUploaderDropzone")).to_contain_text("每个文件不超过")
        assert (
            page.url.endswith("/files?lang=zh") and page.evaluate("document.documentElement.lang") == "zh-CN"
        )
        page.get_by_test_id("stSidebar").get_by_role("link", name="Skip-gram").click()
        expect(page.locator(".wv-banner")).to_contain_text("银行")
        page.get_by_role("radio", name="负采样").click()
        settle(page)
        page.get_by_role("radio", name="English").click()
        expect(page.get_by_role("radio", name="Negative sampling")).to_be_checked()
        settle(page)
        page.reload()
        expect(page.locator(".wv-banner")).to_contain_text("update 1")
        expect(page.locator(".wv-banner")).to_contain_text("银行")
        assert "lang=en" in page.url and page.evaluate("document.documentElement.lang") == "en"


def test_an_input_methods_keys_are_its_own(visit):
    page = visit("explore?view=neighbours&vectors=everyday_zh:svd&stop=14&present=1&lang=zh")
    box, keys = page.get_by_role("textbox", name="词", exact=True), page.context.new_cdp_session(page)
    box.fill("")
    for spelled in ("k", "ka", "kafei"):
        keys.send("Input.imeSetComposition", {"text": spelled, "selectionStart": 1, "selectionEnd": 1})
        page.wait_for_timeout(400)  # long enough for a box that answers as one types
    for key in ("PageDown", "Enter", "a", "n", "ArrowRight"):
        keys.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229})
    keys.send("Input.insertText", {"text": "咖啡"})
    expect(box).to_have_value("咖啡")
    expect(page.locator(".wv-table").first).to_contain_text("茶")
    assert "stop=14" in page.url and "revealed" not in page.url and "notes" not in page.url
