import numpy as np
import pytest
from scipy import sparse

import embedcore as ec
from embedcore.evaluation.comparison import neighbour_overlap
from embedcore.maps.clusters import clusters
from embedcore.vectors import queries
from embedcore.vectors.spellings import close_spellings
from embedcore.vectors.sums import parse_sum

WORDS = ["man", "woman", "king", "queen", "pebble", "e-mail", "nothing"]
ROWS = [[1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 1, 0], [0, 0, 0, 5], [0, 0, 1, 1], [0, 0, 0, 0]]


@pytest.fixture(params=[np.array, sparse.coo_matrix])
def royal(request):
    return ec.Vectors(WORDS, request.param(ROWS))


def test_queries_on_dense_and_sparse_rows(royal):
    assert royal.similarity("KING", "man") == pytest.approx(0.5**0.5)
    assert royal.neighbours("king", k=2) == [("man", pytest.approx(0.5**0.5)), ("queen", pytest.approx(0.5))]
    assert set(dict(royal.neighbours("king", k=99))) == set(WORDS) - {"king", "nothing"}
    assert royal.analogy("man", "king", "woman", k=1)[0][0] == "queen"
    assert (royal.similarity("nothing", "man"), royal.neighbours("nothing")) == (0, [])


def test_an_unknown_word_gets_close_spellings(royal):
    with pytest.raises(ec.InputError, match=r"'quen'.*queen"):
        royal.neighbours("quen")


@pytest.mark.parametrize(("typed", "meant"), [("dgo", "dog"), ("Teh", "the"), ("咖非", "咖啡")])
def test_the_likeliest_spelling_comes_first(typed, meant):
    words = ["do", "go", "ago", "ten", "tea", "南非", "除非", "非", "咖啡", "dog", "the"]
    assert close_spellings(words, typed)[0] == meant and not close_spellings(words, "猫")


def test_words_match_exactly_then_in_lower_case_only():
    vectors = ec.Vectors(["Paris", "paris", "masse", "café"], np.eye(4))
    assert [vectors.find(word) for word in ("Paris", "PARIS", "Maße", "Cafe\u0301")] == [0, 1, None, 3]


@pytest.mark.parametrize(
    ("words", "matrix", "cause"),
    [
        ("ab", [[1]], "2 words but 1 row\\."),
        ("aa", [[1], [2]], "twice"),
        ("a", [[np.nan]], "NaN"),
        ("a", [1], "shape"),
        ("", np.zeros((0, 3)), "shape"),
        ("ab", [[1], [1, 2]], "rectangle"),
        ("a", [["x"]], "rectangle"),
    ],
)
def test_bad_arrays_are_refused(words, matrix, cause):
    with pytest.raises(ec.InputError, match=cause):
        ec.Vectors(list(words), matrix)


def test_the_digest_sees_one_changed_cell():
    matrix = np.zeros((3000, 50))
    before = ec.Vectors(map(str, range(3000)), matrix.copy()).digest
    matrix[1234, 7] = 1e-9
    assert ec.Vectors(map(str, range(3000)), matrix).digest != before


@pytest.mark.parametrize("rule", ["3cosadd", "3cosmul"])
def test_analogy_ranks(royal, rule):
    ranking = queries.rank_analogy(royal, "man", "king", "woman", rule)
    assert (ranking.top(1)[0][0], ranking.rank("queen"), ranking.rank("king")) == ("queen", 1, None)
    assert queries.rank_analogy(royal, "man", "king", "woman", rule, allow_query=True).rank("woman") == 2


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("king - man + woman", [(1, "king"), (-1, "man"), (1, "woman")]),
        ("king*2", [(2, "king")]),
        ("king - (man - woman)", [(1, "king"), (-1, "man"), (1, "woman")]),
        ("（king+e-mail）/2 - [man × -3]", [(0.5, "king"), (0.5, "e-mail"), (3, "man")]),
        ("(1/4)*(2*(king - man))*3", [(1.5, "king"), (-1.5, "man")]),
        ("2*1990", [(2, "1990")]),
        ("king-man", [(1, "king"), (-1, "man")]),
        ("−man + 0.5 * king", [(-1, "man"), (0.5, "king")]),
        ("e-mail - -2*king", [(1, "e-mail"), (2, "king")]),
        ("king+King-man", [(2, "king"), (-1, "man")]),
        ("king－man＋woman", [(1, "king"), (-1, "man"), (1, "woman")]),
        ("０．５＊king ﹢ e‑mail", [(0.5, "king"), (1, "e-mail")]),
        *(
            (f"king{gap}{dash}{gap}man", [(1, "king"), (-1, "man")])
            for dash in [*"‐‒–—―﹣➖", "——"]
            for gap in ("", " ")
        ),
    ],
)
def test_sums_are_parsed(royal, text, terms):
    assert parse_sum(text, royal) == terms


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "missing"),
        ("king +", "missing"),
        ("king man", "between"),
        ("king - king", "cancel"),
        ("2000000*king", "over the limit"),
        ("print(1)", "between a bracket"),
        ("__import__", "not in the vocabulary"),
        ("(king", "do not match"),
        ("king)", "do not match"),
        ("king*man", "multiplied by a number"),
        ("king/0", "divided by a number"),
        pytest.param("(" * 5000, "nested", id="deep"),
    ],
)
def test_bad_sums_are_refused_and_never_run(royal, text, cause):
    with pytest.raises(ec.InputError, match=cause):
        queries.rank_sum(royal, parse_sum(text, royal))


def test_odd_one_out_and_axes(royal):
    assert queries.odd_one_out(royal, ["man", "king", "pebble", "queen"])[0] == ("pebble", 0)
    np.testing.assert_allclose(
        queries.along_axis(royal, ["king", "queen", "pebble"], ["man"], ["woman"]), [-0.5, 0.5, 0]
    )
    with pytest.raises(ec.InputError, match="same"):
        queries.along_axis(royal, ["king"], ["man"], ["man"])


def test_clusters_are_named_after_their_members(animals):
    names = clusters(ec.train(animals, "ppmi"), ["cat", "owl", "dog", "hawk"], 2)
    assert [set(name.split(", ")) for name in names] == [{"cat", "dog"}, {"owl", "hawk"}] * 2


def test_clusters_take_sparse_rows_with_wide_indices():
    matrix = sparse.csr_array([[1.0, 0.1], [0.1, 1], [1, 0], [0, 1]])
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)
    names = clusters(ec.Vectors(list("abcd"), matrix), list("abcd"), 2)
    assert [set(name.split(", ")) for name in names] == [{"a", "c"}, {"b", "d"}] * 2


def test_overlap_is_total_under_rotation_and_reordering_and_slight_for_noise():
    rng, words = np.random.default_rng(0), [str(i) for i in range(200)]
    matrix, turn = rng.normal(size=(200, 8)), np.linalg.qr(rng.normal(size=(8, 8)))[0]
    first = ec.Vectors(words, matrix)
    assert (neighbour_overlap(first, ec.Vectors(words[::-1], matrix[::-1] @ turn)).shared == 10).all()
    assert neighbour_overlap(first, ec.Vectors(words, rng.normal(size=(200, 8)))).shared.mean() < 1.5
