import re

import numpy as np
import pytest

import embedcore as ec
from embedui.figures.plane import Plane
from embedui.frame.escaping import plain
from embedui.session.session_workspace import SessionWorkspace

HOSTILE = ["<b>x</b>", "![x](y)", "$x$", "=1+1", "1990", "http://a.example", '"><i>', ":smile:", "猫"]


@pytest.fixture
def hostile(visitor):
    """A visitor with a corpus of words that could be taken for markup; and its id."""
    rng, session = np.random.default_rng(0), SessionWorkspace()
    name = session.add_corpus(
        ec.Corpus.from_sentences((rng.permutation(HOSTILE).tolist()[:5] for _ in range(30)), "<b>x</b>")
    )
    visitor.app.session_state["session"] = session
    return visitor, name


@pytest.mark.parametrize(
    ("page", "view"),
    [
        ("home", ""),
        ("train", "corpus"),
        ("train", "train"),
        ("map", "map"),
        ("files", "shelf"),
        ("files", "vectors"),
        ("skipgram", "update"),
        ("models", "window"),
        *(("counts", view) for view in ("company", "fill", "weigh", "assignment")),
        *(("compare", view) for view in ("columns", "neighbours", "scorecard", "one_idea")),
        *(("explore", view) for view in ("analogy", "neighbours", "sum", "odd", "axes", "guided")),
    ],
)
def test_users_words_stay_text(hostile, page, view):
    visitor, name = hostile
    visitor.open(
        page,
        view=view,
        corpus=name,
        vectors=f"{name}:skipgram",
        run=f"{name}:skipgram",
        method="pca",
        stage=5 if page == "skipgram" else "",
    )
    assert visitor.errors == ""
    figures = [figure for data in visitor.components for figure in data.get("slides", [data])]
    markup = "".join(figure.get("html", "") for figure in figures) + "".join(
        chart.proto.spec for chart in visitor.app.get("plotly_chart")
    )
    assert "<b>x" not in markup and "<i>" not in markup and "\\u003cb\\u003ex" not in markup
    prose = " ".join(
        re.sub(r"(?ms)^(> )?\$\$\n.*?\n(> )?\$\$$", "", element.value)  # formulas have their own escaping
        for element in [*visitor.app.markdown, *visitor.app.caption]
    )
    assert not any(word in prose for word in ("<b>x", "![x](y)", "$x$", "http://", ":smile:"))
    assert not any(re.search(r"(^|,)=1", data.get("csv") or "", re.MULTILINE) for data in visitor.components)


def test_plain_text_changes_nothing_but_escapes():
    assert all(re.sub(r"\\(.)|\u2060", r"\1", plain(word)) == word for word in HOSTILE)


def test_labels_in_the_plane_never_overlap():
    plane = Plane()
    for i in range(8):
        plane.point(np.array([1.0, 1.0]), label=f"word{i}")
    boxes = np.array(re.findall(r'<text x="([\d.]+)" y="([\d.]+)"[^>]*>word', plane.svg()), float)
    gaps = np.abs(boxes[:, None] - boxes[None])[np.triu_indices(len(boxes), 1)]
    assert len(boxes) >= 5 and ((gaps[:, 0] > 38) | (gaps[:, 1] > 13)).all()
