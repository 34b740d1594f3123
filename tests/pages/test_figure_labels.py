import numpy as np

from embedcore.counts.huffman import huffman
from embedui.figures import charts
from embedui.figures.plane import Plane
from embedui.figures.tables import heatmap
from embedui.figures.trees import HuffmanDrawing

WORD = "antidisestablishmentarianism"


def test_a_long_axis_title_is_wrapped_and_keeps_every_word():
    title = "contribution to billing & account problems"
    layout = charts.figure([], "epoch", title, 190).layout
    rows = layout.yaxis.title.text.split("<br>")
    assert len(rows) > 1 and " ".join(rows) == title.replace("&", "&amp;")
    assert layout.xaxis.title.text == "epoch" and layout.hoverlabel.namelength == -1


def test_a_long_word_is_whole_in_a_tree_and_a_heatmap():
    counts = np.array([50_000, 1])
    assert f">{WORD}<" in HuffmanDrawing(huffman(counts), [WORD, "b"], counts, 0, "red").svg()
    assert heatmap(np.ones((1, 1)), [WORD], [WORD]).count(f">{WORD}<") == 2


def test_a_plane_titles_each_axis_and_its_scale_bar():
    plane = Plane(axes=("cold to hot", "small to large"))
    plane.point(np.ones(2))
    assert all(f">{text}" in plane.svg() for text in ("cold to hot<", "small to large<", "scale bar: 0.1<"))
