from lxml import etree
from PIL import Image
from playwright.sync_api import expect

from embedui.session.report import Figure, Table
from embedui.views.files import report_export
from tools import driving


def open_menu(page, button):
    button.focus()
    page.keyboard.press("Space")
    return page.locator(".wv-menu:popover-open")


def saved(page, button, kind):
    with page.expect_download() as download:
        open_menu(page, button).get_by_role("button", name=kind).click()
    return download.value


def words_of(download):
    svg = etree.parse(download.path())
    assert not list(svg.iter("{*}foreignObject"))
    return {"".join(text.itertext()) for text in svg.iter("{*}text")}


def add(page, button, note):
    menu = open_menu(page, button)
    menu.get_by_role("textbox").press_sequentially(note)
    menu.get_by_role("button", name="Add to report").click()
    expect(menu).to_have_count(0)


def test_figures_are_saved_and_leave_in_a_report(visit, app, tmp_path):
    page = visit("one_hot")
    page.emulate_media(color_scheme="dark")
    page.reload()
    driving.settle(page)
    heatmap, chart = page.get_by_role("button", name="Save").all()
    assert {"One-hot vectors and their dot products", "motel", "above zero"} <= words_of(
        saved(page, heatmap, "SVG")
    )
    assert {"100-dimensional embeddings", "words in the vocabulary"} <= words_of(saved(page, chart, "SVG"))
    download = saved(page, chart, "PNG")
    assert download.suggested_filename == "Memory-against-the-size-of-the-vocabulary.png"
    with Image.open(download.path()) as png:
        assert (png.width, round(png.info["dpi"][0])) == (1950, 300)
        commonest = max(png.convert("RGB").getcolors(1 << 20))[1]
        assert commonest == (255, 255, 255) and png.convert("L").getextrema()[0] < 60
    add(page, chart, "a chart")

    page.goto(f"{app[0]}/map?vectors=chinese:svd&method=pca&colour=none")
    driving.settle(page)
    for _ in range(2):
        page.get_by_role("button", name="Zoom in").click()
    page.wait_for_function("() => !document.querySelector('.word-map').map.pending")
    painter = """map.scene.words.filter((_, i) => [map.canvas.clientWidth, map.canvas.clientHeight]
        .every((most, axis) => map.pixels[2 * i + axis] >= 0 && map.pixels[2 * i + axis] <= most))"""
    in_view, every = set(driving.map_state(page, painter)), set(driving.map_state(page, "map.scene.words"))
    picture, table = page.get_by_role("button", name="Save").all()
    assert "猫" in in_view < every and words_of(saved(page, picture, "SVG")) & every == in_view
    add(page, picture, "a map")
    add(page, table, "a table")

    page.goto(f"{app[0]}/files?view=report")
    page.get_by_role("textbox", name="Your note").last.fill("typed just now")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    expect(page.locator(".note")).to_have_text(["a chart", "a map", "typed just now"])
    assert page.locator("img").evaluate_all("all => all.map(image => image.naturalWidth)") == [624, 624]
    assert page.get_by_role("link").last.get_attribute("href").startswith(f"{app[0]}/map?")
    expect(page.locator("pre")).to_contain_text('ec.load_corpus("chinese")')
    assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]


def test_what_is_being_typed_outlives_a_reload(visit, app):
    page = visit("one_hot")
    save = page.get_by_role("button", name="Save").first
    open_menu(page, save).get_by_role("textbox").fill("begun")
    page.reload()
    driving.settle(page)
    expect((menu := open_menu(page, save)).get_by_role("textbox")).to_have_value("begun")
    menu.get_by_role("button", name="Add to report").click()
    expect(menu).to_have_count(0)

    page.goto(f"{app[0]}/files?view=report")
    note, title = (page.get_by_role("textbox", name=name) for name in ("Your note", "Title"))
    expect(note).to_have_value("begun")
    for box, text in [(note, "x" * 100_001), (title, "Otters"), (note, "水獭\nswim")]:
        driving.settle(page)
        box.fill(text)
        page.reload()
        expect(box).to_have_value(text)
    page.wait_for_function("() => !Object.keys(localStorage).some((name) => name.includes('drafts'))")
    page.reload()
    expect(note).to_have_value("水獭\nswim")
    expect(title).to_have_value("Otters")


def test_a_wide_table_fits_the_report_and_breaks_no_number(browser):
    cells = ["5,405", "1,636,166", "0.669 (0.61 to 0.72), on 1,234 of 19,544", "-1.5e-05"] * 5
    table = Table(["Run", *(f"Measurement {i}" for i in range(20))], [["Skip-gram · glosses", *cells]])
    entry = report_export.Entry("Runs", "", Figure("", table=table))
    page = browser.new_page()
    page.set_content(f"<style>{report_export.STYLE}</style>{report_export.content(entry)}")
    assert [text for text in page.locator("td").all_inner_texts() if "Skip" not in text] == cells
    lines_of_numbers = """cells => cells.flatMap((cell) => {
        const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), counts = [], range = new Range();
        while (texts.nextNode()) for (const found of texts.currentNode.data.matchAll(/-?\\d[\\d,.e-]*\\d/g)) {
            range.setStart(texts.currentNode, found.index);
            range.setEnd(texts.currentNode, found.index + found[0].length);
            counts.push(range.getClientRects().length);
        }
        return counts;
    })"""
    assert page.locator("td").evaluate_all(lines_of_numbers) == [1] * 40
    assert max(page.locator("table").evaluate_all("all => all.map((table) => table.offsetWidth)")) <= 624
    page.close()
