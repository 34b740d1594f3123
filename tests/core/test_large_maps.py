"""Maps that grow in stages, on the fewest words that have them."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.spatial import KDTree

import embedcore as ec
from embedcore.cli.vectors import project as project_command
from embedcore.errors import Cancelled
from embedcore.maps import worker
from embedcore.maps.neighbour_graph import neighbour_graph
from embedcore.maps.projection import FIRST_STAGE, Layout, project_matrix, project_rows
from embedcore.maps.worker import WORKER
from embedcore.resources.threads import single_threaded_blas

COUNT = 10_400
TOPICS = np.arange(COUNT) // 520  # in order, so the first words have only half of the topics


@pytest.fixture(scope="module")
def topics():
    rng = np.random.default_rng(0)
    matrix = 2 * rng.normal(size=(20, 16))[TOPICS] + rng.normal(size=(COUNT, 16))
    return ec.Vectors([f"w{i}" for i in rng.permutation(COUNT)], matrix.astype(np.float32))


@pytest.fixture(scope="module")
def grown(topics):
    """The finished map, its earlier stages, and the reports of progress. The disk cache is passed by."""
    maps, stages = [], []
    found = project_rows(topics, range(COUNT), Layout(), WORKER._compute, stages.append, maps.append)
    return found, maps, stages


def test_the_first_words_come_first_and_stay_near_their_places(topics, grown):
    found, (first,), _ = grown
    assert (first.words, found.words) == (topics.words[:FIRST_STAGE], topics.words)
    moved = np.linalg.norm(found.points[:FIRST_STAGE] - first.points, axis=1)
    assert np.median(moved) < 0.05 * np.ptp(found.points, axis=0).max()


def test_topics_that_only_later_words_have_get_their_own_room(grown):
    points = grown[0].points
    assert (TOPICS[KDTree(points).query(points, 6)[1]] == TOPICS[:, None]).mean() > 0.97


def test_progress_rises_through_every_part(grown):
    fractions = [stage.fraction for stage in grown[2]]
    assert fractions == sorted(fractions) and fractions[0] < 0.1 and 0.6 < fractions[-1] <= 1
    assert grown[2][-1].note == "5,000 of 10,400 points placed"


def test_a_seed_gives_one_map_which_is_then_read_from_disk(topics, grown, monkeypatch):
    np.testing.assert_array_equal(ec.project(topics, limit=None).points, grown[0].points)
    monkeypatch.setattr(WORKER, "_compute", None)
    np.testing.assert_array_equal(ec.project(topics, limit=None).points, grown[0].points)


def test_a_hosted_server_keeps_no_map_of_a_visitors_vectors(monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    monkeypatch.setattr(WORKER, "_compute", lambda rows, *_: rows[:, :2])
    monkeypatch.setattr(worker, "storage", None)
    assert WORKER.embed(np.ones((2000, 3)), Layout()).shape == (2000, 2)


def test_cancel_stops_the_worker(topics):
    def cancel(stage):
        raise Cancelled

    with pytest.raises(Cancelled):
        project_rows(topics, range(COUNT), Layout(seed=9), WORKER.embed, cancel)
    assert WORKER.process is None


def test_equal_rows_share_a_point_in_every_stage_of_an_unordered_matrix(topics):
    def embed(rows, layout, report):
        report(0.5, rows[:100, :2])
        return rows[:, :2]

    stages, matrix = [], np.vstack([topics.matrix, 2 * topics.matrix[:4000]])
    found = project_matrix(matrix, Layout(), embed, stages.append, ordered=False)
    np.testing.assert_allclose(found.points[:COUNT], topics.unit_rows(range(COUNT))[:, :2], atol=1e-6)
    placed = ~np.isnan(stages[0].points[:, 0])
    assert found.shared == 8000 and (placed[:4000] == placed[COUNT:]).all()
    assert placed[:COUNT].sum() == 100 and placed[FIRST_STAGE:COUNT].any()
    np.testing.assert_array_equal(stages[0].points[placed], found.points[placed])


@pytest.mark.parametrize(("cell_rows", "k"), [(100, 15), (3, 60)])  # then the searched cells hold too few
def test_the_graph_has_most_true_neighbours_on_any_number_of_threads(topics, monkeypatch, cell_rows, k):
    monkeypatch.setattr("embedcore.maps.neighbour_graph.CELL_ROWS", cell_rows)
    rows, graphs = topics.matrix[::8].copy(), []
    for threads in (1, 3):
        with single_threaded_blas(), ThreadPoolExecutor(threads) as pool:
            graphs.append(neighbour_graph(rows, k, 0, pool, lambda done: None))
    ids, squares = graphs[0]
    np.testing.assert_array_equal(ids, graphs[-1][0])
    np.testing.assert_allclose(squares[:50], ((rows[:50, None] - rows[ids[:50]]) ** 2).sum(axis=2), atol=1e-3)
    true = KDTree(rows).query(rows[:200], k)[1]
    assert np.mean([np.isin(a, b).mean() for a, b in zip(true, ids, strict=False)]) > 0.95


def test_the_command_maps_every_word(topics, tmp_path):
    topics.save(source := tmp_path / "v.safetensors")
    arguments = [str(source), "--out", str(tmp_path / "map.tsv"), "--method", "pca", "--limit"]
    assert "Wrote 10,400 words" in CliRunner().invoke(project_command, [*arguments, "all"]).output
    assert CliRunner().invoke(project_command, [*arguments, "many"]).exit_code == 2


def test_tsne_refuses_what_would_take_it_hours():
    with pytest.raises(ec.InputError, match="at most 20,000 points"):
        project_matrix(np.ones((20_001, 2)), Layout("tsne"))
