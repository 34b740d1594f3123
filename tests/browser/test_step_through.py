import re

from playwright.sync_api import expect

import embedcore as ec
from embedcore.trace.lesson import Lesson, LessonSettings
from tools.driving import settle


def test_every_stage_by_keyboard_shows_the_cores_numbers(visit):
    page, update = visit("skipgram"), Lesson(ec.load_corpus("banking"), LessonSettings()).update(0)
    trace, stage, picture = update.trace, page.locator(".st-key-stage"), page.locator(".st-key-picture")
    step = ec.trace_skipgram(*update.before, update.c, [update.o])
    expected = [
        [],
        update.v,
        trace.scores,
        [trace.Z, *trace.exponents],
        trace.probabilities,
        [step.loss],
        step.grad_V[update.c],
        step.grad_U[update.o],
        [*update.after.V[update.c], update.retraced().loss],
    ]
    slider_places = set()
    for number, values in enumerate(expected, 1):
        expect(stage).to_contain_text(f"{number}. ")
        settle(page)
        shown = (stage.text_content() + picture.text_content()).replace("−", "-")
        assert all(f"{value:.3f}" in shown for value in values), f"stage {number}"
        slider_places.add(page.get_by_test_id("stSlider").bounding_box()["y"])
        if number == 5:
            picture.get_by_role("row", name="crises").hover()
            expect(picture.locator(".wv-hint")).to_contain_text(
                f"÷ {trace.Z:.3f} = {trace.probabilities[update.o]:.3f}"
            )
        page.keyboard.press("ArrowRight")
    assert len(slider_places) == 1  # nothing below the stage ever moved
    expect(page.locator(".wv-banner")).to_contain_text("update 2")
    page.keyboard.press("ArrowLeft")
    expect(stage).to_contain_text(f"{update.retraced().loss:.3f}")


def test_the_arrows_still_step_after_a_click_on_a_row_of_switches(visit):
    page = visit("skipgram")
    stage = page.locator(".st-key-stage")
    for switch, key, title in (
        ("6 Loss", "ArrowLeft", "5. Probabilities"),
        ("Negative sampling", "ArrowRight", "6. The loss"),
    ):
        page.get_by_test_id("stButtonGroup").get_by_text(switch).click()
        settle(page)
        page.keyboard.press(key)
        expect(stage).to_contain_text(title)
    assert "loss=negative" in page.url


def test_picking_words_playing_and_reopening_the_link(visit):
    page = visit("skipgram")
    page.locator(".st-key-picture").get_by_role("button", name="spread").first.click()
    expect(page.locator(".wv-banner .wv-centre")).to_have_text("spread")
    page.locator(".wv-banner").get_by_role("button", name="banking").click()
    expect(page.locator(".wv-banner .wv-outside")).to_have_text("banking")
    page.get_by_role("button", name="Play").click()
    page.wait_for_url(re.compile(r"update=[3-9]"))
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    settle(page)
    assert page.locator(".st-key-picture polyline[fill=none]").count() > 0  # trails
    assert (
        visit(page.url).locator(".st-key-stage").text_content()
        == page.locator(".st-key-stage").text_content()
    )
