import re

import numpy as np
from playwright.sync_api import expect

import embedcore as ec


def test_a_reload_rejoins_a_run_and_cancel_stops_it(visit):
    page = visit("train?epochs=500")
    page.get_by_role("button", name="Train", exact=False).last.click()
    expect(page.locator(".wv-facts")).to_contain_text(re.compile(r"epoch[2-9]\.\d of 500"))
    page.reload()
    assert float(re.search(r"([\d.]+) of 500", page.locator(".wv-facts").inner_text())[1]) >= 2
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled: Training")).to_be_visible()


def test_uploads_are_private_stay_text_and_download_again(visit, tmp_path):
    words, path = ["<b>x</b>", "![x](y)", "$x$", "=1+1", "猫", "http://a.example"], tmp_path / "secret.vec"
    matrix = np.random.default_rng(0).normal(size=(6, 4)).astype(np.float32)
    ec.Vectors(words, matrix).save(path)
    page, other = visit("files?view=vectors"), visit("files?view=shelf")
    page.locator("input[type=file]").first.set_input_files(path)
    page.get_by_role("button", name="Use these vectors").click()
    page.get_by_test_id("stMain").get_by_role("button", name="Rename or download").click()
    page.get_by_test_id("stMain").get_by_role("link", name="Details").click()
    expect(page.get_by_text("6 words × 4 dimensions")).to_be_visible()
    page.get_by_role("button", name="Download").first.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Saved run").click()
    np.testing.assert_array_equal(ec.load_vectors(download.value.path()).matrix, matrix)
    page.keyboard.press("Escape")

    page.get_by_role("radio", name="Vectors").wait_for()
    page.locator("input[type=file]").first.set_input_files(
        {"name": "bad.vec", "mimeType": "text/plain", "buffer": b"<html>404</html>"}
    )
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("web page")
    page.get_by_role("radio", name="Your workspace").click()
    page.get_by_test_id("stMain").get_by_role("link", name="Explore").click()
    main = page.get_by_test_id("stMain")
    main.get_by_role("textbox", name="Word", exact=True).fill(words[0])
    page.keyboard.press("Enter")
    for word in words[1:]:
        main.get_by_role("cell", name=word, exact=True).click()
        expect(main.get_by_text(re.compile("has length"))).to_contain_text(
            re.compile("\u2060?".join(map(re.escape, word)))
        )
        assert main.locator("img, .katex, a[href*=example], .wv-table b").count() == 0
    main.locator(".wv-table").hover()
    main.locator(".wv-figure:has(.wv-table)").get_by_role("button", name="Save").click()
    with page.expect_download() as download:
        main.get_by_role("button", name="CSV").click()
    assert "\n'=1+1," in download.value.path().read_text("utf-8-sig")

    other.get_by_role("radio", name="Text").click()
    other.get_by_role("radio", name="Your workspace").click()
    expect(other.get_by_text("Your workspace is empty")).to_be_visible()
    expect(visit(page.url).get_by_test_id("stAlertContentError")).to_contain_text("private upload")


def test_a_table_is_previewed_and_its_column_can_be_changed(visit):
    page = visit("files")
    table = "id;note;text\n1;ein Wort;Die Möwe fliegt über die Straße\n2;eins;Der Bär frisst süße Äpfel\n"
    table = table.encode("cp1252")
    page.locator("input[type=file]").set_input_files(
        {"name": "t.csv", "mimeType": "text/csv", "buffer": table}
    )
    expect(page.locator(".wv-sentence").first).to_have_text("diemöwefliegtüberdiestraße")
    page.get_by_role("combobox", name="Text column").click()
    page.get_by_role("option", name="note").click()
    expect(page.locator(".wv-sentence").first).to_have_text("einwort")


def test_text_typed_right_up_to_the_click_is_added_and_the_right_arrow_trains_it(visit):
    page = visit("train?view=own&run=animals:count")
    for tokens, held_ms in ((40, 0), (41, 30), (42, 0)):
        page.get_by_role("radio", name="Add your own text").click()
        expect(page.get_by_text("distinct words")).to_be_visible()
        page.get_by_role("textbox", name="Or paste text").fill(" ".join(f"w{i}" for i in range(tokens)))
        page.get_by_role("button", name="Use this corpus").click(delay=held_ms)
        expect(page.get_by_text("Estimated time")).to_contain_text(f"for {tokens} tokens")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".wv-facts")).to_contain_text("42 × 8")
