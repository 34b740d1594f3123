"""The real download code, against a server on loopback."""

import gzip

import numpy as np
import pytest

from embedcore import InputError, load_corpus
from embedcore.datasets import downloads, nltk_corpora
from embedcore.datasets.catalogue import CATALOGUE
from embedcore.datasets.downloads import DOWNLOADS, RETRIES, fetch, is_present
from embedcore.errors import Cancelled
from tests.course_server import serving

BODY = gzip.compress(b" otters swim at dawn" * 20_000, compresslevel=0)


@pytest.fixture
def served(monkeypatch, tmp_path):
    with serving({"text8": BODY}, monkeypatch, tmp_path) as server:
        yield server


def files_under(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_download_reports_progress_and_is_kept(served):
    fractions = []
    assert not is_present("text8")
    assert fetch("text8", fractions.append).read_bytes() == BODY
    assert len(fractions) > 3 and fractions[-1] == 1 and (np.diff(fractions) >= 0).all()
    assert is_present("text8")
    assert load_corpus("text8").vocabulary.counts.tolist() == [20_000] * 4
    assert served.requests == 1


def test_a_damaged_copy_is_fetched_again(served):
    fetch("text8").write_bytes(b"damaged")
    assert fetch("text8").read_bytes() == BODY


def test_cancelling_leaves_nothing(served, tmp_path):
    def cancel(fraction):
        if fraction > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        fetch("text8", cancel)
    assert files_under(tmp_path) == []


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [(200, BODY[:200_000], "broke off"), (200, BODY[::-1], "checksum"), (404, BODY, "answered 404")],
    ids=["cut off", "altered", "missing"],
)
def test_a_failed_download_leaves_nothing(served, tmp_path, status, body, cause):
    served.faults.append((status, body))
    with pytest.raises(InputError, match=cause):
        fetch("text8")
    assert files_under(tmp_path) == []


def test_a_failed_download_is_tried_again_and_its_progress_starts_afresh(served, monkeypatch):
    monkeypatch.setattr(downloads, "RETRIES", RETRIES)
    served.faults.append((200, BODY[:200_000]))
    fractions = []
    assert fetch("text8", fractions.append).read_bytes() == BODY
    assert served.requests == 2 and fractions.count(fractions[0]) == 2


def test_offline_says_where_a_copy_can_go_and_then_uses_it(served, tmp_path):
    served.stop()
    with pytest.raises(InputError, match="offline") as refusal:
        fetch("text8")
    place = tmp_path / "downloads" / "text8.gz"
    assert str(place) in str(refusal.value)
    place.write_bytes(BODY)
    assert fetch("text8") == place


@pytest.mark.parametrize("is_zipped", [True, False])
def test_an_nltk_data_folder_is_used_as_it_is(is_zipped, zipped, tmp_path, monkeypatch):
    members = {"brown/ca01": "\n\tOtters/nns swim/vb 1/2/cd ./.\n", "brown/README": "not this"}
    for name, data in {"brown.zip": zipped(members).data}.items() if is_zipped else members.items():
        (path := tmp_path / "corpora" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if is_zipped else data.encode())
    monkeypatch.setenv("NLTK_DATA", str(tmp_path))
    assert is_present("brown")
    assert [(d.file, d.fields, [p.text for p in d.passages]) for d in nltk_corpora.brown()] == [
        ("ca01", {"genre": "news"}, ["Otters swim 1/2 ."])
    ]


def test_every_corpus_to_download_is_in_the_catalogue():
    corpora = {name for name, download in DOWNLOADS.items() if download.kind == "corpus"}
    assert corpora == {name for name, entry in CATALOGUE.items() if entry.download}
    with pytest.raises(InputError, match="Did you mean 'brown'"):
        downloads.fetch("brwon")


def test_glove_in_200_dimensions_is_pinned_as_gensim_data_lists_it():
    glove = DOWNLOADS["glove-wiki-gigaword-200"]
    assert (glove.size, glove.checksum) == (264_336_934, "md5:59652db361b7a87ee73834a6c391dfc1")
    assert glove.url.endswith("/glove-wiki-gigaword-200/glove-wiki-gigaword-200.gz")
