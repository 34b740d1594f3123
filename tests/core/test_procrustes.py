import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.stats import ortho_group

import embedcore as ec
from embedcore.evaluation.alignment import cross_validate_translation, displacement
from embedcore.evaluation.benchmark_files import load_dictionary
from embedcore.io import Upload
from embedcore.tasks.builtin import dictionary_path, load_pairs
from embedcore.vectors.subwords import Subwords

RNG = np.random.default_rng(0)
WORDS, FOREIGN = [f"w{i}" for i in range(200)], [f"词{i}" for i in range(200)]
PAIRS = list(zip(WORDS, FOREIGN, strict=True))
MATRIX = RNG.normal(size=(200, 8))
TURNED = MATRIX @ ortho_group.rvs(8, random_state=0)
SOURCE = ec.Vectors(WORDS, MATRIX)


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def test_it_agrees_with_scipy_whatever_the_order_and_changes_nothing():
    noisy, before = TURNED + RNG.normal(size=TURNED.shape), MATRIX.copy()
    aligned = SOURCE.aligned_to(ec.Vectors(WORDS[:150][::-1], noisy[:150][::-1]))
    assert aligned.words == WORDS and (SOURCE.matrix == before).all()
    assert np.allclose(
        aligned.matrix, MATRIX @ orthogonal_procrustes(unit(MATRIX[:150]), unit(noisy[:150]))[0]
    )


@pytest.mark.parametrize("form", [list, iter, dict, np.array, pd.DataFrame])
def test_a_few_pairs_place_all_other_words(form):
    assert np.allclose(SOURCE.aligned_to(ec.Vectors(FOREIGN, TURNED), form(PAIRS[:20])).matrix, TURNED)


def test_narrower_vectors_keep_their_cosines_and_wider_ones_are_refused():
    wide = ec.Vectors(WORDS, MATRIX @ ortho_group.rvs(12, random_state=0)[:8])
    assert np.allclose(SOURCE.aligned_to(wide).matrix, wide.matrix)
    with pytest.raises(ec.InputError, match=r"12 dimensions .* into 8"):
        wide.aligned_to(SOURCE)


def test_refusals_and_warnings_name_their_cause():
    foreign, counts = ec.Vectors(FOREIGN, TURNED), ec.train(ec.load_corpus("animals"), "ppmi")
    for other, pairs, cause in [(foreign, None, "share no word"), (foreign, [], "None of the pairs")]:
        with pytest.raises(ec.InputError, match=cause):
            SOURCE.aligned_to(other, pairs)
    with pytest.raises(ec.InputError, match="sparse"):
        counts.aligned_to(counts)
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        SOURCE.aligned_to(foreign, [*PAIRS[:3], ("w9", "absent")])
    assert ["1 of the 4" in str(said[0].message), "(3) than dimensions (8)" in str(said[1].message)] == [
        True
    ] * 2


def test_all_that_a_run_holds_is_rotated_with_it_and_is_saved(tmp_path):
    run = ec.train(ec.load_corpus("royalty"), "skipgram", dim=8, epochs=2)
    table = np.concatenate([run.matrix, MATRIX[:2]], dtype=np.float32)
    subwords = Subwords(["<ki", "ing"], len(run) + np.arange(2), table, 3, 3)
    run = ec.Vectors(run.words, run.matrix, replace(run.origin, subwords=subwords))
    turn = ortho_group.rvs(8, random_state=1)
    run.aligned_to(ec.Vectors(run.words, run.matrix @ turn)).save(tmp_path / "turned.safetensors")
    aligned = ec.load_vectors(tmp_path / "turned.safetensors")
    assert aligned.matrix.dtype == np.float32
    assert np.allclose(aligned.origin.outside, run.origin.outside @ turn, atol=1e-4)
    assert np.allclose(aligned.origin.snapshots.frames, run.origin.snapshots.frames @ turn, atol=1e-2)
    assert np.allclose(aligned[["king", "kingly"]], run[["king", "kingly"]] @ turn, atol=1e-4)


def test_the_words_that_were_moved_are_those_that_moved_most():
    moved = TURNED.copy()
    moved[[7, 90]] = -moved[[7, 90]]
    other = ec.Vectors(WORDS, moved)
    found, aligned = displacement(SOURCE, other), SOURCE.aligned_to(other)
    assert set(found.most_moved(200)[:2]) == {7, 90} == set(found.most_moved(2))
    assert np.allclose(found.after, (unit(aligned.matrix) * unit(moved)).sum(1))
    assert np.allclose(found.before, (unit(MATRIX) * unit(moved)).sum(1))


def test_held_out_words_are_translated_from_either_order_of_columns():
    target = ec.Vectors(FOREIGN, TURNED)
    found = cross_validate_translation(
        SOURCE, target, [pair[::-1] for pair in PAIRS], [ec.Vectors(WORDS, TURNED), target]
    )
    assert found.is_swapped and found.aligned.best == FOREIGN == found.joint.best
    assert found.aligned.right().all() and found.unaligned.right().mean() < 0.1


def test_a_fit_that_could_learn_every_pair_by_heart_scores_chance():
    """Two source words with one vector share each translation, and either would give the other away."""
    twins = ec.Vectors(WORDS[:80], np.repeat(RNG.normal(size=(40, 50)), 2, axis=0))
    pairs = [(word, FOREIGN[i // 2]) for i, word in enumerate(WORDS[:80])]
    found = cross_validate_translation(twins, ec.Vectors(FOREIGN[:40], RNG.normal(size=(40, 45))), pairs)
    assert found.aligned.right().mean() < 0.15


@pytest.mark.parametrize(
    "text", ["cat 猫\ndog 狗\n", "cat\t猫\t0.9\ndog\t狗\t0.8", '# mine\n"cat",猫\r\ndog,狗\r\nowl,\r\n']
)
def test_a_dictionary_is_read(text):
    assert load_dictionary(Upload("d.txt", text.encode())) == [("cat", "猫"), ("dog", "狗")]
    with pytest.raises(ec.InputError, match=r"d\.txt has no translations"):
        load_dictionary(Upload("d.txt", b"cat\ndog\n"))


def test_the_built_in_chinese_dictionary_translates_held_out_words():
    sides = (
        ec.train(side, "svd", window=10, dim=100, min_count=2) for side in load_pairs("reviews_zh").sides
    )
    found = cross_validate_translation(*sides, load_dictionary(dictionary_path("zh")))
    assert len(found.words) > 300 and found.aligned.right().mean() > 0.25 > 5 * found.unaligned.right().mean()
