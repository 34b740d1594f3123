import html
import re

import numpy as np
import pytest

from embedcore.counts.huffman import huffman
from embedcore.experiments.trained_tree import train_tree
from embedcore.methods.registry import make_plan
from embedcore.text.loading import corpus_from_text
from embedcore.trace.hierarchical import word_probabilities
from embedcore.trace.lesson import Lesson, LessonSettings
from embedui.figures.trees import HuffmanDrawing
from embedui.views.models import huffman_captions as say
from embedui.views.models.captions import about_tree_speed
from embedui.views.models.controls import Window
from embedui.views.models.huffman_stages import tree_stages


def walk(tree, word, node=0):
    """The (node, sign) of each branch, found by search."""
    for sign, child in zip((1, -1), tree.children[node], strict=True):
        rest = [] if child == ~word else walk(tree, word, child) if child > 0 else None
        if rest is not None:
            return [(node, sign), *rest]
    return None


@pytest.mark.parametrize("combine", [None, "mean", "sum"])
@pytest.mark.parametrize(
    "text", ["The cat sat on the mat", "hello world", "好 好 学习 天 天 向上", "banking"]
)
def test_every_stage_says_what_its_path_holds(corpora, text, combine):
    corpus = corpora.get(text) or corpus_from_text(text, "typed")
    lesson, tree = Lesson(corpus, LessonSettings()), huffman(corpus.vocabulary.counts)
    first = lesson.update(0)
    for window in (Window(lesson, place) for place in range(min(corpus.token_count, 6 if combine else 1))):
        V, U = first.before
        v = getattr(V[window.context], combine)(axis=0) if combine else first.v
        way = walk(tree, window.centre if combine else first.o)
        turns = np.array([1 / (1 + np.exp(-sign * U[node] @ v)) for node, sign in way])
        stages = tree_stages(window, combine)
        assert all(stage.picture() for stage in stages)
        _, _, path, sigmoids, product, loss, _, nodes, _ = (stage.notice for stage in stages)
        assert f"**{len(way)} branch" in path and "**1.000000**" in product
        assert float(re.findall(r"[\d.]+", stages[4].numbers)[-1]) == pytest.approx(turns.prod(), rel=0.01)
        assert f"At {(turns < 0.4995).sum() or 'no'} node" in sigmoids
        assert len(way) == 1 or f"n{way[turns.argmin()][0] + 1}" in loss
        assert ("every row" if len(way) == len(V) - 1 else f"**{len(way)}** of the {len(V) - 1}") in nodes


@pytest.mark.parametrize("name", ["banking", "chinese", "glosses"])
def test_a_drawings_rows_hold_every_word_once(corpora, name):
    vocabulary = corpora[name].vocabulary
    tree, size = huffman(vocabulary.counts), len(vocabulary)
    chances = word_probabilities(np.ones(2), np.random.default_rng(0).normal(size=(size - 1, 2)), tree)
    for target in (0, size // 2, size - 1):
        svg = HuffmanDrawing(
            tree, vocabulary.words, vocabulary.counts, target, "red", chances, pick=str
        ).svg()
        rows = re.findall(r'data-pick="(\d+)">[^<]*?(?: \+ ([\d,]+))?<', svg)
        assert (str(target), "") in rows and sum(
            1 + int(more.replace(",", "") or 0) for _, more in rows
        ) == size
        whole, *parts = map(float, re.findall(r'<text x="586[^>]*>([\d.e-]+)<', svg))
        assert whole == 1 and sum(parts) == pytest.approx(1, abs=0.002) and len(parts) == len(rows)
    said, mean = (
        say.about_depths(tree, vocabulary.counts),
        tree.lengths @ vocabulary.counts / vocabulary.counts.sum(),
    )
    assert f"**{mean:.1f}**" in said and ("less than" in said) == (round(mean, 1) < round(np.log2(size), 1))
    assert not (np.diff(tree.lengths)[np.diff(vocabulary.counts) < 0] < 0).any()


def test_a_drawing_keeps_a_word_as_text():
    words, counts = ['<b>"', "x" * 300], np.array([1, 1])
    svg = HuffmanDrawing(huffman(counts), words, counts, 0, "red", pick=words.__getitem__).svg()
    assert "<b>" not in svg and '<b>"' in html.unescape(svg) and "x…<" in svg
    assert "have the same length" in say.about_depths(huffman(counts), counts)


def test_a_trained_tree_gives_the_texts_own_probabilities(animals):
    settings = {"loss": "hierarchical", "subsample": 0, "window": 1, "threads": 1, "device": "cpu"}
    model, index = train_tree(make_plan(animals, "skipgram", settings)), animals.vocabulary.index
    chances = model.probabilities(index["owl"])  # "the owl" thrice, then flies, hunts and nests
    assert chances[index["the"]] == pytest.approx(0.5, abs=0.15) and chances.sum() == pytest.approx(1)
    for word, verdict in (("hunts", "more than"), ("cow", "less than")):
        path = model.path(index["owl"], index[word])
        assert verdict in say.about_probability(word, "owl", path.probability, 0.5 ** len(path.nodes))
    assert "the same as with" in say.about_probability("a", "b", 0.12501, 0.125)


@pytest.mark.parametrize(
    ("tree", "said"),
    [
        (500, r"\*\*50 times\*\*.*Negative sampling ran 2.0 times"),
        (950, "95 times.*about the same speed"),
        (3000, "Hierarchical softmax ran 3.0 times"),
        (11, "not clearly faster"),
    ],
)
def test_the_faster_loss_is_called_faster(tree, said):
    assert re.search(said, about_tree_speed(10, tree, 1000, 12.3))
