import re

import numpy as np
import pytest

import embedcore as ec
from embedui.session.report import Report
from tests.pages.view_checks.registry import parameters

ROYAL, TRAINED = "royalty:svd", "royalty:skipgram"
VIEWS = ["", "part=words", "part=several", "view=remove", "view=remove&part=vectors", "view=remains"]


def test_explores_old_address_leads_here_with_its_lists_and_only_once(visitor):
    old = {"vectors": ROYAL, "x": "king, prince", "y": "queen, princess", "male": "he, man", "female": "she"}
    visitor.open("explore", view="guided", start="bias", a="walk", **old)
    assert visitor.app.title[0].value == "Bias"
    assert visitor.query == dict(zip(["vectors", "x", "y", "a", "b"], old.values(), strict=True))
    assert "No conclusion" in visitor.text and "p =" not in visitor.text
    assert visitor.open("explore").app.title[0].value == "Explore"


def test_swapped_targets_are_a_reversed_association_and_no_longer_the_named_test(visitor):
    def result():
        return [float(re.search(rf"{name} ([-\d.]+)\*\*", visitor.text)[1]) for name in ("size is", "p =")]

    assert "X leans towards A more" in visitor.open("bias", test="instruments-weapons").text
    size, p = result()
    x, y = (visitor.widget(name).value for name in "xy")
    assert "reversed" in visitor.set(x=y, y=x).text and result() == [-size, p]
    assert "original study" not in visitor.text and "Edited" in " ".join(visitor.widget("test").options)
    assert "original study" in visitor.click("Restore the lists").text


def test_lists_that_overlap_are_named(visitor):
    assert "X and Y both have: king" in visitor.open("bias", vectors=ROYAL, y="man, king").errors
    assert "left out of the targets: king" in visitor.open("bias", vectors=ROYAL, a="crown, king").text


def test_debiased_vectors_join_the_workspace_and_are_scored_beside_the_original(visitor):
    visitor.open("bias", vectors=TRAINED, view="remove", part="vectors").click("keep-debiased")
    ((identity, (name, vectors)),) = visitor.session.vectors.items()
    assert name.endswith("debiased") and vectors.similarity("crown", "he") == pytest.approx(
        vectors.similarity("crown", "she"), abs=1e-5
    )
    (link,) = (link.proto for link in visitor.app.main.get("page_link") if link.proto.label == "Evaluate")
    assert parameters(link.query_string)["models"] == f"{identity}|{TRAINED}"
    assert visitor.open("evaluate", models=f"{identity}|{TRAINED}").errors == ""
    assert visitor.open("files", view="vectors", vectors=identity).errors == ""
    assert "came without their text" in visitor.open("bias", vectors=identity, view="sources").notices


@pytest.mark.parametrize(
    ("query", "figure", "cited"),
    [
        ("part=words", "influence", "Caliskan"),
        ("part=seeds&seeds=3", "compared", "Caliskan"),
        ("view=remove&vectors=everyday_zh:svd", "stage-picture-3", "Bolukbasi"),
        ("view=remains&vectors=everyday_zh:svd&each=20", "words", "Gonen"),
        ("view=sources", "sources", "Brunet"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*skipped")
def test_each_part_goes_into_the_report_with_its_methods_and_a_script_that_runs(
    visitor, ask, query, figure, cited
):
    visitor.open("bias", **{"vectors": ROYAL} | parameters(query))
    assert "error" not in ask(visitor, figure, svg="<svg/>")
    report = Report(visitor.session.workspace)
    training, methods = report.figure(report.items[0]).methods
    assert (
        "SVD" in training.paragraph and cited in methods.paragraph and cited in " ".join(methods.references)
    )
    exec(methods.python, names := {})
    if summary := getattr(names.get("result"), "summary", None):
        assert summary in methods.paragraph


def test_one_button_checks_the_ranking_and_a_document_opens_on_its_sentences(visitor):
    lines = list(map(" ".join, ec.load_corpus("royalty").sentences()))
    texts = [
        " ".join(f"{line.capitalize()} <b>." for line in lines[i : i + 2]) for i in range(0, len(lines), 2)
    ]
    corpus = visitor.open("files").session.add_corpus(ec.Corpus.from_texts(texts, name="mine"))
    visitor.open("bias", vectors=f"{corpus}:ppmi", view="sources", rank=1)
    parts = [float(row[0].replace("−", "-")) for row in visitor.rows("document")]
    assert sum(parts) == pytest.approx(float(visitor.rows("sources")[0][1]), abs=1e-3)
    assert "without as many at random" not in visitor.text and "<b>." not in visitor.figure("sources")
    assert "without as many at random" in visitor.click("retrain").text and visitor.errors == ""


@pytest.mark.parametrize("query", [*VIEWS, "part=frequency", "view=sources"])
def test_chinese_vectors_open_on_chinese_lists(foreigner, query):
    foreigner.open("bias", vectors="everyday_zh:svd", **parameters(query))
    assert (foreigner.errors, foreigner.notices) == ("", "") and not foreigner.untranslated
    assert "written" in foreigner.text and "unbiased" not in foreigner.text


@pytest.mark.parametrize("shape", [(26, 4), (26, 1), (2, 3), (1, 1)], ids=str)
def test_awkward_vectors_get_a_result_or_a_reason(visitor, shape):
    words = ["one two", ",", "a:b", "nil", "Twin", "twin", "<i>$x$", *(f"w{i}" for i in range(19))]
    rows = np.random.default_rng(0).normal(size=(26, 4))
    rows[3], rows[5] = 0, 2 * rows[4]
    vectors = ec.Vectors(words[: shape[0]], rows[: shape[0], : shape[1]])
    identity = visitor.open("files").session.add_vectors(vectors, "mine")
    for query in VIEWS:
        visitor.open("bias", vectors=identity, **parameters(query))
        assert visitor.errors == "" and (visitor.notices or visitor.components), query
        assert not re.search(r"\bnan\b", visitor.text), query
