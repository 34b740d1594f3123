"""A map of more points than are sent as JSON: its files, and its figure for print."""

import gzip
import json

import numpy as np
import pytest
from lxml import etree

import embedcore as ec
from embedcore.maps import colours, packing, quality
from embedcore.maps.clusters import named_regions
from embedcore.maps.print_figure import map_figure
from embedcore.maps.viewer_scene import View

COUNT = 32_000


@pytest.fixture(scope="module")
def scene():
    points = np.random.default_rng(0).normal(size=(COUNT, 2)).astype(np.float32)
    words = [f"w{i}" for i in range(COUNT - 1)] + ["two\nlines 猫"]
    sides = colours.by_category(["left" if x < 0 else "right" for x in points[:, 0]], order=["left", "right"])
    return {"words": words, "dims": 2, "points": points, "title": "T"} | sides


def sent(scene):
    files = {}
    found = packing.for_browser(
        scene, packing.pack_points, lambda name, data: files.update({name: data}) or name
    )
    return json.loads(json.dumps(found)), files


@pytest.mark.parametrize("spread", [1, 0])
def test_the_files_hold_every_point_and_each_label_is_in_the_tile_of_its_point(scene, spread):
    points = scene["points"] * spread
    small, files = sent(
        scene | {"points": points, "selected": np.int64(9000), "highlighted": np.array([7, 8])}
    )
    assert len(json.dumps(small)) < 2000 and small["named"] == [[9000, "w9000"]]
    tiling, grid = small["tiling"], np.frombuffer(gzip.decompress(files["points"]), "<u2").reshape(-1, 2)
    np.testing.assert_allclose(tiling["low"] + grid * tiling["step"], points, atol=1e-4)
    assert gzip.decompress(files["shades"]) == scene["shades"].tobytes()
    assert gzip.decompress(files["index"]).decode().split("\n") == [*scene["words"][:-1], "two lines 猫"]
    labels = dict(enumerate(json.loads(gzip.decompress(files["first"]))))
    for tile, (start, end) in enumerate(zip(tiling["offsets"], tiling["offsets"][1:], strict=False)):
        ids, words = json.loads(gzip.decompress(files["tiles"][start:end]))
        column, row = divmod(tile, len(tiling["columns"]) + 1)
        assert ((grid[ids, :1] >= tiling["columns"]).sum(axis=1) == column).all()
        assert ((grid[ids, 1:] >= tiling["rows"][column]).sum(axis=1) == row).all()
        labels |= dict(zip(ids, words, strict=True))
    assert labels == dict(enumerate(scene["words"]))


def test_regions_divide_all_the_points_at_each_level(scene):
    found = named_regions(scene["points"], lambda members: str(len(members)))
    assert [sum(int(name) for name, _ in level) for level in found["regions"]] == [COUNT] * 4
    assert len(found["regions"][0]) == 12 and len(found["regions"][3]) > 700


def test_the_figure_shows_density_and_only_what_the_legend_lets_through(scene):
    def written(view, **more):
        svg = map_figure(scene | more, ".svg", "", view)
        assert len(svg) < 2_000_000
        return [text.text for text in etree.fromstring(svg).iter("{*}text")]

    whole = written(View(), guest=("visitor", 3))
    assert {"left", "right", "visitor", "Where points crowd, stronger colour means higher density."} <= set(
        whole
    )
    assert whole[-1].endswith("of 32,000.")
    left, is_left = written(View(shades=[0]), kind="documents"), scene["points"][:, 0] < 0
    assert "right" not in left and left[-1].startswith(f"Documents in view: {is_left.sum():,} of 32,000.")
    assert all(is_left[int(text[1:])] for text in left if text[0] == "w")


def test_a_sample_measures_its_words_as_the_whole_map_does(monkeypatch):
    rng = np.random.default_rng(0)
    vectors = ec.Vectors([f"w{i}" for i in range(1500)], rng.normal(size=(1500, 5)) * rng.random((1500, 1)))
    found = ec.project(vectors, "pca", words=vectors.words[:299:-1])
    whole = quality.map_quality(vectors, found)
    monkeypatch.setattr(quality, "MAX_EXACT", 1000)
    sample = quality.map_quality(vectors, found)
    one = quality.word_quality(found.points, 7, vectors.cosines_to(vectors[found.words[7]])[found.rows])
    assert len(sample.measured) == 500 and abs(sample.trustworthiness - whole.trustworthiness) < 0.01
    np.testing.assert_allclose(sample.true_ranks, whole.true_ranks[sample.measured], atol=1)
    assert one.false_neighbours(7).tolist() == whole.false_neighbours(7).tolist() != []
    assert np.isnan(sample.kept_by_word(1200)).sum() == 700
    assert quality.map_agreement(found.points, -found.points) == 1
