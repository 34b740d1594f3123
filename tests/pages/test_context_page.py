"""The Context page, with tiny encoders of random weights."""

import dataclasses
import re
import shutil
import threading

import pytest

import embedcore as ec
from embedcore.context import loading
from embedcore.context.clustering import pairwise_cosines
from embedcore.context.encoder import Encoder
from embedcore.resources import limits
from embedui.queries import encoders

CAT = {"corpus": "animals", "word": "cat"}


def points(visitor):
    return dict(re.findall(r'data-use="(\w+)" transform="translate\((.*?)\)', visitor.figure("uses")))


def test_it_opens_without_a_model_on_one_point_and_its_spread(visitor, places):
    visitor.open("context", by="word")
    assert "all 120 uses of “bank” **one vector**" in visitor.text and len(set(points(visitor).values())) == 1
    assert "they pulled the canoe up on the bank. [WordNet's sense: sloping land" in visitor.figure("uses")
    assert len(set(points(visitor.set(by="context")).values())) > 100 and "Cluster 2" in visitor.figure(
        "groups"
    )
    assert "a long ridge or pile" in visitor.set(colour="senses").figure("groups")
    assert "It never occurs in WordNet definitions" in visitor.set(word="zzzq").notices
    assert "Type a word" in visitor.set(word="").errors


def test_a_click_downloads_and_a_link_does_not(visitor, places, tiny_folder, monkeypatch):
    fetched = []

    def fetch(model, progress):
        fetched.append(model.repository)
        shutil.copytree(tiny_folder, places["distilbert"])

    monkeypatch.setattr(loading.PretrainedEncoder, "fetch", fetch)
    visitor.open("context", view="layers", encoder="/etc/own-model", **CAT)
    assert "Size: 268 MB. Licence: Apache 2.0." in visitor.text and not fetched
    assert len(points(visitor.click("Download (268 MB)"))) == 4
    assert fetched == ["tests/distilbert-base-uncased"]


def test_the_slider_runs_no_model_and_a_sentence_moves_no_other_point(visitor, downloaded, monkeypatch):
    top = points(visitor.open("context", view="layers", corpus="animals", word="the"))
    with monkeypatch.context() as patch:
        patch.setattr(Encoder, "states", None)
        assert len(set(points(visitor.set(layer=-1)).values())) == 1 and "same vector" in visitor.text
        assert points(visitor.set(layer=1)) != top and points(visitor.set(layer=2)) == top
    visitor.set(sentence="The cat sleeps in the house")
    assert points(visitor)["typed1"] in top.values() and "Closest match: **Cluster" in visitor.text
    assert "does not contain the word 'the'" in visitor.set(sentence="<b>then</b>").errors
    assert points(visitor) == top
    assert "truncated around the word" in visitor.set(sentence="the <i> " + "a " * 99).text
    assert "<i>" not in visitor.figure("uses")


def test_two_sentences_show_their_pieces_and_the_librarys_cosine(visitor, downloaded, tiny_folder):
    given = {"first": "a cat by the river", "second": "money in a bank, and he and she on the Cat"}
    visitor.open("context", view="pair", **CAT, **given)
    assert re.findall(r'wv-centre">(.*?)<', visitor.figure("pieces-first")) == ["c", "##a", "##t"]
    (cosine,) = pairwise_cosines(ec.load_encoder(tiny_folder).in_context(given.values(), "cat"))
    assert (
        cosine < 0.99
        and f"from 1.00 in the input embeddings to **{cosine:.2f}**" in visitor.text
        and "random words from Animal" in visitor.text
    )
    assert "Type two sentences" in visitor.set(word="zebra").notices


def test_every_use_in_a_typed_sentence_counts_in_any_inflection(visitor, downloaded):
    text = "The cats saw a cat catch it"
    visitor.open("context", view="layers", sentence=text, **CAT)
    assert [name for name in points(visitor) if "typed" in name] == ["typed1", "typed2"]
    assert visitor.text.count("the nearest coloured use") == 2 and not visitor.errors
    visitor.open("context", view="pair", first=text, second="two cats", **CAT)
    assert re.findall(r'wv-centre">(.*?)<', visitor.figure("pieces-first")) == ["c", "##a", "##t", "##s"]
    assert re.findall(r'wv-centre">(.*?)<', visitor.set(first_use=2).figure("pieces-first"))[-1] == "##t"


def test_a_typed_use_is_matched_to_a_colour_that_is_drawn(visitor, downloaded):
    visitor.open("context", view="layers", uses=20, colour="senses", sentence="a huge bank of earth")
    assert "Closest match: **a long ridge or pile**" in visitor.text and "Cluster" not in visitor.text


def test_a_chinese_word_gets_the_chinese_encoder(visitor, downloaded):
    visitor.open("context", view="pair", corpus="everyday_zh")
    assert (visitor.widget("word").value, visitor.widget("encoder").value) == ("苹果", "chinese")
    assert "not trained on the language" in visitor.set(encoder="minilm").text
    assert "no subwords for this word" in visitor.set(word="猫").text


def test_the_comparison_adds_the_encoder_once_it_is_here(visitor, places, tiny_folder):
    visitor.open("context", view="measured", vectors="animals:svd")
    assert (
        "**Static vector** labels exactly the same uses correctly as **Most frequent sense**" in visitor.text
    )
    assert "lacks most of their words" in visitor.text and "**Encoder**" not in visitor.text
    shutil.copytree(tiny_folder, places["distilbert"])
    assert "**Encoder**" in visitor.settle().text
    assert "needs dense vectors" in visitor.set(vectors="glosses:count").notices


def test_the_input_table_goes_to_the_other_pages(visitor, downloaded):
    visitor.open("context", view="table", **CAT)
    nearest = visitor.rows("in-table")[0][0]
    (name,) = visitor.click("Use these vectors on the other pages").session.vectors
    visitor.open("compare", corpus="animals", models=f"animals:count|{name}", word="cat")
    assert visitor.errors == "" and visitor.rows("neighbours-1")[0][0] == nearest
    for page in ("map", "explore", "evaluate"):
        assert visitor.open(page, vectors=name, models=name, method="pca").errors == ""


@pytest.mark.parametrize("view", ["layers", "pair", "measured", "table"])
def test_no_text_escapes_translation_with_an_encoder(foreigner, downloaded, view):
    foreigner.open("context", view=view, vectors="animals:svd", **CAT)
    assert not [text for text in foreigner.untranslated if "distilbert" not in text]


def test_one_encoder_is_held_and_only_while_it_is_used(downloaded, monkeypatch):
    hosted = dataclasses.replace(limits.PROFILES["hosted"], encoder_idle_seconds=0.05)
    monkeypatch.setitem(limits.PROFILES, "local", hosted)
    assert list(loading.available_encoders()) == ["distilbert", "minilm", "chinese"]
    holder, held, load = encoders.EncoderCache(), [], encoders._loaded
    monkeypatch.setattr(encoders, "_loaded", lambda model: held.append(holder.model) or load(model))
    released, release = threading.Event(), holder.release
    holder.release = lambda: (release(), released.set())
    for name in ("minilm", "chinese"):
        assert (
            holder.use(loading.PRETRAINED_ENCODERS[name], lambda encoder: encoder.name)
            == loading.PRETRAINED_ENCODERS[name].repository
        )
    assert held == [None, None] and released.wait(10) and holder.model is None


def test_without_transformers_the_first_part_works_and_the_rest_says_why(visitor, monkeypatch):
    monkeypatch.setattr("embedcore.context.loading.importlib.util.find_spec", lambda name: None)
    assert points(visitor.open("context", corpus="animals", word="cat", wordnet=0))
    assert "pip install transformers" in visitor.set(view="layers").errors
