import json
import os
import re
import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import psutil
import pytest
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness

import embedcore as ec
from embedcore.maps import lean_umap, map_files, viewer_scene
from embedcore.maps.animation import animate
from embedcore.maps.projection import Layout, project_rows
from embedcore.maps.quality import aligned, map_agreement, map_quality
from embedcore.maps.worker import MapWorker
from embedcore.resources.storage import cache_folder

METHODS = ["pca", "tsne", "umap"]


def vectors_of(matrix):
    return ec.Vectors([f"w{i}" for i in range(matrix.shape[0])], matrix)


@pytest.fixture(scope="module")
def blobs():
    rng = np.random.default_rng(0)
    return vectors_of(np.repeat(4 * rng.normal(size=(3, 20)), 40, axis=0) + rng.normal(size=(120, 20)))


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("method", METHODS)
def test_clusters_stay_together_and_a_seed_gives_one_map(blobs, method, dims):
    result = ec.project(blobs, method, dims=dims, seed=1)
    assert (result.words, result.points.shape, result.method) == (blobs.words, (120, dims), method)
    assert (map_quality(blobs, result).on_map // 40 == np.arange(120)[:, None] // 40).mean() > 0.9
    np.testing.assert_array_equal(result.points, ec.project(blobs, method, dims=dims, seed=1).points)
    assert np.array_equal(result.points, ec.project(blobs, method, dims=dims, seed=2).points) == (
        method == "pca"
    )


@pytest.mark.parametrize("method", METHODS)
def test_awkward_input_gives_a_picture_or_an_explanation(blobs, method):
    for count in (1, 2, 3, 6, 7):
        assert np.isfinite(ec.project(blobs, method, limit=count, dims=3).points).all()
    assert np.isfinite(ec.project(vectors_of(np.ones((30, 1))), method).points).all()
    result = ec.project(
        vectors_of(np.vstack([np.zeros((2, 20)), blobs.matrix[:30], blobs.matrix[:30]])), method
    )
    assert len(result.words) == 60 and "zero" in result.notes[0]
    np.testing.assert_allclose(result.points[:30], result.points[30:], atol=1e-6)
    wide = vectors_of(sparse.random_array((80, 5000), density=0.05, rng=0))
    assert ec.project(wide, method).points.shape == (80, 2)
    for matrix, cause in ((sparse.eye_array(50), "one-hot"), (np.zeros((9, 3)), "zero")):
        with pytest.raises(ec.InputError, match=cause):
            ec.project(vectors_of(matrix), method)


@pytest.mark.parametrize(
    "bad", [{"method": "isomap"}, {"dims": 4}, {"limit": 0}, {"min_dist": 2}, {"metric": "odd"}, {"seed": -1}]
)
def test_bad_settings_are_refused(blobs, bad):
    with pytest.raises(ec.InputError, match=str(next(iter(bad.values())))):
        ec.project(blobs, **bad)


@pytest.mark.parametrize(
    ("name", "values"),
    {
        "vectors": [None, "run.vec", np.eye(3)],
        "method": [None, ["pca"]],
        "metric": [3, {}],
        "words": ["w1", 5, ["w1", 2], [["w1"]], []],
        "min_dist": ["0.1", None, [0.1]],
        "limit": ["2", 2.0, [2]],
        **dict.fromkeys(("dims", "seed", "neighbours"), ("2", 2.0, None, [2])),
    }.items(),
)
def test_a_wrong_type_is_refused_by_name(blobs, name, values):
    for value in values:
        with pytest.raises(ec.InputError, match=rf"\b{name}(\[\d\])? (must be|is empty)"):
            ec.project(**{"vectors": blobs, "method": "pca", name: value})


def test_numpys_numbers_and_an_iterator_are_taken(blobs):
    result = ec.project(
        blobs, "pca", dims=np.int8(3), min_dist=np.float32(0.5), words=iter(np.array(["w2", "w1"]))
    )
    assert (result.words, result.points.shape) == (["w2", "w1"], (2, 3))


def test_notes_count_every_word_that_shares_a_point(blobs):
    result = ec.project(vectors_of(np.vstack([blobs.matrix[:9], 2 * blobs.matrix[:1], np.zeros(20)])), "tsne")
    assert [note.split(",")[0] for note in result.notes] == [
        "1 word is left out",
        "2 words share a point with another",
    ]


def test_variance_and_trustworthiness_equal_scikit_learns(blobs):
    result, unit = ec.project(blobs, "pca"), blobs.unit_rows(range(120))
    np.testing.assert_allclose(result.explained, PCA(2).fit(unit).explained_variance_ratio_)
    quality = map_quality(blobs, result)
    assert quality.trustworthiness == pytest.approx(
        trustworthiness(unit, result.points, n_neighbors=10, metric="cosine")
    )
    nearest = {word for word, _ in blobs.neighbours("w0", 30)}
    assert {result.words[i] for i in quality.false_neighbours(0)} == {
        result.words[i] for i in quality.on_map[0]
    } - nearest


def test_alignment_undoes_a_turn_and_a_mirror():
    points = np.random.default_rng(0).normal(size=(50, 2))
    moved = points @ np.array([[0.6, 0.8], [0.8, -0.6]]) + 5
    np.testing.assert_allclose(aligned(moved, points), points - points.mean(axis=0), atol=1e-9)
    assert map_agreement(points, moved) == 1


def test_an_animation_ends_on_the_runs_own_pca(animals):
    vectors = ec.train(animals)
    reel = animate(vectors, range(len(vectors)))
    np.testing.assert_allclose(np.abs(reel.frames[-1]), np.abs(ec.project(vectors, "pca").points), atol=0.01)
    with pytest.raises(ec.InputError, match="no training animation"):
        animate(ec.train(animals, "ppmi"), [0, 1])


def test_words_stay_text_in_the_exports():
    words = ["</script><b>x</b>", "=1+1", "猫", "<!--"]
    vectors = ec.Vectors(words, np.random.default_rng(0).normal(size=(4, 3)))
    result = ec.project(vectors, "pca")
    page = map_files.map_html(viewer_scene.map_scene(result), vectors).decode()
    assert page.count("</script>") == 1 and "http" not in page
    assert json.loads(re.search(r"\.show\((\{.*\})\);</script>", page)[1])["words"] == words
    assert "\n'=1+1\t" in map_files.coordinates_tsv(result).decode()


def test_umap_leaves_the_callers_libraries_and_cache_alone(tmp_path):
    script = """
import sys, numba, numpy as np, embedcore as ec
njit = numba.njit
vectors = ec.Vectors([f"w{i}" for i in range(30)], np.random.default_rng(0).normal(size=(30, 5)))
print(ec.project(vectors).method, numba.njit is njit, {"umap", "pynndescent"} & set(sys.modules))
"""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == ("umap True set()\n", "", [])


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_rows_whose_neighbours_are_nearly_all_as_near_are_mapped(metric):
    rng = np.random.default_rng(0)
    rows = np.repeat(rng.normal(size=(20, 8)), 6, axis=0) + rng.normal(0, 1e-4, (120, 8))
    points = ec.project(ec.Vectors(map(str, range(120)), rows), metric=metric).points
    apart = np.linalg.norm(points[:, None] - points, axis=2) + np.diag(np.full(120, np.inf))
    assert np.mean(apart.argmin(axis=1) // 6 == np.arange(120) // 6) > 0.7  # chance is 0.04


def test_only_what_a_map_calls_is_compiled(blobs):
    assert lean_umap.is_tested()
    ec.project(blobs)
    compiled = " ".join(path.name for path in (cache_folder() / "umap").rglob("*.code"))
    assert "optimize_small_layout" in compiled
    assert not re.search("procrustes|densmap|_canonical_csr|rp_trees", compiled)


def test_an_interrupted_request_leaves_no_reply_for_the_next(monkeypatch):
    worker, rows = MapWorker(), np.eye(8)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("embedcore.maps.worker.json.loads", Mock(side_effect=KeyboardInterrupt))
        worker.embed(rows, Layout("tsne"))
    assert worker.process is None


def test_the_worker_has_no_torch_or_pandas_and_is_restarted_when_it_dies(blobs):
    worker = MapWorker()
    try:
        first = project_rows(blobs, range(120), Layout(), worker.embed)
        process = psutil.Process(worker.process.pid)
        if psutil.LINUX:
            loaded = " ".join(region.path for region in process.memory_maps())
            assert "libtorch" not in loaded and "/pandas/" not in loaded
        assert worker.embed(blobs.matrix, Layout(method="tsne")).shape == (120, 2)
        process.kill()
        np.testing.assert_array_equal(
            project_rows(blobs, range(120), Layout(), worker.embed).points, first.points
        )
        assert worker.warm and worker.process.pid != process.pid
        worker.rest(idle_seconds=3600)
        assert worker.warm
        worker.rest()
        assert worker.process is None and not worker.warm
    finally:
        worker.stop()
