import numpy as np
import pytest

import embedcore as ec
from embedui.work.shelf import Shelf


def test_pasted_text_is_trained_and_every_page_can_pick_it(visitor, stranger):
    visitor.open("train", view="own")
    visitor.app.text_area(key="pasted-text").set_value(
        "Otters swim fast. Herons swim slowly. Otters eat fish."
    )
    assert "**9 tokens** in 3 sentences" in visitor.settle().text
    visitor.click("Use this corpus").set(dim=4)
    assert "Estimated time" in visitor.text
    run = visitor.click("Train").query["run"]
    assert "7 × 4" in visitor.figure("run-facts")
    for page in ("home", "map", "explore"):
        assert any(
            "pasted text" in option
            for option in visitor.open(page).app.selectbox(key=f"{page}.vectors").options
        )
    assert len(visitor.open("map", vectors=run).scenes[0]["words"]) == 7
    assert not any(
        "pasted" in option for option in stranger.open("map").app.selectbox(key="map.vectors").options
    )
    assert "private upload" in stranger.open("map", vectors=run).errors


def test_train_explains_refusals_and_keeps_its_controls(visitor):
    assert "learning rate" in visitor.open("train", corpus="animals", lr=80).click("Train").errors
    assert "minimum count" in visitor.open("train", corpus="animals", min_count=999).errors
    assert visitor.set(min_count=1).errors == ""


def test_a_model_with_no_kernel_defaults_to_a_labelled_subset(visitor):
    assert "subset of" in visitor.open("train", loss="softmax").text
    assert "subset of" not in visitor.set(whole=True).text and "for 1,770,779 tokens" in visitor.text


def test_a_link_cannot_start_work_past_the_hosted_limits(visitor, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    for recipe in (
        "glosses:skipgram:epochs=9999",
        "glosses:skipgram:threads=200",
        "glosses:svd:dim=2000",
        "glosses:cbow:loss=softmax",
    ):
        assert "limit" in visitor.open("explore", vectors=recipe).errors


def test_a_visitors_own_data_is_bounded_and_a_refusal_loses_nothing(monkeypatch, animals):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    shelf = Shelf()
    name = shelf.add_corpus(animals)
    with pytest.raises(ec.InputError, match="limit of 40 MB"):
        shelf.add_vectors(ec.Vectors(["a"], np.ones((1, 6_000_000))), "large")
    assert (list(shelf.corpora), shelf.vectors) == ([name], {})
