from playwright.sync_api import expect

from tools import driving

OVERFLOW = "box => box.scrollWidth - box.clientWidth"


def test_the_arrow_keys_step_through_stages_whose_columns_all_fit(visit):
    page = visit("counts?view=weigh&stage=raw")
    page.set_viewport_size({"width": 1280, "height": 720})
    for key, stage in [*(("ArrowRight", name) for name in ("TF-IDF", "PMI", "PPMI")), ("ArrowLeft", "PMI")]:
        assert page.locator(".wv-scroll:has(.wv-heat)").evaluate(OVERFLOW) == 0
        page.keyboard.press(key)
        expect(page.locator(".wv-table .wv-marked td").first).to_have_text(stage)
        driving.settle(page)
