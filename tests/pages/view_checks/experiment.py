"""The pages under Experiment."""

import re

import numpy as np
import pytest
from scipy.spatial import procrustes
from scipy.stats import spearmanr
from sklearn.decomposition import PCA

import embedcore as ec
from embedcore.evaluation.intrinsic import builtin_analogies, builtin_pairs
from tests.pages.view_checks import reference as ref
from tests.pages.view_checks.registry import number, rounds_to, view

RUN = "run-facts loss watched"


@view("train", RUN, "", "run=animals:mangled", *(f"method={m}" for m in ("onehot", "svd", "cbow", "cw")))
@view("train", RUN, "corpus=animals&method=glove&run=animals:glove")
@view("train", RUN, "corpus=animals&loss=hierarchical&run=animals:skipgram:loss=hierarchical")
@view("train", "run-facts vectors watched", "run=animals:count")
def finished_run(shown):
    name = shown.query.get("run", "mangled")
    vectors = ref.run(shown) if name.endswith("mangled") else ref.run(shown, name)
    assert shown.labels("run-facts")[1] == f"{len(vectors):,} × {vectors.dim}"
    for word, nearest in shown.rows("watched"):
        best = vectors.neighbours(word, 1)[0][1]
        assert ref.cosines(vectors, word, nearest.split(", ")[:1]) == rounds_to(best)
    if vectors.origin.losses:
        assert shown.charts["loss"][0]["y"][-1] == pytest.approx(vectors.origin.losses[-1])


@view("train", RUN, "run=chinese:cbow&snapshot=2")
def snapshot(shown):
    vectors = ref.run(shown, "chinese:cbow")
    earlier = ec.Vectors(vectors.words, vectors.origin.snapshots.frames[2])
    for word, nearest in shown.rows("watched"):
        assert nearest.split(", ")[0] == earlier.neighbours(word, 1)[0][0]


@view("train", "runs", "view=runs", notice="No scores on WordSim-353", fixtures=["own_run"])
def run_table(shown):
    (row,) = shown.rows("runs")
    assert "Animal sentences" in row[0] and str(len(ref.word_counts("animals"))) in row


@view("train", "tokens commonest preview-frequencies", "view=corpus")
def corpus_preview(shown):
    counts = ref.word_counts("glosses")
    assert shown.rows("commonest")[:5] == [[word, f"{count:,}"] for word, count in counts.most_common(5)]
    assert f"**{counts.total():,} tokens**" in shown.text


@view("train", "tokens commonest preview-frequencies", "view=own")
@view("files", "tokens commonest preview-frequencies")
def text_preview(shown):
    words = re.findall(r"\w+", shown.visitor.app.text_area[0].value.lower())
    assert shown.numbers("commonest", 1) == [words.count(word) for word in shown.column("commonest", 0)]
    assert f"**{len(words)} tokens**" in shown.text


def points_of(scene):
    return np.reshape(scene["points"], (len(scene["words"]), scene["dims"])).astype(float)


@view(
    "map",
    "map neighbours examples",
    "",
    "dims=3&method=pca",
    "method=tsne&count=100",
    "scope=list",
    "scope=around&vectors=glosses:ppmi",
    *(f"method=pca&colour={colour}" for colour in ("frequency", "category", "similarity", "kept", "none")),
)
def one_map(shown):
    (scene,), vectors = shown.scenes, ref.run(shown, shown.value("vectors"))
    words, scope = scene["words"], shown.value("scope")
    if scope == "frequent":
        assert words == vectors.words[: shown.value("count")]
    elif scope == "around":
        assert words[:3] == ["ship", *(word for word, _ in vectors.neighbours("ship", 2))]
    else:
        assert words == shown.words("list")
    unmapped = set(vectors.words) - set(words) if "ship" in words else set()
    cosines = ref.all_cosines(vectors, vectors["ship"])
    ref.assert_best(shown, "neighbours", vectors, cosines, unmapped | {"ship"})
    if shown.value("method") == "pca":
        expected = PCA(scene["dims"], svd_solver="full").fit_transform(ref.unit(vectors, words))
        assert procrustes(expected, points_of(scene))[2] < 1e-3
    colour = shown.value("colour")
    assert len(scene.get("shades", [])) == len(words) * (colour != "none")
    if colour in ("frequency", "similarity"):
        values = vectors.origin.counts if colour == "frequency" else cosines
        by_value = np.array(scene["shades"])[np.argsort(values[: len(words)])]
        assert (np.diff(by_value) >= 0).all() and len(set(by_value)) == len(scene["legend"]) > 4


@view("map", "map map", "view=seeds&count=200")
def two_seeds(shown):
    first, second = shown.scenes
    assert first["words"] == second["words"] == ref.run(shown).words[:200]
    assert first["points"] != second["points"] and second["title"].startswith("Seed 1")


@view("map", "map", "view=film")
def training_animation(shown):
    (scene,), vectors = shown.scenes, ref.run(shown)
    assert scene["captions"] == [f"epoch {epoch:.2f}" for epoch in vectors.origin.snapshots.epochs]
    expected = PCA(2, svd_solver="full").fit_transform(ref.unit(vectors, scene["words"]))
    assert procrustes(expected, np.reshape(scene["frames"][-1], (-1, 2)).astype(float))[2] < 1e-3


@view(
    "explore",
    "arrows answers",
    "",
    "rule=3cosmul&allow=1",
    "vectors=glosses:ppmi",
    "vectors=chinese:skipgram",
    "view=guided&start=fails",
)
def analogy(shown):
    vectors, query = ref.run(shown, shown.value("vectors")), [shown.value(name) for name in "abc"]
    a, b, c = (ref.all_cosines(vectors, vectors[word]) for word in query)
    scores = b - a + c if shown.value("rule") == "3cosadd" else (b + 1) * (c + 1) / 2 / (a + 1 + 2e-6)
    ref.assert_best(shown, "answers", vectors, scores, [] if shown.value("allow") else query)
    assert set(query) <= set(shown.labels("arrows"))


@view("explore", "neighbours strips examples", "view=neighbours")
@view("explore", "neighbours", "view=sure")
def neighbours(shown):
    ref.assert_neighbours(shown, "neighbours", ref.run(shown), "ship")


@view("explore", "by-keyword by-meaning", "view=search")
def search(shown):
    assert len(shown.rows("by-keyword")) == len(ref.sentences_with("glosses", "motel"))
    assert all("motel" in sentence for sentence in shown.column("by-keyword", 0))
    missed = sum("motel" not in sentence for sentence in shown.column("by-meaning", 0))
    assert f"{missed} of the 6 listed" in shown.text


@view("explore", "answers strips", "view=sum")
def sums(shown):
    vectors, words = ref.run(shown), ["king", "man", "woman"]
    ref.assert_best(
        shown, "answers", vectors, ref.all_cosines(vectors, [1, -1, 1] @ ref.unit(vectors, words)), words
    )


def assert_cosine_heatmap(shown, figure, vectors, digits=2):
    words, _, values = shown.heatmap(figure)
    rows = ref.unit(vectors, words)
    assert values == rounds_to(rows @ rows.T, digits)
    return words


@view("explore", "means cosines", "view=odd")
def odd_one_out(shown):
    vectors = ref.run(shown)
    assert assert_cosine_heatmap(shown, "cosines", vectors) == shown.words("group")
    odd, *others = shown.column("means", 0)
    assert odd == "violin" and shown.numbers("means", 1)[0] == rounds_to(
        ref.cosines(vectors, odd, others).mean()
    )


@view("explore", "axes coordinates", "view=axes")
def axes(shown):
    vectors = ref.run(shown)
    left, right = (ref.unit(vectors, shown.words(end)).mean(axis=0) for end in ("left", "right"))
    across = ref.unit(vectors, shown.column("coordinates", 0)) @ (right - left) / np.linalg.norm(right - left)
    assert shown.numbers("coordinates", 1) == rounds_to(across, 2)


@view("explore", "", "view=lists")
def lexicon_expansion(shown):
    vectors, seeds = ref.run(shown), shown.words("seeds")
    cosines = ref.all_cosines(vectors, ref.unit(vectors, seeds).mean(axis=0))
    best = [vectors.words[row] for row in np.argsort(-cosines) if vectors.words[row] not in seeds][:16]
    assert re.findall(r"\*\*(.*?)\*\* &nbsp;", shown.text) == best


@view("explore", "senses", "view=guided&start=senses")
def two_senses(shown):
    vectors = ref.run(shown)
    words = assert_cosine_heatmap(shown, "senses", vectors, 1)
    assert set(words) == {word for word, _ in vectors.neighbours("bass", 12)}


@view("explore", "opposites neighbours", "view=guided&start=antonym")
def antonym(shown):
    others = [shown.value("synonym"), shown.value("antonym")]
    assert shown.numbers("opposites", 2) == rounds_to(
        ref.cosines(ref.run(shown), shown.value("base"), others)
    )


def compared(shown):
    return [ref.run(shown, name) for name in shown.value("models")]


@view(
    "compare",
    "vector-0 cosines-0 vector-1 neighbours-1 cosines-1 vector-2 neighbours-2 cosines-2",
    "",
    "corpus=chinese",
    notice="it has no nearest neighbours",
)
def side_by_side(shown):
    for i, vectors in enumerate(compared(shown)):
        assert assert_cosine_heatmap(shown, f"cosines-{i}", vectors) == shown.words("group")
        if i:
            ref.assert_neighbours(shown, f"neighbours-{i}", vectors, shown.value("word"))


@view(
    "compare", "listed-0 listed-1 overlap disagreements", "view=neighbours", "corpus=chinese&view=neighbours"
)
def neighbour_overlap(shown):
    for i, vectors in enumerate(compared(shown)[1:]):
        ref.assert_neighbours(shown, f"listed-{i}", vectors, shown.value("word"))
    assert shown.charts["overlap"][0]["y"].sum(dtype=int) == min(len(vectors), 2000)


@view("compare", "map map", "view=maps&count=200", notice="is not among the 200 words")
@view("compare", "map map", "corpus=chinese&view=maps")
def aligned_maps(shown):
    first, second = shown.scenes
    assert first["words"] == second["words"] == compared(shown)[-1].words[: shown.value("count")]
    first, second = (points - points.mean(axis=0) for points in map(points_of, shown.scenes))
    U, _, Vt = np.linalg.svd(first.T @ second)
    assert rounds_to(np.eye(2), 2) == U @ Vt  # no rotation would fit them better


@view("compare", "scorecard", "view=scorecard")
@view("compare", "scorecard", "corpus=chinese&view=scorecard", notice="benchmarks are lists of English words")
def scorecard(shown):
    rows, models = {name: cells for name, *cells in shown.rows("scorecard")}, compared(shown)
    assert rows["dimensions"] == [f"{vectors.dim:,}" for vectors in models]
    assert rows["non-zero cells"] == [f"{(vectors.matrix != 0).sum():,}" for vectors in models]


@view("compare", "pmi", "view=one_idea")
def skipgram_against_pmi(shown):
    points = shown.charts["pmi"][0]
    stated = number(shown.text.partition("with shifted PMI is")[2])
    assert stated > 0.6 and np.corrcoef(points["x"], points["y"])[0, 1] == pytest.approx(stated, abs=0.05)


@view("compare", "glove-pmi", "corpus=animals&view=one_idea&learner=glove&pmi=1", notice="tuning needs 40")
def glove_against_pmi(shown):
    counts = ref.count_matrix("animals", harmonic=True)
    ratios = counts * counts.sum() / np.outer(counts.sum(axis=1), counts.sum(axis=0))
    assert np.sort(shown.charts["glove-pmi"][0]["x"]) == rounds_to(np.sort(np.log(ratios[counts > 0])))


def rho(vectors, benchmark):
    pairs = [pair for pair in builtin_pairs(benchmark) if pair[0] in vectors and pair[1] in vectors]
    cosines = [ref.cosines(vectors, first, [second])[0] for first, second, _ in pairs]
    return spearmanr(cosines, [rating for *_, rating in pairs])[0]


@view("evaluate", "scores scores-table", "", "models=glosses:onehot|animals:skipgram&common=0")
def scores(shown):
    assert number(shown.rows("scores-table")[1][2]) == rounds_to(rho(compared(shown)[1], "simlex999"))
    assert shown.rows("scores-table")[1][1].startswith("undefined") == ("models" in shown.query)


@view("evaluate", "ratings misses", "view=pairs")
def word_pairs(shown):
    vectors, points = ref.run(shown), shown.charts["ratings"][0]
    assert spearmanr(points["x"], points["y"])[0] == rounds_to(expected := rho(vectors, "simlex999"))
    assert f"ρ is **{expected:.3f}" in shown.text
    first, second = shown.column("misses", 1)[0].split(" – ")
    assert shown.numbers("misses", 3)[0] == rounds_to(vectors.similarity(first, second), 2)


@view("evaluate", "sections answers", "view=analogies&rule=3cosmul")
@view("evaluate", "sections", "view=analogies&models=animals:skipgram")
def analogies(shown):
    sections, vectors = builtin_analogies(), compared(shown)[0]
    for name, asked, cell, *_ in shown.rows("sections")[:-1]:
        covered = sum(all(word in vectors for word in question) for question in sections[name])
        assert number(asked) == len(sections[name]) and re.search(rf"o[fn] {covered:,}\b", cell)


@view("evaluate", "extrinsic", "view=task&task=reviews&examples=50")
def downstream_task(shown):
    mean, gaps = np.array(shown.numbers("extrinsic", 1)), [row[2] for row in shown.rows("extrinsic")]
    value, low, high = map(float, re.findall(r"[-+][\d.]+", gaps[mean[:2].argmax()].replace("−", "-")))
    assert value == pytest.approx(100 * (mean[:2].max() - mean[2]), abs=0.15)
    assert ("That difference is not significant" in shown.text) == (low <= 0 <= high)
    assert f"**{mean[:2].max():.1%}**" in shown.text
    words = [word for words in ref.task("reviews").corpus.sentences() for word in words]
    known = np.mean([word in ref.run(shown).index for word in words])
    assert number(shown.rows("extrinsic")[0][4]) == pytest.approx(known, abs=0.005)
