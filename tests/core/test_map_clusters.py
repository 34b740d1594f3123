"""A map's named regions, and the map that follows a run."""

import json
import re

import numpy as np
import pytest
from lxml import etree
from matplotlib.colors import to_rgb
from scipy import sparse

import embedcore as ec
from embedcore.maps import incremental_tsne, print_figure
from embedcore.maps.clusters import GROUP_COLOURS, regions
from embedcore.maps.projection import Projection
from embedcore.maps.viewer_scene import View, map_scene
from embedcore.vectors.linalg import nearest_rows

TOPICS = np.arange(600) % 12


@pytest.fixture(scope="module")
def topics():
    """Twelve groups. A word starts with its group's letter, and "the" is the most typical of the first."""
    rng = np.random.default_rng(0)
    words = [chr(97 + topic) + "".join(chr(97 + int(d)) for d in f"{i:03}") for i, topic in enumerate(TOPICS)]
    matrix = np.eye(12)[TOPICS] + rng.normal(0, 0.1, (600, 12)) * (np.arange(600) > 0)[:, None]
    return ec.Vectors(["the", *words[1:]], matrix)


def on_a_grid(vectors):
    jitter = np.random.default_rng(0).normal(0, 0.1, (600, 2))
    return Projection(vectors.words, np.stack(np.divmod(TOPICS, 4), axis=1) + jitter, "umap")


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
def test_regions_are_named_by_their_own_content_words_and_split_with_zoom(topics, kind):
    projection = on_a_grid(topics)
    found = regions(ec.Vectors(topics.words, kind(topics.matrix)), projection)
    assert list(map(len, found["regions"])) == [12, 48] and 0 in found["minor"]
    for name, middle in found["regions"][0]:
        rows = [topics.index[word] for word in name.split(" · ")]
        assert len(set(rows)) == 2 and 0 not in rows
        assert {found["shades"][row] for row in rows} == {found["shades"][middle]}
        assert np.linalg.norm(projection.points[rows] - projection.points[middle], axis=1).max() < 1.2


@pytest.mark.parametrize("count", [1, 2, 30, 200])
def test_words_on_one_point_make_one_region(topics, count):
    found = regions(topics, Projection(topics.words[:count], np.zeros((count, 2)), "pca"))
    assert found["shades"].tolist() == [0] * count and ("regions" in found) == (count > 150)


def test_the_saved_maps_have_the_names_of_their_zoom(topics, tmp_path):
    found = ec.project(topics, "pca")
    levels = regions(topics, found)["regions"]
    found.save(tmp_path / "map.html")
    scene = json.loads(
        re.search(r"\.show\((\{.*\})\);</script>", (tmp_path / "map.html").read_text("utf-8"))[1]
    )
    assert scene["regions"] == [[list(region) for region in level] for level in levels]
    scene = map_scene(on_a_grid(topics)) | regions(topics, on_a_grid(topics))
    for level in (0, 2):
        svg = etree.fromstring(print_figure.map_figure(scene, ".svg", "", View(level=level)))
        written = {text.text for text in svg.iter("{*}text") if re.fullmatch(r"\w{4} · \w{4}", text.text)}
        assert written == ({name for name, _ in scene["regions"][0]} if level == 0 else set())


def lab(colour):
    light = np.array(to_rgb(colour))
    light = np.where(light > 0.04045, ((light + 0.055) / 1.055) ** 2.4, light / 12.92)
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    x, y, z = np.cbrt(to_xyz @ light / to_xyz.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def test_no_groups_colour_is_near_a_marks_or_another_groups():
    marks = [print_figure.SELECTED, print_figure.NEIGHBOUR, print_figure.STRANGER, print_figure.MATCH]
    for place, colour in enumerate(GROUP_COLOURS):
        assert min(np.linalg.norm(lab(colour) - lab(other)) for other in marks + GROUP_COLOURS[:place]) > 27


def test_the_map_of_a_run_gathers_its_groups_whenever_it_is_asked(topics):
    rows, noise = list(range(120)), np.random.default_rng(1).normal(size=(120, 12))
    snapshots = [noise + (topics.matrix[:120] - noise) * min(time / 5, 1) for time in range(21)]
    early = incremental_tsne.frames_of(snapshots[:4], rows)
    frames = incremental_tsne.frames_of(snapshots, rows)
    incremental_tsne._layouts.clear()
    np.testing.assert_array_equal(frames, incremental_tsne.frames_of(snapshots, rows))
    np.testing.assert_array_equal(frames[:4], early)

    def together(frame):
        return (TOPICS[nearest_rows(frame.astype(float), 5)[0]] == TOPICS[:120, None]).mean()

    assert together(frames[0]) < 0.2 and together(frames[-1]) > 0.9
    assert together(incremental_tsne.static_frame(topics.unit_rows(rows))) > 0.9
    assert [incremental_tsne.static_frame(topics.unit_rows(rows[:count])).shape for count in (1, 3)] == [
        (1, 2),
        (3, 2),
    ]


@pytest.mark.parametrize("count", [3, incremental_tsne.BLOCK, 2 * incremental_tsne.BLOCK + 5])
def test_repulsion_in_blocks_is_the_sum_over_all_pairs(count):
    points = incremental_tsne.initial_state(count).points
    gaps = points[:, None].astype(float) - points
    w = 1 / (1 + (gaps**2).sum(axis=2)) - np.eye(count)
    wanted = (w[..., None] ** 2 * gaps).sum(axis=1) / w.sum()
    np.testing.assert_allclose(incremental_tsne._repulsion(points), wanted, atol=2e-3 * np.abs(wanted).max())
