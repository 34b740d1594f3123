import re

import psutil
from playwright.sync_api import expect

import embedcore as ec
from embedcore.trace.lesson import Lesson, LessonSettings
from tools.driving import settle

STAGE = ".st-key-stage blockquote:visible"


def overheard(visit, path):
    """A page, and a list that grows by whatever it sends to the server once it has settled."""
    page, sent = visit("files?view=report"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(f"{page.url.partition('files')[0]}{path}")
    settle(page, 60)
    assert sent
    sent.clear()
    return page, sent


def test_every_stage_by_keyboard_shows_the_cores_numbers_and_asks_nothing_of_the_server(visit):
    (page, sent), update = (
        overheard(visit, "skipgram"),
        Lesson(ec.load_corpus("banking"), LessonSettings()).update(0),
    )
    trace, stage, picture = update.trace, page.locator(STAGE), page.locator(".st-key-picture")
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
        assert not sent and page.url.endswith(f"stage={number}" if number > 1 else "skipgram")
        shown = (stage.text_content() + picture.text_content()).replace("−", "-")
        assert all(f"{value:.3f}" in shown for value in values), f"stage {number}"
        slider_places.add(page.get_by_test_id("stSlider").bounding_box()["y"])
        if number == 5:
            picture.get_by_role("row", name="crises").hover()
            expect(picture.locator(".wv-hint")).to_contain_text(
                f"÷ {trace.Z:.3f} = {trace.probabilities[update.o]:.3f}"
            )
        page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")  # before the next update has come
    assert len(slider_places) == 1  # nothing below the stage ever moved
    expect(page.locator(".wv-banner")).to_contain_text("update 2")
    expect(page).to_have_url(re.compile("stage=2&update=1$"))
    for _ in range(2):
        page.keyboard.press("ArrowLeft")
    expect(stage).to_contain_text(f"{update.retraced().loss:.3f}")


def test_the_next_update_opens_before_the_server_has_answered(visit, app):
    for update in (0, 1):
        expected = visit(f"skipgram?update={update + 1}").locator(STAGE).text_content()
        stage = (page := visit(f"skipgram?update={update}&stage=9")).locator(STAGE)
        (server := psutil.Process(app[1].pid)).suspend()
        try:
            page.keyboard.press("ArrowRight")
            expect(stage).to_have_text(expected, timeout=5000)
        finally:
            server.resume()
        expect(page.locator(".wv-banner")).to_contain_text(f"update {update + 2}")
        expect(stage).to_have_text(expected)


def test_the_server_and_the_history_know_the_stage_that_the_browser_turned_to(visit):
    page, sent = overheard(visit, "models?view=update&corpus=animals")
    stage = page.locator(STAGE)
    for key in ("ArrowLeft", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Next").click()
    expect(stage).to_contain_text("4. ")
    assert not sent
    page.go_back()
    expect(stage).to_contain_text("3. ")
    settle(page)
    page.keyboard.press("ArrowLeft")
    page.locator(".st-key-picture .wv-save").click()
    page.get_by_role("button", name="Add to report").click()
    expect(page.get_by_test_id("stToast")).to_be_visible()
    title = stage.locator("p").first.inner_text().removeprefix("2. ")
    page.keyboard.press("ArrowRight")
    sidebar = page.get_by_test_id("stSidebar")
    sidebar.get_by_role("link", name="Your files").hover()
    settle(page)
    sidebar.get_by_role("link", name="Your files").click()
    expect(stage).to_have_count(0)
    sidebar.get_by_role("link", name="Models").click()
    expect(stage).to_contain_text("3. ")
    page.goto(f"{page.url.partition('models')[0]}files?view=report")
    expect(page.locator(".st-key-page")).to_contain_text(title)
    page.get_by_role("link", name="Open the page that it came from").click()
    expect(stage).to_contain_text(f"2. {title}")


def test_presses_made_before_the_stages_script_has_loaded_all_count(visit):
    page = visit("files?view=report")
    page.add_init_script("""{
        const make = URL.createObjectURL, hold = "await new Promise((go) => addEventListener('go', go));";
        URL.createObjectURL = (blob) => make(new Blob([hold, blob], { type: blob.type }));
    }""")
    page.goto(f"{page.url.partition('files')[0]}models?view=update&corpus=animals")
    expect(page.locator(".st-key-stages button[aria-checked]")).to_have_count(9)
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    assert not page.locator("[data-started]").count()
    page.evaluate("void setInterval(() => dispatchEvent(new Event('go')), 20)")
    settle(page)
    expect(page.locator(STAGE)).to_contain_text("4. ")


def test_predicting_and_revealing_ask_nothing_of_the_server(visit):
    page, sent = overheard(visit, "skipgram?predict=1&stage=8")
    stage, onward = page.locator(STAGE), page.locator(".st-key-page button:visible", has_text="→")
    for text, label in (("8. .*Predict:", "Reveal"), ("8. .*is pulled", "Next"), ("9. .*Predict:", "Reveal")):
        expect(stage).to_contain_text(re.compile(text, re.DOTALL))
        expect(onward).to_contain_text(label)
        assert page.locator(".wv-covered").count() == (label == "Reveal")
        page.keyboard.press("ArrowRight")
    expect(stage).to_contain_text("The loss fell")
    assert not sent
    onward.click()
    expect(stage).to_contain_text(re.compile("1. .*Predict:", re.DOTALL))


def test_the_arrows_still_step_after_a_click_on_a_row_of_switches(visit):
    page = visit("skipgram")
    stage = page.locator(STAGE)
    for switch, key, title in (
        ("6 Loss", "ArrowLeft", "5. Softmax probabilities"),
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
    assert visit(page.url).locator(STAGE).text_content() == page.locator(STAGE).text_content()
