import itertools
import re

import numpy as np
from playwright.sync_api import expect

from embedcore.maps.map_files import map_html
from tools.driving import map_middle, map_state, point_of, settle


def overlapping(labels):
    return [
        (a["word"], b["word"])
        for a, b in itertools.combinations(labels, 2)
        if all(
            a[at] < b[at] + b[size] and b[at] < a[at] + a[size]
            for at, size in (("left", "width"), ("top", "height"))
        )
    ]


def test_search_as_you_type_by_prefix_then_substring(visit):
    page = visit("map")
    page.get_by_placeholder("Search the map").press_sequentially("ship")
    found = page.locator(".map-search li:not(.map-count)").all_inner_texts()
    assert found[:2] == ["ship", "ships"] and "worship" in found[2:]
    page.get_by_placeholder("Search the map").fill("coff")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="tea")).to_be_visible()
    assert "word=coffee" in page.url
    map_state(page, "map.show({...map.scene, words: ['united_states', ...map.scene.words.slice(1)]})")
    page.get_by_placeholder("Search the map").fill("United States")
    expect(page.locator(".map-search li").first).to_have_text("united_states")


def test_home_replays_its_run_and_finds_a_word_that_the_map_lacks(visit):
    page = visit("?word=coffee")
    page.wait_for_function("document.querySelector('.word-map')?.map.time > 0")
    page.locator(".map-film input").fill("10")
    box = page.get_by_role("textbox", name="Word", exact=True)
    box.fill("violin")
    page.wait_for_function("document.querySelector('.word-map').map.labels[0].word == 'violin'")
    label, canvas = map_state(page, "map.labels.at(-1)"), page.locator(".word-map canvas").bounding_box()
    page.mouse.click(canvas["x"] + label["left"] + 5, canvas["y"] + label["top"] + 5)
    expect(box).to_have_value(label["word"])


def test_a_click_shows_neighbours_and_keeps_the_zoom(visit):
    page = visit("map")
    before, names = map_state(page, "[map.labels, map.regionLabels]")
    box = page.locator(".word-map canvas").bounding_box()
    assert len(names) >= 9 and not overlapping(before + names)
    across = map_state(page, "[...map.pixels].slice(0, -2).filter((_, i) => i % 2 == 0)")
    assert max(across) - min(across) > 0.8 * box["width"]
    page.mouse.move(*point_of(page, "wine"))
    page.mouse.wheel(0, -300)
    settle(page)
    assert {name["word"] for name in map_state(page, "map.regionLabels")} - {name["word"] for name in names}
    page.mouse.wheel(0, -600)
    settle(page)
    zoom, labels = map_state(page, "[map.camera.zoom, map.labels]")
    assert zoom > 4 and not overlapping(labels)
    assert len({label["word"] for label in labels} - {label["word"] for label in before}) > 10
    assert len(labels) >= min(0.7 * map_state(page, "map.seen.length"), 40)
    # Where a label lies over a dot, a click means the label.
    uncovered = "i => map.wordAt(map.pixels[2 * i], map.pixels[2 * i + 1]) === i"
    place = map_state(page, f"map.labels.map(l => map.scene.words.indexOf(l.word)).find({uncovered})")
    word = map_state(page, f"map.scene.words[{place}]")
    page.mouse.click(*point_of(page, word))
    expect(page.locator(".wv-example").first).to_contain_text(word)
    settle(page)
    joined = map_state(page, "map.selection.neighbours.map(i => map.scene.words[i])")
    assert page.locator(".wv-table tbody td:first-child").all_inner_texts() == joined and len(joined) == 10
    assert map_state(page, "map.camera.zoom") == zoom


def test_a_click_on_a_label_selects_that_word_however_the_pointer_came(visit):
    page = visit("map?method=pca")  # its middle is crowded, so most labels lie over other words' dots
    missed = "map.labels.filter(l => map.scene.words[map.wordAt(l.left + l.width / 2, l.top + 6)] !== l.word)"
    assert map_state(page, "map.labels.length") > 50 and not map_state(page, missed)
    box = page.locator(".word-map canvas").bounding_box()
    for place in (1, 20):
        label = map_state(page, f"map.labels[{place}]")
        x, y = box["x"] + label["left"] + label["width"] / 2, box["y"] + label["top"] + label["height"] / 2
        before = map_state(page, "map.labels")
        for away in (30, 20, 10, 0):
            page.mouse.move(x, y + away)
            assert (
                map_state(page, "new Promise(done => requestAnimationFrame(() => done(map.labels)))")
                == before
            )
        page.mouse.click(x, y)
        expect(page.get_by_role("textbox", name="Word", exact=True)).to_have_value(label["word"])
        settle(page)


def test_a_closed_popover_never_undoes_what_the_page_changed(visit):
    page = visit("compare?corpus=royalty")
    page.get_by_role("button", name="Representations").click()
    expect(page.get_by_text("Choose two to four")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_text("Choose two to four")).to_be_hidden()
    page.get_by_role("combobox", name="Corpus").click()
    page.get_by_role("option", name="Animal sentences", exact=True).click()
    word = page.get_by_role("textbox", name="Word", exact=True)
    expect(word).to_have_value("cat")
    settle(page)
    word.fill("cow")
    word.press("Enter")
    expect(page.get_by_text("cos(“cow”, “dog”)")).to_have_count(3)
    assert "models" not in page.url
    page.get_by_role("button", name="Representations").click()
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text("Counts · Animal sentences")


def test_a_lasso_isolates_and_reprojects_and_the_link_holds_it(visit):
    page = visit("map")
    x, y = point_of(page, "wine")
    page.get_by_role("button", name="Lasso").click()
    page.mouse.move(x - 40, y - 40)
    page.mouse.down()
    for dx, dy in ((40, -40), (40, 40), (-40, 40)):
        page.mouse.move(x + dx, y + dy, steps=3)
    page.mouse.up()
    expect(page.locator(".st-key-map-selection")).to_contain_text("wine")
    page.get_by_role("button", name="Save as a word list").click()
    page.get_by_role("textbox", name="Name").fill("drinks")
    page.get_by_role("button", name="Save the list").click()
    expect(page.get_by_text("Saved as the word list “drinks”")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Map only these").click()
    expect(page.get_by_role("button", name="Show all words again")).to_be_visible()
    settle(page)
    words = map_state(page, "map.scene.words")
    assert "wine" in words and 5 < len(words) < 500
    assert map_state(visit(page.url), "map.scene.words") == words


def test_three_dimensions_turn_and_can_be_clicked(visit):
    page = visit("map?dims=3&vectors=animals:skipgram")
    before = point_of(page, "hay")
    box = page.locator(".word-map canvas").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 120, box["y"] + 230, steps=4)
    page.mouse.up()
    settle(page)
    assert point_of(page, "hay") != before
    page.mouse.click(*point_of(page, "hay"))
    expect(page.get_by_role("textbox", name="Word", exact=True)).to_have_value("hay")


def test_the_film_plays_and_the_saved_map_works_offline(visit, tmp_path):
    page = visit("map?view=film&vectors=animals:skipgram")
    expect(page.locator(".map-film span")).to_have_text("epoch 0.00")
    expect(page.locator(".map-film input")).to_have_value("0")
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("document.querySelector('.word-map').map.trails()[0].length > 6")
    page.get_by_role("radio", name="Map", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Offline map").click()
    download.value.save_as(tmp_path / "map.html")
    offline = visit((tmp_path / "map.html").as_uri())
    offline.get_by_placeholder("Search the map").fill("owl")
    offline.keyboard.press("Enter")
    assert offline.evaluate("map.selection.neighbours.map(i => map.scene.words[i])")[0] == "hawk"


def fetched(page, file):
    address = map_state(page, f"new URL(map.scene.files.{file}, location).href")
    return page.evaluate("address => performance.getEntriesByName(address).length", address)


def test_a_large_map_fetches_labels_as_needed_filters_and_flies_to_any_word(visit, glosses, tmp_path):
    words, page = glosses.vocabulary.words, visit("map?method=pca&count=8000&colour=frequency")
    assert map_state(page, "[map.count, map.seen.length, map.names.first.length]") == [8000, 8000, 5000]
    assert fetched(page, "index") == 0 and fetched(page, "points") == 1
    expect(page.locator(".map-density")).to_contain_text("density")

    rarest = page.locator(".map-legend button").first
    rarest.click()
    seen, labels = map_state(page, "[[...map.seen], map.labels.map(({ id, word }) => [id, word])]")
    low, high = map(int, rarest.inner_text().split(" to "))
    assert seen == [i for i, count in enumerate(glosses.vocabulary.counts[:8000]) if low <= count <= high]
    assert all(words[i] == word for i, word in labels) and max(labels)[0] >= 5000
    assert fetched(page, "tiles") and not fetched(page, "index")
    rarest.click()

    for row in (7999, 20_000):  # on the map, and only in the vocabulary
        page.get_by_placeholder("Search the map").fill(words[row])
        page.keyboard.press("Enter")
        expect(page.get_by_role("textbox", name="Word", exact=True)).to_have_value(words[row])
        settle(page)
        label, (x, y), zoom = map_state(
            page, "[map.labels[0], map.at(map.selection.selected), map.camera.zoom]"
        )
        box = page.locator(".word-map canvas").bounding_box()
        assert label["word"] == words[row] and zoom > 1
        assert abs(x - box["width"] / 2) < 15 and abs(y - box["height"] / 2) < 15
    assert fetched(page, "points") == 1

    page.get_by_role("button", name="Lasso").press("Enter")
    page.locator(".word-map canvas").press("Enter")
    in_view = map_state(page, "map.seen.length")
    expect(page.locator(".st-key-map-selection")).to_contain_text(f"{in_view:,} words selected")

    with page.expect_download() as download:
        page.get_by_role("button", name="Offline map").click()
    download.value.save_as(tmp_path / "map.html")
    offline = visit((tmp_path / "map.html").as_uri())
    (before, _), (x, y) = map_state(offline, "map.at(0)"), map_middle(offline)
    offline.mouse.move(x, y)
    offline.mouse.down()
    offline.mouse.move(x + 70, y, steps=7)
    offline.mouse.up()
    assert round(map_state(offline, "map.at(0)")[0] - before) == 70
    offline.get_by_placeholder("Search the map").fill(words[7999])
    offline.keyboard.press("Enter")
    assert map_state(offline, "map.labels[0].word") == words[7999]


def test_on_a_phone_no_control_covers_the_map_and_nothing_is_cut(visit):
    page = visit("map?method=pca&colour=none&scope=list&list=ship,boat,telecommunication,united,states")
    page.set_viewport_size({"width": 390, "height": 844})
    settle(page)
    assert "telecommunication" in map_state(page, "map.labels.map(({ word }) => word)")
    boxes = "all => all.map(one => ({ word: one.textContent, ...one.getBoundingClientRect().toJSON() }))"
    parts = page.locator(".word-map :is(canvas, .map-bar button, .map-bar input)").evaluate_all(boxes)
    table = page.locator(".st-key-map-word :is(.wv-opens, th, td)").evaluate_all(boxes)
    inset = [part | {"width": part["width"] - 1, "height": part["height"] - 1} for part in parts + table]
    assert not overlapping(inset) and max(part["right"] for part in inset) <= 390
    page.get_by_placeholder("Search the map").fill("United States")
    expect(page.locator(".map-search li:not(.map-count)")).to_have_text(["united", "states"])


def test_a_maps_stages_come_in_without_a_jump(visit, tmp_path):
    points = np.random.default_rng(0).normal(size=(20_000, 2))
    points[3000:] *= 2

    def page_of(count, shown=points, **more):
        words = [f"w{i}" for i in range(count)]
        return map_html(
            {"words": words, "dims": 2, "points": shown[:count], "title": "", "view": "a"} | more, None
        )

    def first_move(count):
        """How far a word moves in the frame in which the next stage appears, and in all."""
        scene = re.search(r"\.show\((\{.*\})\);</script>", page_of(count).decode())[1]
        before = map_state(page, "map.at(5)")
        page.evaluate(
            f"""() => {{ const place = map.place, start = performance.now(), now = performance.now;
              performance.now = () => start;  // no time passes before that frame
              map.place = () => {{ place.call(map); if (map.count !== {count}) return;
                window.first = map.at(5); map.place = place; performance.now = now; }};
              map.show({scene}); }}"""
        )
        after = map_state(page, "map.at(5)")
        return [np.hypot(*np.subtract(place, before)) for place in (page.evaluate("window.first"), after)]

    (path := tmp_path / "map.html").write_bytes(page_of(3000, -points, view="preview", isPreview=True))
    page = visit(path.as_uri())
    for count in (3000, 8000):  # the words glide from PCA, and then the frame widens
        at_once, in_all = first_move(count)
        assert at_once < 0.5 and in_all > 5
    page.get_by_role("button", name="Zoom in").click()
    assert max(first_move(20_000)) < 0.5 and map_state(page, "map.camera.zoom") == 1.6
