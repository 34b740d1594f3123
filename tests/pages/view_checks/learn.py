"""Home, and the pages under Learn."""

import re
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import log_softmax, softmax
from scipy.stats import spearmanr

import embedcore as ec
from embedcore.counts.retrieval import by_vectors
from embedcore.datasets import wordnet, wordnet_senses
from embedcore.evaluation.intrinsic import builtin_pairs
from embedcore.trace.ranking import ranking_update
from tests.pages.view_checks import reference as ref
from tests.pages.view_checks.registry import number, rounds_to, view


@view("home", "neighbours map vectors")
def home(shown):
    ref.assert_neighbours(shown, "neighbours", ref.run(shown), "ship")
    assert shown.labels("vectors") == ["ship", *shown.column("neighbours", 0)[:2]]


def sense_count(word):
    """By WordNet's own index files."""
    return sum(int(line.split()[2]) for line in wordnet.lines(kind="index") if line.startswith(f"{word} "))


@view("wordnet", "senses tree")
def senses(shown):
    assert len(shown.rows("senses")) == sense_count("car")
    assert shown.labels("tree")[0] == "entity" and "motor vehicle" in shown.labels("tree")


@view("wordnet", "against-1 against-2 against-3 pairs", "view=people")
def wordnet_against_ratings(shown):
    vectors, pairs = ref.run(shown), [name.split(" – ") for name in shown.column("pairs", 0)]
    cosines = [ref.cosines(vectors, first, [second])[0] for first, second in pairs]
    assert shown.numbers("pairs", 4) == rounds_to(cosines, 2)
    assert f"**cosine similarity**: ρ = {spearmanr(cosines, shown.numbers('pairs', 1))[0]:.3f}" in shown.text


@view("wordnet", "synonyms", "view=failings&failing=nuance")
def nuance(shown):
    synonyms = shown.column("synonyms", 1)[0].split(", ")
    assert {"good", "proficient"} <= set(synonyms)
    assert synonyms in [list(sense.synonyms) for sense in wordnet_senses.senses("good")]


@view("wordnet", "new-words", "view=failings&failing=new")
def new_words(shown):
    counts = dict(zip(shown.column("new-words", 0), shown.numbers("new-words", 1), strict=True))
    assert (counts["selfie"], counts["tweet"]) == (0, sense_count("tweet"))


@view("wordnet", "divisions", "view=failings&failing=subjective")
def divisions(shown):
    count = sense_count("break")
    assert len(shown.rows("divisions")) == count and f"into {count} senses" in shown.text


@view("wordnet", "", "view=failings&failing=upkeep")
def upkeep(shown):
    senses, links = sum(1 for _ in wordnet.lines()), number(shown.text.partition("joined by")[2])
    assert f"{senses:,} senses" in shown.text
    assert f"**{(senses + links) * 5 / 60 / 1800:.0f} working years**" in shown.text


@view("wordnet", "degrees", "view=failings&failing=graded")
def degrees(shown):
    assert shown.numbers("degrees", 3) == rounds_to(
        ref.cosines(ref.run(shown), "happy", shown.words("others"))
    )


@view("one_hot", "one-hot memory")
def one_hot_vectors(shown):
    words, columns, dots = shown.heatmap("one-hot", 1)
    assert words == columns == shown.words("words") and (dots == np.eye(len(words))).all()
    assert shown.charts["memory"][0]["y"][-1] == 4 * len(ref.word_counts("glosses")) ** 2


@view("one_hot", "ranking", "view=search")
def one_hot_search(shown):
    vectors, documents = ref.run(shown), shown.column("ranking", 0)
    assert "motel" in documents[0] and not any("hotel" in text for text in documents)
    assert not any(shown.numbers("ranking", 1)) and not any(shown.numbers("ranking", 2))
    assert shown.numbers("ranking", 3) == rounds_to(
        by_vectors([text.split() for text in documents], ["hotel"], vectors)
    )


@view("one_hot", "lookup", "view=lookup")
def one_hot_lookup(shown):
    assert shown.heatmap("lookup", 2)[2][0] == rounds_to(ref.run(shown)["motel"][:6], 2)


@view("counts", "concordance company", "", "corpus=chinese&hide=1")
def contexts(shown):
    word = "猫" if "hide" in shown.query else "ship"
    counts = ref.contexts(shown.value("corpus"), word)
    assert shown.numbers("company", 1) == [counts[other] for other in shown.column("company", 0)]
    assert shown.numbers("company", 1)[0] == max(counts.values())
    assert (word in shown.labels("concordance")) == ("hide" not in shown.query)


@view("counts", "window matrix cell-sentences", "view=fill")
@view("counts", "matrix cell-sentences neighbours", "view=weigh&stage=raw&corpus=glosses")
@view("counts", "matrix cell-sentences neighbours", "view=weigh&stage=raw&corpus=banking")
def raw_counts(shown):
    words, columns, values = shown.heatmap("matrix")
    counts = ref.contexts(shown.value("corpus"), words[0])
    assert values[0].tolist() == [counts[column] for column in columns]


@view("counts", "window matrix cell-sentences", "view=fill&corpus=glosses&windows=5&weighting=harmonic")
def partly_filled(shown):
    words, _, values = shown.heatmap("matrix")
    total = sum(ref.word_counts("glosses")[word] for word in words)
    assert shown.labels("window")[-1].startswith(f"window 5 of {total:,}")
    assert 0 < values.sum() <= 5 * 2 * (1 + 1 / 2)
    assert f"**{ref.contexts('glosses', 'ship', harmonic=True)['aboard']:.2f}**" in shown.text


@view("counts", "matrix neighbours", *(f"view=weigh&stage=tfidf&corpus={c}" for c in ("glosses", "banking")))
def tfidf(shown):
    (word, *_), columns, values = shown.heatmap("matrix")
    corpus = ref.corpus(name := shown.value("corpus"))
    counts = np.array([corpus.sentence(int(number(column[5:])) - 1).count(word) for column in columns])
    idf = np.log10(corpus.sentence_count / len(ref.sentences_with(name, word)))
    assert values[0] == rounds_to((counts > 0) * (1 + np.log10(counts.clip(1))) * idf, 2)


def pmi_of(counts):
    smoothed = counts.sum(axis=0) ** 0.75
    ratio = counts / counts.sum(axis=1, keepdims=True) / (smoothed / smoothed.sum())
    return np.log2(ratio, out=np.zeros_like(ratio), where=counts > 0)


@view("counts", "matrix neighbours", *(f"view=weigh&stage={s}&corpus=banking" for s in ("pmi", "ppmi")))
def pmi(shown):
    words, columns, values = shown.heatmap("matrix")
    index, expected = ref.corpus("banking").vocabulary.index, pmi_of(ref.count_matrix("banking"))
    expected = expected.clip(0 if shown.query["stage"] == "ppmi" else -np.inf)
    assert values == rounds_to(
        expected[np.ix_(*([index[word] for word in own] for own in (words, columns)))], 2
    )


@view("counts", "matrix neighbours", *(f"view=weigh&stage={s}&corpus=glosses" for s in ("pmi", "ppmi")))
def pmi_of_a_large_corpus(shown):
    (word, *_), columns, values = shown.heatmap("matrix")
    counts = ref.contexts("glosses", word)
    assert [value == 0 for value in values[0, 2:]] == [not counts[column] for column in columns[2:]]
    assert columns[values[0].argmax()] == "aboard"


@view("counts", "matrix spectrum neighbours", "view=weigh&stage=svd&corpus=banking")
def svd(shown):
    values, seen = (
        np.linalg.svdvals(pmi_of(ref.count_matrix("banking")).clip(0)),
        shown.charts["spectrum"][0]["y"],
    )
    assert seen == rounds_to(values[: len(seen)])


@view("counts", "matrix spectrum neighbours", "view=weigh&stage=svd&corpus=glosses")
def svd_of_a_large_corpus(shown):
    values = shown.charts["spectrum"][0]["y"]
    assert len(values) == shown.value("rank") and (np.diff(values) <= 0).all()
    assert "all columns: boat" in shown.text


@view("counts", "plot coordinates", "view=assignment")
def assignment(shown):
    lines = [["<START>", *words, "<END>"] for words in ref.corpus("animals").sentences()]
    index = {word: i for i, word in enumerate({word: 0 for words in lines for word in words})}
    counts = np.zeros((len(index), len(index)))
    for words in lines:
        for first, second in (*pairwise(words), *zip(words, words[2:], strict=False)):
            counts[index[first], index[second]] += 1
    U, S, _ = np.linalg.svd(counts + counts.T)
    points = (U * S)[[index[word] for word in shown.column("coordinates", 0)], :2]
    assert shown.numbers("coordinates", 1) == rounds_to(abs(points[:, 0]) / np.linalg.norm(points, axis=1))


class Lesson:
    """The default lesson's starting weights, and the window around the word at `centre`."""

    def __init__(self, centre=4):
        corpus = ref.corpus("banking")
        self.words, ids = corpus.vocabulary.words, corpus.sentence_ids(0).tolist()
        self.V, self.U = np.random.default_rng(9).uniform(-1, 1, (2, len(self.words), 2)).round(2)
        self.window = [ids[i] if i >= 0 else None for i in range(centre - 2, centre + 3)]
        self.c, self.o = self.window[2:4]
        self.context = [word for word in self.window[:2] + self.window[3:] if word is not None]
        self.step = ec.trace_skipgram(self.V, self.U, self.c, [self.o])

    def objective(self, V, U):
        return (
            -(ref.count_matrix("banking") * log_softmax(V @ U.T, axis=1)).sum()
            / ref.corpus("banking").token_count
        )


def under_each_loss(name):
    return (f"view={name}&loss={loss}" for loss in ("softmax", "negative"))


STAGE = "sentence stage-picture"


@view("skipgram", STAGE)
@view("models", STAGE, *(f"view=update&model=skipgram&stage={s}&centre={c}" for s in (1, 9) for c in (0, 4)))
def skipgram_update(shown):
    lesson = Lesson(int(shown.query.get("centre", 4)))
    if shown.value("stage") == 1:
        centre, outside = lesson.words[lesson.c], lesson.words[lesson.o]
        assert re.search(rf"text{{{outside}}}.*mid.*text{{{centre}}}", shown.text)
        assert f"whole text gives {ref.count_matrix('banking').sum():.0f}." in shown.text
    else:
        assert shown.states([lesson.step.loss, *(lesson.V - 0.2 * lesson.step.grad_V)[lesson.c]])


@view("skipgram", "objective", *under_each_loss("objective"))
def objective(shown):
    lesson = Lesson()
    assert shown.charts["objective"][0]["y"][0] == pytest.approx(lesson.objective(lesson.V, lesson.U))


@view("skipgram", "steps summed", *under_each_loss("batch"))
def full_batch(shown):
    lesson, counts = Lesson(), ref.count_matrix("banking") / ref.corpus("banking").token_count
    V, U = lesson.V, lesson.U
    errors = counts.sum(axis=1, keepdims=True) * softmax(V @ U.T, axis=1) - counts
    after = lesson.objective(V - 0.2 * errors @ U, U - 0.2 * errors.T @ V)
    assert shown.numbers("steps", 2)[1] == rounds_to(after, 4)


@view("skipgram", "gradients", *under_each_loss("check"))
def gradient_check(shown):
    by_hand, autograd, differences = (shown.heatmap("gradients", place)[2] for place in range(3))
    assert by_hand == rounds_to(autograd, 5) and by_hand == rounds_to(differences, 5)
    lesson = Lesson()
    is_softmax = by_hand[0] == rounds_to(lesson.step.grad_V[lesson.c], 6)
    assert is_softmax == (shown.query["loss"] == "softmax")


@view("skipgram", "cosines", *under_each_loss("converge"))
def convergence(shown):
    lesson = Lesson()
    cosines = (
        (lesson.V * lesson.U).sum(1) / np.linalg.norm(lesson.V, axis=1) / np.linalg.norm(lesson.U, axis=1)
    )
    assert [trace["y"][0] for trace in shown.charts["cosines"]] == pytest.approx([cosines.mean(), *cosines])


@view("skipgram", "marked", *under_each_loss("homework"))
def homework(shown):
    V, U = (np.loadtxt(shown.value(name).splitlines()) for name in "VU")
    assert shown.heatmap("marked")[2][0] == rounds_to(ec.trace_skipgram(V, U, 0, [1]).grad_V[0] + U[1])
    assert "**Wrong entries: 2 of 2.** The observed term is missing" in shown.text


@view("models", "sentence diagram-skipgram diagram-cbow diagram-cw shuffled")
def three_models(shown):
    lesson = Lesson()
    assert shown.labels("diagram-cw")[:5] == [lesson.words[word] for word in lesson.window]
    assert [row[1] == row[2] for row in shown.rows("shuffled")] == [True, True, False, False, False]


@view(
    "models", STAGE, *(f"view=update&model=cbow&stage={s}&centre={c}" for s in range(1, 10) for c in (0, 4))
)
def cbow_update(shown):
    lesson = Lesson(int(shown.query["centre"]))
    h = lesson.V[lesson.context].mean(axis=0)
    scores = lesson.U @ h
    errors = softmax(scores) - np.eye(len(scores))[lesson.c]
    assert shown.states(
        {
            1: [],
            2: h,
            3: scores[lesson.c],
            4: np.exp(scores).sum(),
            5: softmax(scores)[lesson.c],
            6: -log_softmax(scores)[lesson.c],
            7: errors @ lesson.U,
            8: errors[lesson.c] * h,
            9: lesson.V[lesson.context[0]] - 0.2 * errors @ lesson.U / len(lesson.context),
        }[shown.value("stage")]
    )
    if shown.value("stage") == 1:
        assert ", ".join(lesson.words[word] for word in lesson.context) in shown.text


@view("models", STAGE, *(f"view=update&model=cw&stage={s}&centre={c}" for s in range(1, 6) for c in (0, 4)))
def collobert_weston_update(shown):
    lesson = Lesson(int(shown.query["centre"]))
    replacement = lesson.words.index(shown.value("replacement"))
    update = ranking_update(lesson.V, lesson.window, replacement, 0.2)
    assert shown.states(
        {
            1: lesson.V[[lesson.c, replacement]],
            2: update.features[0, 0],
            3: update.scores,
            4: max(0, 1 - update.scores[0] + update.scores[1]),
            5: update.V_after[lesson.c],
        }[shown.value("stage")]
    )


@view(
    "models",
    "windows scores-True losses-True scores-False losses-False",
    "view=corrupt",
    "view=corrupt&corpus=chinese",
)
def corruption(shown):
    true, corrupted, _ = map(number, shown.labels("scores-True")[1::2])
    assert true > corrupted and f"= {max(0, 1 - true + corrupted):.2f}" in shown.text
    assert shown.labels("windows")[3] == shown.value("true").split()[1 + ("corpus" in shown.query)]


@view(
    "models",
    "measures nearest-plain nearest-position-specific",
    "view=order&word=water",
    fixtures=["glosses_25000"],
)
def word_order(shown):
    assert shown.column("measures", 0)[2:] == ["WordSim-353", "SimLex-999"]
    before, after, change = (np.array(shown.numbers("measures", place)) for place in (1, 2, 3))
    assert change == pytest.approx(after - before, abs=0.0016)


@view("models", "costs", "view=cost", fixtures=["glosses_25000"])
def speeds(shown):
    size = len(ec.train(shown.fixture("glosses_25000"), "onehot"))
    assert [number(cell) for cell in shown.column("costs", 2)[:3:2]] == [size, 1 + 5]
    assert min(shown.numbers("costs", 3)) > 0


@view("models", "ratios", "view=glove&corpus=chinese")
def glove_ratios(shown):
    for place, name in enumerate(("first", "second"), 1):
        counts = ref.contexts("chinese", shown.value(name), window=10)
        assert shown.numbers("ratios", place) == [counts[word] for word in shown.column("ratios", 0)]


@view("models", "weighting weight-shares", "view=glove&part=weights&corpus=animals")
def glove_weights(shown):
    (curve,), counts = shown.charts["weighting"], ref.count_matrix("animals", harmonic=True)
    assert curve["y"] == pytest.approx(np.minimum(1, (curve["x"] / shown.value("x_max")) ** 0.75))
    assert shown.charts["weight-shares"][0]["y"][0] == pytest.approx((counts[counts > 0] < 1).mean())


@view("models", "stage-picture", "view=glove&part=update&corpus=animals")
def glove_update(shown):
    words, columns, values = shown.heatmap("stage-picture")
    counts = ref.contexts("animals", words[0], harmonic=True)
    assert values[0].tolist() == [counts[column] for column in columns]


@view("models", "glove-fit glove-scores", "view=glove&part=fit&corpus=animals")
def glove_fit(shown):
    counts = ref.count_matrix("animals", harmonic=True)
    assert np.sort(shown.charts["glove-fit"][0]["x"]) == rounds_to(np.sort(np.log(counts[counts > 0])))
    vectors = ref.run(shown, "animals:glove")
    pairs = [pair for pair in builtin_pairs("simlex999") if pair[0] in vectors and pair[1] in vectors]
    rho = spearmanr([vectors.similarity(a, b) for a, b, _ in pairs], [rating for *_, rating in pairs])[0]
    assert shown.numbers("glove-scores", 1)[0] == rounds_to(rho)


@view(
    "models",
    "ngrams parts",
    "view=subwords&run=royalty:fasttext",
    "view=subwords&run=chinese:fasttext&apart=老学生",
)
def subword_parts(shown):
    words = ref.word_counts(shown.query["run"].partition(":")[0])
    for piece, _, holders, _ in shown.rows("parts"):
        if piece != "the word itself":
            assert piece in f"<{shown.value('apart')}>"
            assert int(holders) == sum(piece in f"<{word}>" for word in words)
    assert sum(shown.numbers("parts", 1)) == pytest.approx(100, abs=0.05 * len(shown.rows("parts")))


@view(
    "models",
    "nearest-fasttext nearest-skipgram",
    "view=subwords&part=unseen&run=royalty:fasttext&unseen=king",
)
def subword_neighbours(shown):
    for method in ("fasttext", "skipgram"):
        ref.assert_neighbours(shown, f"nearest-{method}", ref.run(shown, f"royalty:{method}"), "king")


@view("models", STAGE, *(f"view=subwords&part=update&stage={stage}" for stage in (1, 2, 9, 10)))
def subword_update(shown):
    lesson, deck = Lesson(), next(data for data in shown.visitor.components if "slides" in data)
    pieces = re.findall(r'<td class="wv-number">(.*?)<', deck["slides"][0]["html"])
    z = np.reshape(list(map(number, pieces)), (-1, 2))
    assert len(z) == 1 + len("<banking>") - 2 and (z[0] == lesson.V[lesson.c]).all()
    step = ec.trace_skipgram([z.mean(axis=0)] * len(lesson.U), lesson.U, 0, [lesson.o])
    gradient = step.grad_V[0] / len(z)
    expected = {1: [], 2: z.mean(axis=0), 9: gradient, 10: z[-1] - 0.2 * gradient}
    assert shown.states(expected[shown.value("stage")])


@view("models", "tree path", "view=tree&corpus=chinese")
def huffman_path(shown):
    signs = [1 if "+" in branch else -1 for branch in shown.column("path", 1)]
    branches = 1 / (1 + np.exp(-np.multiply(signs, shown.numbers("path", 2))))
    assert shown.numbers("path", 4) == pytest.approx(branches.cumprod(), abs=0.001)
    assert f"the {len(ref.word_counts('chinese'))} word probabilities sum to **1.000000**" in shown.text


@view("models", STAGE, "view=tree&part=update&family=cbow&stage=5")
def huffman_update(shown):
    lesson = Lesson()
    upper = 1 / (1 + np.exp(-lesson.U[0] @ lesson.V[lesson.context].mean(axis=0)))
    assert shown.states(upper) or shown.states(1 - upper)
    assert "sum to **1.000000**" in shown.text
