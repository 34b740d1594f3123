"""Vectors from elsewhere, whose words have capitals or marks."""

import numpy as np
import pytest

import embedcore as ec
from embedcore.evaluation import intrinsic
from embedcore.vectors.spellings import marked_forms


@pytest.mark.parametrize("candidates", [300_000, 70])
def test_analogies_ignore_case_as_gensim_does(candidates, tmp_path, monkeypatch):
    monkeypatch.setattr(intrinsic, "ANALOGY_CANDIDATES", candidates)
    rng = np.random.default_rng(0)
    stems, forms = rng.normal(size=(20, 12)), rng.normal(size=(2, 12))
    rows = {}
    for i, j, case in rng.permutation(list(np.ndindex(20, 2, 3)))[:90]:
        rows[f"{['ab', 'Ab', 'AB'][case]}{i}-{j}"] = stems[i] + forms[j] + 0.4 * rng.normal(size=12)
    questions = [f"ab{i}-0 Ab{i}-1 AB{j}-0 aB{j}-1" for i, j in np.ndindex(20, 20) if i != j]
    (path := tmp_path / "questions.txt").write_text("\n".join([": all", *questions]))
    theirs = pytest.importorskip("gensim.models").KeyedVectors(12)
    theirs.add_vectors(list(rows), list(rows.values()))
    accuracy, (section, _) = theirs.evaluate_word_analogies(str(path), restrict_vocab=candidates)
    answers = intrinsic.answer_analogies(ec.Vectors(rows, theirs.vectors), ec.load_analogies(path))
    asked = [tuple(map(str.upper, question)) for _, question in answers.asked]
    assert [q for q, right in zip(asked, answers.correct, strict=True) if right] == section["correct"]
    assert [q for q, right in zip(asked, answers.correct, strict=True) if not right] == section["incorrect"]
    assert 0.3 < answers.score()["score"] == accuracy < 1


@pytest.mark.parametrize(
    ("word", "forms"),
    [
        ("cat", ["/c/en/cat", "/c/de/cat", "cat_NOUN", "Cat|VERB", "cat/NN", "cat.n.01", "en:cat", "Cat"]),
        ("Sea Otter", ["/c/en/sea_otter", "Sea::Otter_PROPN"]),
        ("c++", ["c++_NOUN"]),
    ],
)
def test_marked_forms(word, forms):
    others = ["cat_food", "bobcat_NOUN", "/c/en/cats", "/c/en/wild_cat", "c_NOUN"]
    for form in forms:
        assert marked_forms([*others, form], word) == [form]
    assert marked_forms(others, word) == marked_forms(forms, " ") == []


def test_english_comes_first_among_many_languages():
    words = [f"/c/{language}/cat" for language in ("af", "ca", "cs", "da", "de", "el", "en")]
    assert marked_forms(words, "cat")[:2] == ["/c/en/cat", "/c/af/cat"]
