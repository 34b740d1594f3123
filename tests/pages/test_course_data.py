"""From a click on Download to Counts, Compare and Train. The files are model-written, in the real layouts."""

import gzip
import io
import itertools
import re
import zipfile
from collections import Counter

import numpy as np
import pytest

from embedcore.datasets.catalogue import CATALOGUE
from embedcore.datasets.downloads import is_present
from embedui.jobs.job_queue import QUEUE
from embedui.session import runs
from tests.course_server import serving

CORPORA = [name for name, entry in CATALOGUE.items() if entry.download and entry.examples[0].isascii()]
GLOVE = "glove-wiki-gigaword-200"
FRAMES = ["farmers sell {} today", "banks price {} daily", "poets praise {} often", "judges doubt {} still"]


def lines_of(name):
    """Each pair of a corpus's example words shares a frame, and so has the same company."""
    return [FRAMES[i // 2].format(word) for i, word in enumerate(CATALOGUE[name].examples)] * 12


def zipped(name, members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for member, text in (members | {"README": "No part of the corpus."}).items():
            archive.writestr(f"{name}/{member}", text)
    return stream.getvalue()


def in_two(name, paths, write):
    lines = lines_of(name)
    return zipped(name, {paths[0]: write(lines[:40]), paths[1]: write(lines[40:])})


def tagged(lines):
    return "".join(f"\n\t{'/nn '.join(line.capitalize().split())}/rb ./.\n" for line in lines)


def story(lines):
    return f"{lines[0].upper()}\n" + "".join(f"  {line.capitalize()}.\n" for line in lines[1:])


def book(lines):
    return "\r\n\r\n".join("{} _{}_\r\n{} {}.".format(*line.capitalize().split()) for line in lines)


def review(lines):
    return "".join(f"{line} . \n" for line in lines)


GLOVE_WORDS = ["the", ",", *CATALOGUE["reuters"].examples, "late"]
GLOVE_MATRIX = np.random.default_rng(0).normal(size=(len(GLOVE_WORDS), 200)).round(5)
GLOVE_ROWS = [" ".join([word, *map(str, row)]) for word, row in zip(GLOVE_WORDS, GLOVE_MATRIX, strict=True)]
FILES = {
    "brown": in_two("brown", ["ca01", "cr09"], tagged),
    "reuters": in_two("reuters", ["test/14826", "training/1"], story),
    "gutenberg": in_two("gutenberg", ["austen-emma.txt", "melville-moby_dick.txt"], book),
    "movie_reviews": in_two("movie_reviews", ["neg/cv000_29416.txt", "pos/cv000_29590.txt"], review),
    "state_union": in_two("state_union", ["1945-Truman.txt", "2001-GWBush-1.txt"], review),
    "inaugural": in_two("inaugural", ["1789-Washington.txt", "2021-Biden.txt"], review),
    "text8": gzip.compress(f" {' '.join(lines_of('text8'))}".encode()),
    GLOVE: gzip.compress("\n".join([f"{len(GLOVE_WORDS)} 200", *GLOVE_ROWS, ""]).encode()),
}


@pytest.fixture
def server(monkeypatch, tmp_path):
    with serving(FILES, monkeypatch, tmp_path) as running:
        yield running
        for name in filter(is_present, CORPORA):
            QUEUE.forget(runs.corpus_request(name).key)


def download(visitor, name):
    visitor.open("files", view="catalogue").click(f"download-{name}")
    assert visitor.errors == "" and is_present(name)
    return visitor


def company(name, window):
    """Counts how often each word occurs in the context window of each other word."""
    lines = [" ".join(lines_of(name))] if name == "text8" else lines_of(name)
    return Counter(
        (word, other)
        for line in lines
        for (i, word), (j, other) in itertools.product(enumerate(line.split()), repeat=2)
        if 0 < abs(i - j) <= window
    )


@pytest.mark.parametrize("name", CORPORA)
def test_a_corpus_is_downloaded_counted_trained_and_compared(visitor, server, name):
    first, second = CATALOGUE[name].examples[:2]
    assert "not on this machine" in visitor.open("train", corpus="animals", run=f"{name}:count").errors
    assert server.requests == 0
    download(visitor, name)

    visitor.open("counts", view="weigh", stage="raw", corpus=name, window=2)
    cells = re.findall(r'title="(\w+), (\w+): (\d+)"', visitor.figure("matrix"))
    counted = company(name, 2)
    assert counted[first, "sell"] == 12 and (first, "sell", "12") in cells
    assert all(int(count) == counted[word, other] for word, other, count in cells)

    run = visitor.open("train", corpus=name, run=f"{name}:count").click("Train").query["run"]
    assert "for 384 tokens and 20 words" in visitor.text and "20 × 8" in visitor.figure("run-facts")
    assert dict(visitor.rows("watched"))[first].startswith(f"{second}, ")

    visitor.open("compare", corpus=name, models=f"{name}:onehot|{name}:ppmi|{run}")
    assert [visitor.rows(f"neighbours-{column}")[0][0] for column in (1, 2)] == [second, second]
    assert (visitor.errors, server.requests) == ("", 1)


def test_a_failed_download_says_why_and_can_be_tried_again_at_once(visitor, server):
    server.faults.append((503, FILES["brown"]))
    assert "answered 503" in visitor.open("files", view="catalogue").click("download-brown").errors
    assert visitor.settle().app.button(key="download-brown").label.startswith("Try again")
    assert (visitor.click("download-brown").errors, is_present("brown"), server.requests) == ("", True, 2)


def test_the_first_words_of_glove_are_compared_with_a_corpus(visitor, server):
    download(download(visitor, "reuters"), GLOVE).click(f"load-{GLOVE}").set(first=10)
    name = visitor.click("Use these vectors").query["added"]
    visitor.open("compare", corpus="reuters", models=f"reuters:count|{name}")
    assert f"Only the **first 10 words** of {GLOVE} are loaded." in visitor.text
    unit = GLOVE_MATRIX[:10] / np.linalg.norm(GLOVE_MATRIX[:10], axis=1, keepdims=True)
    nearest = [GLOVE_WORDS[row] for row in np.argsort(-unit @ unit[GLOVE_WORDS.index("wheat")])[1:6]]
    assert [row[0] for row in visitor.rows("neighbours-1")] == nearest


def test_oxfords_first_practical_on_a_users_own_talks_and_wikitext(visitor):
    talks = "".join(f"{line.capitalize()}.\n" for line in [*lines_of("brown"), *["seldom said"] * 9])
    wikitext = " \n = Title = \n \n" + "".join(
        f" {' . '.join(lines_of('gutenberg')[:8])} . <unk> @-@ <unk> . \n" for _ in range(10)
    )
    trained = []
    visitor.open("train", run="animals:count")
    for name, text, words in (("talks.txt", talks, 20), ("wiki.train.tokens", wikitext, 21)):
        visitor.set(view="own").upload(name, text).click("Use this corpus")
        visitor.set(method="cbow").set(dim=100, window=5, min_count=10).click("Train")
        assert f"{words} × 100" in visitor.figure("run-facts")
        trained.append(visitor.query["run"])
    visitor.open("compare", models="|".join(trained), word="farmers", other="banks")
    assert visitor.errors == "" and "CBOW · talks.txt" in visitor.text
    assert "CBOW · wiki.train.tokens" in visitor.text and visitor.rows("neighbours-1")
