import re

import numpy as np
import pytest

import embedcore as ec
from embedcore.counts import retrieval
from embedui.views.one_hot.captions import about_averages, about_dimensions, about_dot_products, about_ranking
from tests.pages.conftest import unescaped


@pytest.mark.parametrize("name", ["animals", "chinese", "royalty"])
def test_a_document_ranks_first_only_when_it_stands_alone(corpora, run, name):
    documents = [list(line) for line in corpora[name].sentences()]
    texts, branches = [" ".join(line) for line in documents], set()
    for word in [*corpora[name].vocabulary.words, "absent"]:
        known = [word] if word != "absent" else []
        for scores in (
            retrieval.by_counts(documents, [word]),
            retrieval.by_tfidf(documents, [word]),
            retrieval.by_vectors(documents, known, run(name, "svd")),
        ):
            text, rounded = unescaped(about_ranking("X", scores, texts)), [round(float(s), 3) for s in scores]
            tied = rounded.count(max(rounded))
            if not any(rounded):
                assert "every document scores 0" in text
            elif tied > 1:
                assert f"tie for first: {tied} documents score {max(rounded):.3f}" in text
            else:
                assert f"ranks first: “{texts[int(np.argmax(rounded))]}”" in text
            branches.add(min(tied, 2) * any(rounded))
    assert branches == {0, 1, 2}


def test_one_document_is_not_a_ranking():
    assert "only one document" in about_ranking("X", np.array([0.4]), ["a cat"])


@pytest.mark.parametrize("name", ["animals", "chinese"])
@pytest.mark.parametrize(
    ("method", "said"),
    [
        ("onehot", "one-hot vectors again"),
        *((method, "are counted, not learned") for method in ("count", "ppmi")),
        *((method, "computed from counts, not learned") for method in ("tfidf", "svd")),
        *((method, "are learned") for method in ("skipgram", "cbow")),
    ],
)
def test_dimensions_are_learned_only_by_training(run, name, method, said):
    vectors = run(name, method)
    assert said in about_dimensions(vectors, 6)
    assert (f"first 6 of E's {vectors.dim} " in about_dimensions(vectors, 6)) == (vectors.dim > 6)
    assert "first" not in about_dimensions(vectors, vectors.dim)
    assert ("similar words match" in about_averages(vectors)) == (method != "onehot")


def test_nothing_is_claimed_of_a_files_dimensions(tmp_path):
    (tmp_path / "v.txt").write_text("cat 1 2\ndog 2 1\n")
    assert "does not say" in about_dimensions(ec.load_vectors(tmp_path / "v.txt"), 2)


@pytest.mark.parametrize("size", [2, 3, 12])
def test_no_dot_product_is_given_twice(size):
    words = [f"w{i}" for i in range(size)]
    pairs = re.findall(r"“(\w+)” · “(\w+)” = \*\*0\*\*", about_dot_products(words, np.eye(size)))
    assert len(set(pairs)) == len(pairs) == min(size - 1, 2) and all(a != b for a, b in pairs)
