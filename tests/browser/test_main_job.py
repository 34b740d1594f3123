import re

import psutil
from playwright.sync_api import expect

from tools.driving import map_state, settle


def nav(page, name):
    page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_contain_text("Word Vector Lab" if name == "Home" else name)


def test_train_then_map_then_compare(visit):
    page = visit("train?seed=7&dim=50")
    page.get_by_role("button", name="Train", exact=False).last.click()
    expect(page.locator(".wv-facts")).to_contain_text("time left")
    expect(page.locator(".wv-facts")).to_contain_text("tokens a second")
    page.wait_for_function("document.querySelector('.wv-curve polyline')?.points.length > 1")
    expect(page.get_by_role("row", name="violin")).to_be_visible()
    nav(page, "One-hot")
    nav(page, "Train")
    settle(page)
    expect(page.locator(".wv-facts")).to_contain_text("27,572 × 50")
    page.get_by_test_id("stMain").locator("a", has_text="Map").click()
    expect(page.locator(".map-title")).to_be_visible()
    settle(page)
    expect(page.locator(".map-title")).to_have_text(re.compile("^UMAP"))
    assert "dim%3D50" in page.url and map_state(page, "map.scene.words.length") == 2000
    expect(page.get_by_role("row", name="boat")).to_be_visible()
    nav(page, "Compare")
    settle(page)
    expect(page.locator(".wv-heat")).to_have_count(3)
    expect(page.get_by_text("it has no nearest neighbours")).to_be_visible()


def test_the_app_survives_a_killed_map_worker(visit, app):
    visit("map?count=300")
    (worker,) = psutil.Process(app[1].pid).children()
    worker.kill()
    expect(visit("map?count=301").locator(".map-title")).to_have_text(re.compile("^UMAP"))
