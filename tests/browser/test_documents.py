"""The map of documents under a real pointer."""

import csv
import io
from pathlib import Path

from playwright.sync_api import expect

from tools.driving import map_state, settle


def on_screen(page, point):
    box = page.locator(".word-map canvas").bounding_box()
    x, y = map_state(page, f"[...map.pixels.slice({2 * point}, {2 * point + 2})]")
    return box["x"] + x, box["y"] + y


def test_a_click_opens_a_document_and_a_lasso_goes_to_a_file_and_to_contrast(visit):
    page = visit("documents?vectors=tfidf&method=pca")
    panel, (x, y) = page.locator(".st-key-beside-documents"), on_screen(page, 100)
    page.mouse.click(x, y)
    expect(panel).not_to_contain_text("espresso: strong")
    expect(panel).to_contain_text("nearest documents")
    settle(page)
    x, y = on_screen(page, 100)
    page.get_by_role("button", name="Lasso").click()
    page.mouse.move(x - 30, y - 30)
    page.mouse.down()
    for dx, dy in ((30, -30), (30, 30), (-30, 30)):
        page.mouse.move(x + dx, y + dy, steps=3)
    page.mouse.up()
    expect(panel).to_contain_text("Selected: ")
    settle(page)
    page.reload()
    page.get_by_role("button", name="Save or contrast").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the selected documents").click()
    rows = list(csv.DictReader(io.StringIO(Path(download.value.path()).read_text("utf-8-sig"))))
    assert "100" in [row["position"] for row in rows] and len(rows) < 8000
    expect(panel).to_contain_text(f"Selected: {len(rows):,} of")
    page.get_by_role("radio", name="Contrast").click()
    page.get_by_role("button", name="Save the column, and open Contrast").click()
    page.wait_for_url("**/contrast?*by=selection*")
    expect(page.get_by_role("heading", name="Contrast", exact=True)).to_be_visible()
