import re

import numpy as np
import psutil
from playwright.sync_api import expect

import embedcore as ec
from embedcore.trace.lesson import Lesson, LessonSettings
from tools.driving import map_state, settle

expect.set_options(timeout=60_000)


def nav(page, name):
    page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
    expect(page.locator("h1")).to_contain_text("Word Vector Lab" if name == "Home" else name)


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


def test_train_then_map_then_compare(visit):
    page = visit("train?seed=7&dim=50")
    page.get_by_role("button", name="Train", exact=False).last.click()
    expect(page.locator(".wv-facts")).to_contain_text("time left")
    expect(page.locator(".wv-facts")).to_contain_text("tokens a second")
    expect(page.locator(".js-plotly-plot")).to_be_visible()
    expect(page.get_by_role("row", name="violin")).to_be_visible()
    nav(page, "One-hot")
    nav(page, "Train")
    settle(page)
    expect(page.locator(".wv-facts")).to_contain_text("27,572 × 50")
    page.get_by_test_id("stMain").get_by_role("link", name="Map").click()
    expect(page.locator(".map-title")).to_be_visible()
    settle(page)
    expect(page.locator(".map-title")).to_have_text(re.compile("^UMAP"))
    assert "dim%3D50" in page.url and map_state(page, "map.scene.words.length") == 2000
    expect(page.get_by_role("row", name="boat")).to_be_visible()
    nav(page, "Compare")
    settle(page)
    expect(page.locator(".wv-heat")).to_have_count(3)
    expect(page.get_by_text("no nearest words to list")).to_be_visible()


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
    page.get_by_test_id("stMain").get_by_role("link", name="Download").click()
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
    page.get_by_role("radio", name="What you have added").click()
    page.get_by_test_id("stMain").get_by_role("link", name="Explore").click()
    main = page.get_by_test_id("stMain")
    for word in words[1:]:
        main.get_by_role("cell", name=word, exact=True).click()
        expect(main.get_by_text(re.compile("the length of"))).to_contain_text(
            re.compile("\u2060?".join(map(re.escape, word)))
        )
        assert main.locator("img, .katex, a[href*=example], .wv-table b").count() == 0
    main.locator(".wv-table").hover()
    with page.expect_download() as download:
        main.get_by_role("button", name="CSV").click()
    assert "\n'=1+1," in download.value.path().read_text("utf-8-sig")

    other.get_by_role("radio", name="Text").click()
    other.get_by_role("radio", name="What you have added").click()
    expect(other.get_by_text("Nothing yet")).to_be_visible()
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


def test_the_app_survives_a_killed_map_worker(visit, app):
    visit("map?count=300")
    (worker,) = psutil.Process(app[1].pid).children()
    worker.kill()
    expect(visit("map?count=301").locator(".map-title")).to_have_text(re.compile("^UMAP"))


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
