"""Every view of every page. `view_checks/` says what each must show."""

import importlib
import re
from unittest.mock import ANY

import numpy as np
import pytest

from embedui.frame.navigation import PAGES
from tests.pages import screen
from tests.pages.view_checks.registry import ENTRIES, Shown, parameters

for group in ("learn", "experiment", "further", "bias", "documents", "classroom", "exercises"):
    pytest.register_assert_rewrite(f"tests.pages.view_checks.{group}")
    importlib.import_module(f"tests.pages.view_checks.{group}")

SWITCHES = ("view", "part", "failing", "start")  # the URL parameters that choose a view, outermost first
MANGLED = ["-1", "1e999", "nan", "<b>x</b>", "glosses:skipgram:dim=-4", ""]


def unchecked_views(visitor, entry):
    """The labels of the views that this one's switches offer, and that no entry opens."""
    here, missing = parameters(entry.query), []
    for switch in visitor.app.segmented_control:
        page, _, name = switch.key.partition("#")[0].partition(".")
        if name in SWITCHES:
            queries = [parameters(other.query) for other in ENTRIES if other.page == page]
            values = {q.get(name) for q in queries if name == "view" or q.get("view") == here.get("view")}
            opened = {switch.format_func(value) if value else switch.options[0] for value in values}
            missing += [label for label in switch.options if label not in opened]
    return missing


def assert_nothing_is_empty(shown):
    for data in shown.visitor.components:
        for table in re.findall(r"<table.*?</table>", data.get("html", "")):
            cells = re.findall(r"<td[^>]*>(.*?)</td>", table.replace("<td></td><th", "<th"))  # no corner
            assert set(cells) - {"–"}, data["name"]
    for name, traces in shown.charts.items():
        numbers = [np.asarray(trace[axis]) for trace in traces for axis in "xy"]
        assert numbers and all(values.size for values in numbers), name
        assert all(np.isfinite(values).all() for values in numbers if values.dtype.kind == "f"), name
    assert all(scene.get("count") or scene["words"] for scene in shown.scenes)
    assert not [text for text in screen.all_words(shown.visitor) if re.search(r"\b(nan|NaN|inf)\b", text)]


def test_every_page_has_an_entry():
    assert {entry.page for entry in ENTRIES} == set(PAGES)


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: f"{entry.page}?{entry.query}")
def test_the_view_shows_what_it_must(visitor, entry, request):
    for name in entry.fixtures:
        request.getfixturevalue(name)
    shown = Shown(visitor.open(entry.page, **parameters(entry.query)), entry.query, request.getfixturevalue)
    assert visitor.app.title[0].value == PAGES[entry.page].title
    assert visitor.errors == ""
    assert len(visitor.app.info) == bool(entry.notice) and entry.notice in visitor.notices, visitor.notices
    assert shown.figures == [ANY if name == "*" else name for name in entry.figures]
    assert not unchecked_views(visitor, entry), "each view needs an entry in view_checks/"
    assert not visitor.ill_written_numbers
    assert_nothing_is_empty(shown)
    entry.check(shown)


def test_a_view_without_an_entry_is_found(visitor, monkeypatch):
    others = [
        entry for entry in ENTRIES if "part=weights" not in entry.query and "view=cost" not in entry.query
    ]
    monkeypatch.setitem(globals(), "ENTRIES", others)
    entry = next(entry for entry in others if entry.query == "view=glove&corpus=chinese")
    assert unchecked_views(visitor.open("models", **parameters(entry.query)), entry) == [
        "Training speed",
        "Weighting",
    ]


@pytest.mark.parametrize("page", PAGES)
def test_a_mangled_link_falls_back_to_defaults(visitor, page):
    widgets = [
        widget
        for widget in visitor.open(page).app
        if (getattr(widget, "key", None) or "").startswith(f"{page}.")
    ]
    before = {widget.key: widget.value for widget in widgets if not widget.type.startswith(("text", "multi"))}
    for junk in MANGLED:
        visitor.open(page, **{key.partition(".")[2]: junk for key in before})
        assert {key: visitor.app.session_state[key] for key in before} == before
        assert visitor.errors == ""


@pytest.mark.parametrize(
    ("page", "query"), [(entry.page, entry.query) for entry in ENTRIES if not entry.fixtures]
)
def test_no_text_escapes_translation(foreigner, page, query):
    assert not foreigner.open(page, **parameters(query)).untranslated
