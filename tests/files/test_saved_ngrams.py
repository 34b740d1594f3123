"""N-grams in a saved run, and the formats that cannot hold them."""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import embedcore as ec
from embedcore.io.source import Upload
from embedcore.vectors.formats.saved_run import checksum
from embedcore.vectors.formats.saving import export, writable_formats
from embedcore.workspace import fingerprints
from embedcore.workspace.in_memory import MemoryWorkspace
from tests.subword_runs import WORDS, run_with_ngrams
from tests.workspace.samples import exported, opened

FORMAT_2 = Path(__file__).parents[1] / "fixtures" / "format_2.safetensors"
RUN = run_with_ngrams(biases=np.arange(22, dtype=np.float32).reshape(2, 11))


def saved(vectors):
    return export(vectors, ".safetensors")[".safetensors"]


def metadata_of(data):
    return json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])["__metadata__"]


@pytest.mark.parametrize("content", [lambda: saved(RUN), FORMAT_2.read_bytes])
def test_a_saved_run_keeps_its_ngrams(content):
    loaded = ec.load_vectors(Upload("run.safetensors", content()))
    np.testing.assert_equal(dataclasses.asdict(loaded.origin), dataclasses.asdict(RUN.origin))
    np.testing.assert_allclose(loaded[["king", "kings"]], RUN[["king", "kings"]], atol=1e-6)


@pytest.mark.parametrize("dropped", [[], ["subwords"], ["biases"], ["subwords", "biases"]])
def test_every_run_is_written_in_format_2(dropped):
    data = saved(ec.Vectors(WORDS, RUN.matrix, dataclasses.replace(RUN.origin, **dict.fromkeys(dropped))))
    assert metadata_of(data)["format_version"] == "2"
    assert not any(name.encode() in data for name in dropped)


def test_a_workspace_and_its_project_file_keep_the_ngrams():
    first, second = MemoryWorkspace(), MemoryWorkspace()
    fingerprints.add(first, "vectors", RUN, "run")
    opened(second, exported(first))
    (item,) = second.items("vectors")
    assert second.load(item).digest == RUN.digest and second.load(item).has_vector("kings")


def test_words_past_a_limit_are_built_like_any_unseen_word():
    first = ec.load_vectors(FORMAT_2, limit=2)
    assert "walking" not in first and first.origin.biases.shape == (2, 2)
    np.testing.assert_allclose(first["walking"], RUN.origin.subwords.build(["walking"])[0], atol=1e-6)


@pytest.mark.parametrize(
    ("entry", "change", "cause"),
    [
        ("subwords.rows", lambda rows: rows + 1, "not every n-gram has a row"),
        ("subwords.rows", lambda rows: -rows, "not every n-gram has a row"),
        ("subwords.rows", lambda rows: rows[1:], "not every n-gram has a row"),
        ("subwords.table", lambda table: table[:, 1:], "do not fit"),
        ("subwords.table", lambda table: table * np.nan, "NaN"),
        ("ngrams", lambda ngrams: [1] * len(ngrams), "not a list of text"),
        ("shortest", lambda _: 9, "not a valid range"),
        ("longest", str, "not a valid range"),
    ],
)
def test_ngrams_that_another_program_wrote_wrongly_are_refused(entry, change, cause):
    arrays = safetensors.numpy.load(data := FORMAT_2.read_bytes())
    about = json.loads(arrays["about"].tobytes())
    holder = arrays if entry in arrays else about["origin"]["subwords"]
    holder[entry] = change(holder[entry])
    arrays["about"] = np.frombuffer(json.dumps(about).encode(), np.uint8)
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    wrong = safetensors.numpy.save(arrays, metadata_of(data) | {"sha256": checksum(arrays)})
    with pytest.raises(ec.InputError, match=f"run.safetensors is damaged.*{cause}"):
        ec.load_vectors(Upload("run.safetensors", wrong))


def test_damage_anywhere_in_the_file_is_noticed():
    data = FORMAT_2.read_bytes()
    for place in range(len(data) - 1, 8 + int.from_bytes(data[:8], "little"), -41):
        for damaged in (data[:place], data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]):
            with pytest.raises(ec.InputError, match="damaged"):
                ec.load_vectors(Upload("run.safetensors", damaged))


@pytest.mark.parametrize("suffix", [*(s for s in writable_formats() if s != ".safetensors"), ".vec.gz"])
def test_other_formats_say_that_they_lose_the_ngrams(suffix, tmp_path):
    with pytest.warns(match=rf"cannot hold n-grams, so run{suffix} has no vectors for unseen words"):
        RUN.save(tmp_path / f"run{suffix}")
    loaded = ec.load_vectors(tmp_path / f"run{suffix}")
    assert loaded.words == WORDS and not loaded.has_vector("kings")
