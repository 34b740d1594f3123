"""Small files that take much memory to read, and the same kinds of file with ordinary content."""

import io
import zipfile
from functools import partial

import openpyxl

import embedcore as ec
from embedcore.evaluation.benchmark_files import load_analogies, load_word_pairs
from embedcore.io import Upload
from embedcore.io.source import reading_cost, upload_cost
from embedcore.tasks.costs import split_cost, splitting_cost
from embedcore.tasks.parallel import split_pairs
from embedcore.tasks.splits import split_at_random
from embedcore.text.corpus import build_corpus
from embedcore.text.loading import read_text
from embedcore.text.pipeline import make_preparation
from embedcore.text.word_lists import read_dictionary
from tests.peaks.methods import spelled


def workbook(rows, far=()):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [("text", "label"), *(("otters swim here", i % 2) for i in range(rows))]:
        book.active.append(row)
    for row, column in far:
        book.active.cell(row, column, "x")
    book.save(stream)
    return stream.getvalue()


def zipped(name, data):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return stream.getvalue()


def uploads(n, thorough):
    """`n` is about the number of rows, words or cells."""
    words = spelled(n)
    table = read_text, ec.load_labelled
    yield "one far cell.xlsx", workbook(n // 100, [(1, 2000)]), table
    yield "short rows.csv", b"text,label\n" + b"ab cd,xy\n" * n, table if thorough else table[1:]
    yield "one long row.csv", b"text,label\n" + b"ab," * 3 * n, table[:1]
    yield "empty records.json", b'{"text": "a b", "more": [' + b"{}," * 3 * n + b"{}]}", table[:1]
    yield "pairs.txt", b"ab cd 12\n" * n, [load_word_pairs]
    yield "terms.txt", ",".join(words).encode(), [read_dictionary]
    if not thorough:
        return
    yield "a far column.xlsx", workbook(n // 100, [(row, 2000) for row in range(2, n // 100)]), table
    yield "a far row.xlsx", workbook(10, [(1_048_576, 16_384)]), table
    yield "plain.xlsx", workbook(n // 10), table
    yield "wide.csv", ",".join(["text", "label", *words[:1998]]).encode() + b"\nab cd,x" * (n // 100), table
    yield "long cell.csv", b"text,label\na b,x\nc d,y\n" + b"ab " * 4 * n + b",y", table
    yield "many keys.jsonl", "".join(f'{{"{word}": 1}}\n' for word in words).encode(), table[:1]
    yield "fasttext.txt", b"__label__a bc\n" * n, table[1:]
    yield "bars.txt", b"ab|||cd\n" * n, [ec.load_parallel]
    yield "analogies.txt", b": section\n" + b"ab cd ef gh\n" * n, [load_analogies]
    yield "short lines.txt", b"ab\n" * 3 * n, table[:1]
    yield "tags.html", b"<html><body>" + b"<p>ab" * n, table[:1]
    yield "tags.xml", b"<a>" + b"<b>cd</b>" * n + b"</a>", table[:1]
    yield "cues.srt", b"1\n00:00:01,000 --> 00:00:02,000\nab\n\n" * (n // 5), table[:1]
    yield "tokens.conll", b"ab\tNN\tO\ncd\tVB\tO\n\n" * (n // 2), table[:1]
    narrow = "".join(f"{word} 1 2\n" for word in words).encode()
    yield "narrow.txt", narrow, [ec.load_vectors]
    yield "narrow.zip", zipped("narrow.txt", narrow), [ec.load_vectors]
    yield "narrow.csv", b"word,a,b\n" + narrow.replace(b" ", b","), [ec.load_vectors]
    yield (
        "wide.txt",
        "".join(f"{word}{' 1' * 2000}\n" for word in words[: n // 100]).encode(),
        [ec.load_vectors],
    )
    yield "one vector.txt", b"ab" + b" 12" * 4 * n, [ec.load_vectors]


def cases(thorough):
    n = 400_000 if thorough else 100_000
    for name, data in {"warm.xlsx": workbook(3), "warm.txt": b"Otters swim."}.items():
        ec.load_corpus(Upload(name, data))
    for name, data, readers in uploads(n, thorough):
        for reader in readers:
            upload = Upload(name, data)
            yield f"{reader.__name__} {name}", upload_cost(upload), partial(reader, upload)
    words = spelled(2 * n)
    texts = {
        "distinct words": " ".join(words),
        "few words": "ab cd ef gh " * 2 * n,
        "sentences": "A. B! " * n,
    }
    for name, text in list(texts.items())[: 3 if thorough else 1]:
        archive = read_text(Upload("text.txt", text.encode())).archive
        for options in [{}, {"phrases": True, "stop_words": ["ab"]}][: 1 + thorough]:
            prepare = partial(build_corpus, archive, make_preparation(**options), name)
            yield f"prepare {name} {options}", reading_cost(len(text)), prepare
    split_at_random("compiles", [*"abcdef"], [*"xy" * 3])
    rows = [" ".join(words[i : i + 10]) for i in range(0, len(words), 10)]
    for name, column in {
        "distinct words": rows,
        **({"one word each": words[: n // 2]} if thorough else {}),
    }.items():
        labels = ["a", "b"] * (len(column) // 2)
        cost = split_cost(len(column), sum(map(len, column)))
        yield f"split {name}", cost, lambda given=(name, column, labels): split_at_random(*given).task
        if thorough:
            yield (
                f"split pairs of {name}",
                splitting_cost(column, column),
                partial(split_pairs, name, column, column),
            )
