"""Figures and tables go into the report, and the report leaves as one file."""

import base64
import threading

from lxml import html

from embedcore.maps import print_figure
from embedui.figures.tables import plain_table
from embedui.session.report import MAX_NOTE, Figure, Report
from embedui.views.files.report_export import Entry, content
from embedui.widgets import figure_menu
from tests.pages.test_workspace import add_text, restart, toasts, train

SVG = '<svg xmlns="http://www.w3.org/2000/svg"><text>猫</text></svg>'


def report_of(visitor):
    return Report(visitor.session.workspace)


def downloaded(visitor):
    visitor.open("files", view="report").click("Download the report")
    return html.fromstring(next(data["report"] for data in visitor.components if "report" in data))


def strings(page, path):
    return [element.text_content() for element in page.xpath(path)]


def test_a_report_keeps_its_tables_and_methods_after_the_run_is_gone(visitor, ask, monkeypatch):
    run = train(visitor, corpus := add_text(visitor), method="svd")
    visitor.session.workspace.update(run, name="<i>River</i>")
    rows = visitor.open("explore", vectors=run, view="neighbours", word="otters", present=1).rows(
        "neighbours"
    )
    assert ask(visitor, "neighbours", note="<b>See</b> 鱼") == {"id": "1"}
    assert "Added to the report" in toasts(visitor)
    ask(visitor, "strips", svg=SVG)
    visitor.session.workspace.remove(run)
    visitor.session.workspace.remove(corpus)
    restart(monkeypatch)

    page = downloaded(visitor.other_tab())
    assert [strings(row, "td") for row in page.xpath("//tbody/tr")] == rows
    assert strings(page, "//p[@class='note']") == ["<b>See</b> 鱼"]
    assert base64.b64decode(page.xpath("//img/@src")[0].partition(",")[2]).decode() == SVG
    assert strings(page, "//h3") == ["<i>River</i>"] and "Shown in: Table 1, Figure 1" in page.text_content()
    assert "ec.train(" in strings(page, "//pre")[0] and "Levy" in " ".join(strings(page, "//li"))
    (link,) = set(page.xpath("//a/@href"))
    assert link.startswith("./explore?") and f"vectors={corpus}:" in link and "present" not in link
    assert visitor.app.session_state["workspace-key"] not in html.tostring(page, encoding="unicode")


def test_a_figure_names_only_the_runs_that_it_shows(visitor, ask):
    visitor.open("compare", corpus="animals", models="animals:count|animals:ppmi|animals:svd")
    figures = [data["figure"] for data in visitor.components if data["name"].startswith("cosines")]
    assert len({figure["file"] for figure in figures}) == 3
    ask(visitor, figures[1]["key"], svg=SVG)
    visitor.open("one_hot")
    ask(visitor, "memory", svg=SVG)
    compared, lesson = map(report_of(visitor).figure, report_of(visitor).items)
    assert [methods.label for methods in compared.methods] == ["PPMI · Animal sentences"]
    assert (lesson.methods, lesson.source, lesson.link) == ([], "", "one_hot?from=report")


def test_the_map_is_drawn_by_the_server_in_the_visitors_language(foreigner, ask):
    foreigner.open("map", vectors="chinese:svd", method="pca", colour="none")
    svg = ask(foreigner, "map", action="draw", view={})["svg"]
    assert ">猫<" in svg and ">⟦Map" in svg and ">⟦nearest" in svg and not foreigner.session.workspace.items()
    ask(foreigner, "map", view={})
    assert report_of(foreigner).figure(report_of(foreigner).items[0]).svg == svg
    assert not foreigner.open("files", view="report").untranslated


def test_a_map_is_drawn_in_the_queue_and_its_refusal_comes_back(visitor, ask, monkeypatch):
    threads, draw = [], print_figure.map_figure
    monkeypatch.setattr(
        print_figure, "map_figure", lambda *given: threads.append(threading.current_thread()) or draw(*given)
    )
    visitor.open("map", vectors="animals:svd", method="pca")
    assert "No word is in view" in ask(visitor, "map", view={"region": [1e6, 1e6, 2e6, 2e6]})["error"]
    assert [thread.name[:3] for thread in threads] == ["job"] and not visitor.session.workspace.items()


def test_a_refusal_goes_back_to_the_menu_and_nothing_is_stored(visitor, ask, monkeypatch):
    visitor.open("one_hot")
    assert "100,000" in ask(visitor, "memory", svg=SVG, note="x" * (MAX_NOTE + 1))["error"]
    assert "has changed" in ask(visitor, "absent", svg=SVG)["error"]
    monkeypatch.setattr(figure_menu, "MAX_SVG_BYTES", 10)
    assert "PNG" in ask(visitor, "memory", svg=SVG)["error"]
    assert not visitor.session.workspace.items()


def test_a_table_keeps_its_marks():
    table = plain_table({"run": ["a", "<b>"], "dim": [8, None]}, colours={0: "red"}, marked={(1, "dim")})
    page = html.fromstring(content(Entry("", "", Figure.from_json(Figure("", table=table).to_json()))))
    assert strings(page, "//td") == ["a", "8", "<b>", "–"]
    assert strings(page, "//tr[@class='wv-marked']") == ["a8"]
    assert strings(page, "//td[contains(@class, 'wv-differs')]") == ["–"]


def test_the_title_the_notes_and_the_order_are_edited(visitor):
    assert "Nothing is in the report" in visitor.open("files", view="report").text
    a, b, c = (report_of(visitor).add(Figure("map?word=cat", SVG), name).id for name in "abc")
    visitor.settle().app.text_input(key="report-title").set_value("Otters & 鱼")
    visitor.app.text_area(key=f"note-{b}").set_value("Mine")
    visitor.click(f"move-1-{c}").click(f"move1-{a}").click(f"remove-{c}")
    report_of(visitor).add(Figure("map?word=cat", SVG), "d")
    visitor.settle().app.text_area(key=f"note-{b}").set_value(long := "x" * (MAX_NOTE + 1))
    assert "100,000" in toasts(visitor.settle()) and visitor.app.text_area(key=f"note-{b}").value == long
    page = downloaded(visitor.click(f"move-1-{b}").other_tab())
    assert strings(page, "//figcaption") == ["Figure 1 · b", "Figure 2 · a", "Figure 3 · d"]
    assert strings(page, "//h1 | //p[@class='note']") == ["Otters & 鱼", "Mine"]


def test_a_long_note_is_stored_and_the_title_outlives_the_last_figure(visitor):
    figure = report_of(visitor.open("files", view="report")).add(Figure("map?word=cat", SVG), "a").id
    visitor.settle().app.text_input(key="report-title").set_value("Otters")
    visitor.app.text_area(key=f"note-{figure}").set_value(long := "水獭" * 5000)
    assert strings(downloaded(visitor.settle().other_tab()), "//p[@class='note']") == [long]
    visitor.click(f"remove-{figure}").session.workspace.delete_removed()
    assert visitor.other_tab().open("files", view="report").app.text_input[0].value == "Otters"
    assert report_of(visitor).add(Figure("map?word=cat", SVG), "b").about["report"] == "Otters"


def test_a_title_that_only_the_figures_hold_outlives_them_until_it_is_cleared(visitor):
    report = report_of(visitor.open("files", view="report"))
    report.workspace.add("figure-1", "figure", {"svg": SVG}, "a", {"report": "Rivers"})
    report.workspace.remove("figure-1")
    assert report.title == "Rivers"
    report.name("")
    assert report.title == ""


def test_a_strangers_figures_stay_inert_and_a_damaged_one_is_named(visitor):
    tag = '"><script>alert(1)</script>'
    methods = [{"label": tag, "paragraph": tag, "python": tag, "references": [tag], "reads": tag}]
    stored = {
        "picture": {"svg": f"<svg>{tag}</svg>", "link": "javascript:alert(1)", "methods": methods},
        tag: {"table": {"columns": [tag], "rows": [[tag]]}, "link": f"map?word={tag}", "source": tag},
        "torn": {"table": {"columns": 3}},
        "newer": {"format": 2},
    }
    workspace = visitor.open("files", view="report").session.workspace
    for place, (name, value) in enumerate(stored.items()):
        workspace.add(f"figure-{place}", "figure", value, name, {"note": tag, "report": tag, "place": tag})
    page = downloaded(visitor)
    assert "torn is damaged" in visitor.errors and "newer was added by a later version" in visitor.errors
    assert len(page.xpath("//figure")) == 2 and not page.xpath("//script | //svg")
    assert [link.partition("?")[0] for link in page.xpath("//@href")] == ["./map"]
    assert not any("<script" in data.get("html", "") for data in visitor.components)
