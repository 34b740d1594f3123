"""A study from a folder of texts to its report, through a reload and a killed server."""

import re

from playwright.sync_api import expect

from embedcore.resources.storage import PACKAGED_DATA
from tests.browser.test_report import add
from tools import driving


def train(page, name, epochs):
    page.get_by_role("spinbutton", name="Epochs").fill(str(epochs))
    page.get_by_role("spinbutton", name="Epochs").press("Enter")
    page.wait_for_url(re.compile(rf"[?&]epochs={epochs}(&|$)"))
    page.get_by_role("textbox", name="Name of the run").first.fill(name)
    page.locator(".st-key-start-run button:visible").click()
    expect(page.get_by_test_id("stMain").get_by_text(name, exact=True)).to_be_visible()


def test_a_folder_of_texts_becomes_a_report(browser, private_cache, tmp_path):
    rows = [
        line.split("\t") for line in (PACKAGED_DATA / "reviews/reviews.tsv").read_text("utf-8").splitlines()
    ]
    (folder := tmp_path / "letters").mkdir()
    for topic in ("film", "hotel", "book"):
        (folder / f"{topic}.txt").write_text("\n".join(row[2] for row in rows if row[1] == topic), "utf-8")
    page, data = driving.new_page(browser), str(tmp_path / "data")
    main = page.get_by_test_id("stMain")

    with driving.server(EMBEDCORE_DATA=data) as (first, _):
        page.goto(f"{first}/train?view=own&run=animals:count")
        page.locator("input[type=file]").set_input_files(sorted(folder.iterdir()))
        expect(main).to_contain_text("The encoding is utf-8")
        page.get_by_role("button", name="Use this corpus").click()
        for name, epochs in (("Short", 3), ("Long 长", 30)):
            train(page, name, epochs)
            driving.settle(page)
        page.reload()
        expect(main.get_by_text("Long 长", exact=True)).to_be_visible()
        driving.settle(page)
        watched = main.locator(".wv-table").inner_text()
        add(page, main.get_by_role("button", name="Save").first, "The loss levels off.")
        driving.settle(page)
        address = page.url.removeprefix(first)
        train(page, "Endless", 99_999)

    with driving.server(EMBEDCORE_DATA=data) as (second, _):
        page.goto(second + address)
        expect(main.locator(".wv-table")).to_have_text(watched, use_inner_text=True)
        # On Community Cloud the server sees no cookie, so the page has to find the key itself.
        page.context.clear_cookies()
        page.goto(f"{second}/files?view=shelf")
        expect(main.get_by_role("link", name="Start again")).to_have_count(1)
        page.goto(f"{second}/train?view=runs")
        expect(main.locator(".wv-table").first).to_contain_text(re.compile("(?=.*Short)(?=.*Long 长)"))
        driving.settle(page)
        add(page, main.get_by_role("button", name="Save").first, "Both runs.")
        driving.settle(page)
        page.goto(f"{second}/files?view=report")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the report").click()
        download.value.save_as(report := tmp_path / "report.html")

        stranger = driving.new_page(browser)
        stranger.goto(second + address)
        expect(stranger.get_by_test_id("stAlertContentError").first).to_contain_text("private upload")
        expect(stranger.locator("body")).not_to_contain_text(re.compile("Long|hotel"))
        stranger.context.close()

    page.goto(report.as_uri())
    expect(page.locator(".note")).to_have_text(["The loss levels off.", "Both runs."])
    expect(page.locator("pre")).to_contain_text(["epochs=30", "epochs=3,"])
    expect(page.locator("body")).to_contain_text("“book.txt”, “film.txt”")
    page.context.close()
