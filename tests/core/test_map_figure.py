"""A map saved for print."""

import itertools
import re

import numpy as np
import pypdf
import pytest
from lxml import etree
from matplotlib import font_manager
from matplotlib.figure import Figure
from PIL import Image

import embedcore as ec
from embedcore.cli import main
from embedcore.maps import labels
from embedcore.maps.print_figure import map_figure
from embedcore.maps.viewer_scene import View, map_scene

ODD = ["$x^2$", "<b>&amp;", "猫", "喜欢", "a\\b", "1990"]
LINE = {"words": list("abcd"), "dims": 2, "points": [0, 0, 10, 5, 20, 0, 30, 5], "title": "PCA"}


def vectors_of(words):
    return ec.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 5)))


def texts(svg):
    return [text.text for text in etree.fromstring(svg).iter("{*}text")]


def test_an_svg_keeps_its_words_as_text_and_the_command_writes_the_same(tmp_path):
    vectors = vectors_of([*ODD, "other"])
    vectors.save(run := tmp_path / "v.safetensors")
    ec.project(vectors, "pca", words=ODD).save(tmp_path / "a.svg", title="$5 & up")
    flags = ["--method", "pca", "--words", ",".join(ODD), "--title", "$5 & up"]
    assert main(["project", str(run), "--out", str(tmp_path / "b.SVG"), *flags]) == 0
    svg = (tmp_path / "a.svg").read_bytes()
    assert texts(svg)[:-1] == [*ODD, "$5 & up"] and texts(svg)[-1].startswith("PCA · the axes")
    assert svg == (tmp_path / "b.SVG").read_bytes()


def test_the_other_formats(tmp_path):
    found = ec.project(vectors_of(["otter", "heron", "weir"]), "pca")
    for suffix in ("png", "pdf", "html", "tsv"):
        found.save(tmp_path / f"map.{suffix}")
    with Image.open(tmp_path / "map.png") as png:
        assert (png.width, round(png.info["dpi"][0]), png.getpixel((0, 0))) == (1950, 300, (255,) * 4)
    assert "heron" in pypdf.PdfReader(tmp_path / "map.pdf").pages[0].extract_text()
    assert '"nearest": [[' in (tmp_path / "map.html").read_text("utf-8")
    assert (tmp_path / "map.tsv").read_text("utf-8-sig").startswith("word\tx\ty\notter\t")
    for path, cause in ((tmp_path / "map.gif", r"\.svg"), (3, "path"), (tmp_path / "no" / "m.svg", "folder")):
        with pytest.raises(ec.InputError, match=cause):
            found.save(path)


@pytest.mark.parametrize(("count", "least"), [(40, 40), (100, 100), (3500, 50)])
def test_no_two_labels_overlap_as_matplotlib_measures_them(count, least, monkeypatch):
    words = [f"{'WmiQ'[i % 4] * (i % 6 + 1)}{i}" for i in range(count)]
    scene = map_scene(ec.project(vectors_of(words), "pca", count))
    scene["points"][1:8] = scene["points"][0]  # eight words on one point
    drawn, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda self, *a, **k: (drawn.append(self), save(self, *a, **k)))
    written = texts(map_figure(scene | {"selected": 0, "neighbours": [1, 9]}, ".svg", "A long title " * 12))
    drawn[0].set_dpi(600)
    boxes = [text.get_window_extent() for text in drawn[0].axes[0].texts]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(drawn[0].bbox.contains(*corner) for box in boxes for corner in box.corners())
    labelled = len(set(written) & set(words))
    assert labelled >= least and set(words[:2]) <= set(written)
    assert (f"Words labelled: {labelled} of {count:,}." in written) == (labelled < count)


def test_a_region_shows_its_own_words_with_the_legend():
    colours = {"shades": [0] * 4, "palette": ["rgb(1, 2, 3)"], "legend": [("rgb(1, 2, 3)", "birds")]}
    svg = map_figure(LINE | colours | {"selected": 1, "neighbours": [3]}, ".svg", "T", View((5, -1, 25, 9)))
    legend = ["birds", "nearest to “b” by cosine"]
    assert texts(svg) == ["b", "c", "T", *legend, "PCA", "Words in view: 2 of 4. Labelled: 2."]
    assert b"#010203" in svg
    with pytest.raises(ec.InputError, match="No word is in view"):
        map_figure(LINE, ".svg", "T", View((40, 0, 50, 9)))


def test_an_animation_is_drawn_at_its_frame_and_a_3d_map_from_its_camera():
    film = LINE | {"frames": [[0] * 8, LINE["points"]], "captions": ["start", "end"], "followed": [3]}
    view = View(time=0.8)
    np.testing.assert_allclose(view.path(film)[:, 3], [[0, 0], [24, 4]])
    assert {"end", "a word's path so far"} <= set(texts(map_figure(film, ".svg", "", view)))
    side = View(yaw=np.pi / 2, pitch=0).flattened(np.array([[1.0, 2, 3]]))
    np.testing.assert_allclose(side, [[3, 2]])


def test_one_word_with_a_control_character_is_a_valid_svg():
    scene = LINE | {"words": ["a\x01b"], "points": [0, 0]}
    assert texts(map_figure(scene, ".svg", "")) == ["a\ufffdb", "PCA"]


def test_without_a_chinese_font_only_the_svg_is_written(tmp_path, monkeypatch):
    fonts = [entry for entry in font_manager.fontManager.ttflist if entry.name == labels.BASE]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", fonts)
    found = ec.project(vectors_of(ODD), "pca")
    for name in ("map.png", "map.pdf"):
        with pytest.raises(ec.InputError, match=r"猫.*\.svg"):
            found.save(tmp_path / name)
    found.save(tmp_path / "map.svg")
    assert [path.name for path in tmp_path.iterdir()] == ["map.svg"]
    assert re.search(r"Noto Sans CJK SC[^>]*>猫<", (tmp_path / "map.svg").read_text("utf-8"))


@pytest.mark.skipif(bool(labels.fonts_for(["猫"])[1]), reason="this machine has no Chinese font")
def test_chinese_is_drawn_with_a_font_that_has_it(tmp_path):
    ec.project(vectors_of(ODD), "pca").save(tmp_path / "map.pdf")
    fonts = pypdf.PdfReader(tmp_path / "map.pdf").pages[0]["/Resources"]["/Font"].values()
    names = {font.get_object()["/BaseFont"].rpartition("+")[2] for font in fonts}
    assert any("DejaVu" not in name for name in names) and not any("LastResort" in name for name in names)
