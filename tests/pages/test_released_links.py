"""A link made with release 0.1.0 opens the same view in every later release."""

import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

FILE = Path(__file__).parents[1] / "release" / "links.txt"
# These ask for long runs. Their widgets are drawn first, so the runs are cancelled.
SLOW = [
    "models?view=order&family=cbow&word=slowly",
    "models?view=cost",
    "evaluate?view=task&models=animals:svd&task=topic&examples=50&unseen=0",
    "evaluate?view=task&models=animals:svd&task=review_topics&examples=1000",
    "tasks?view=transfer&data=topic&vectors=animals:svd&seeds=2&unseen=0",
]


def links():
    for line in FILE.read_text("utf-8").splitlines():
        if choices := re.fullmatch(r"([^#].*)\{(.*)\}(.*)", line):
            yield from (choices[1] + choice + choices[3] for choice in choices[2].split(","))
        elif line and not line.startswith("#"):
            yield line


def parts(link):
    """The page, its parameters, and the names of those that have no widget."""
    page, _, query = link.partition("?")
    given = dict(parse_qsl(query))
    unseen = [name[1:] for name in given if name.startswith("!")]
    return page, {name.lstrip("!"): value for name, value in given.items()}, unseen


def as_in_a_link(value):
    return (
        "|".join(value) if isinstance(value, list) else str(int(value) if isinstance(value, bool) else value)
    )


def shown(visitor, names):
    widgets = {getattr(widget, "key", None): widget for widget in visitor.app}
    keys = {name: f"{visitor.page}.{name}" for name in names}
    return {name: as_in_a_link(widgets[key].value) for name, key in keys.items() if key in widgets}


def content(visitor):
    styles = [element.proto.body for element in visitor.app.get("html")]
    return visitor.text, visitor.components, [button.label for button in visitor.app.button], styles


@pytest.mark.parametrize("link", list(links()), ids=lambda link: link[:60])
def test_a_page_takes_up_its_link(visitor, link):
    page, query, unseen = parts(link)
    # The Train page names its run in a heading, and opens on a long one without it.
    widgets = {name: value for name, value in query.items() if name not in (*unseen, "run")}
    visitor.open(page, **query)
    if query.get("start") == "bias":  # that view has moved to a page of its own
        visitor.page, renamed = "bias", {"male": "a", "female": "b"}
        widgets = {renamed.get(name, name): widgets[name] for name in widgets.keys() - {"view", "start"}}
    assert shown(visitor, widgets) == widgets
    assert visitor.errors == ""
    whole = content(visitor)
    for name in unseen:
        without = type(visitor)().open(page, **{key: value for key, value in query.items() if key != name})
        assert content(without) != whole, f"{name} had no effect"


@pytest.mark.parametrize("link", SLOW)
def test_a_slow_page_takes_up_its_link(visitor, monkeypatch, link):
    page, query, _ = parts(link)
    monkeypatch.setattr(visitor, "settle", visitor.app.run)
    visitor.open(page, **query)
    found = shown(visitor, query)
    while cancel := [button for button in visitor.app.button if (button.key or "").startswith("cancel-")]:
        cancel[0].click().run()
    assert found == query
    assert not visitor.app.exception and visitor.errors == ""


def test_run_names_the_run_that_is_watched(visitor, stranger):
    visitor.open("train", corpus="animals", run="animals:svd:dim=4", watch="owl")
    stranger.open("train", corpus="animals", run="animals:svd:dim=3", watch="owl")
    assert "hawk" in str(visitor.components) and visitor.components != stranger.components


def test_revealed_shows_a_stops_answer(visitor):
    assert visitor.open("files", stop=1, revealed=1).app.success


def test_notes_unfolds_the_prose_for_a_presenter(visitor, stranger):
    assert content(visitor.open("files", present=1, notes=1)) != content(stranger.open("files", present=1))


def test_search_starts_the_contest(visitor, stranger):
    query = {"view": "one_idea", "corpus": "banking", "trials": 2}
    assert content(visitor.open("compare", **query, search=1)) != content(stranger.open("compare", **query))


def test_added_marks_a_run_on_the_shelf(visitor):
    visitor.open("train", corpus="animals", run="animals:svd:dim=4")
    before = content(visitor.open("files", view="shelf"))
    assert content(visitor.open("files", view="shelf", added="animals:svd:dim=4")) != before
