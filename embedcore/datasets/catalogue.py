"""The corpora that are known by name."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import safetensors.numpy

from embedcore.datasets import chinese_reviews, nltk_corpora, wordnet
from embedcore.datasets.downloads import DOWNLOADS, fetch
from embedcore.errors import InputError, unknown_choice
from embedcore.io import Source
from embedcore.io.source import open_source
from embedcore.messages import msg, sentences, titled
from embedcore.resources import storage
from embedcore.text.corpus import Corpus, build_corpus, with_provenance
from embedcore.text.documents import Document, DocumentStore, Passage
from embedcore.text.loading import check_options, read_text
from embedcore.text.originals import Originals
from embedcore.text.pipeline import make_preparation
from embedcore.text.preparation import DEFAULT_PREPARATION, Preparation
from embedcore.text.table.rows import Header
from embedcore.text.vocabulary import Vocabulary
from embedcore.text.word_lists import Words

if TYPE_CHECKING:
    import pandas as pd

TOKENISER_VERSION = 4  # raise it when tokenising changes, so that cached corpora are rebuilt
Documents = Callable[[], Iterable[Document]]


@dataclass(frozen=True)
class CatalogueEntry:
    title: str  # its name on a page
    about: str
    credit: str
    documents: Documents  # each passage is one sentence
    examples: tuple[str, ...]  # words that show the corpus at its best; the first two are alike
    lesson: bool = False
    download: bool = False  # it is in DOWNLOADS under the same name


MOST_CACHED_BYTES = 50_000_000  # of a corpus's text as written
SIX_SUBJECTS = ("noun.body", "noun.feeling", "noun.food", "noun.possession", "noun.time", "verb.motion")


def _glosses(name: str = "glosses", subjects: Sequence[str] = ()) -> Iterable[Document]:
    for number, entry in enumerate(wordnet.entries_in(subjects) if subjects else wordnet.entries(), 1):
        line = Passage(f"{', '.join(entry.lemmas)}: {entry.gloss}", "verbatim", "line", number)
        yield Document(name, [line], {"subject": entry.category})


def _one_document(name: str, lines: Iterable[str]) -> list[Document]:
    return [Document(name, (Passage(line, "verbatim", "line", n) for n, line in enumerate(lines, 1)))]


def _lesson_text(name: str) -> list[Document]:
    path = storage.PACKAGED_DATA / "lessons" / f"{name}.txt"
    return _one_document(name, path.read_text("utf-8").splitlines())


def _lesson(name: str, title: str, about: str, examples: str) -> CatalogueEntry:
    text = partial(_lesson_text, name)
    return CatalogueEntry(title, about, msg("Model-written"), text, tuple(examples.split()), lesson=True)


def _text8() -> list[Document]:
    """It is one line without punctuation, so it is cut into runs of about a thousand words."""
    text = open_source(fetch("text8")).read().decode("ascii")
    return _one_document("text8", (run[0] for run in re.finditer(r".{1,6000}\S*", text)))


def _download(name: str, title: str, credit: str, documents: Documents, examples: str) -> CatalogueEntry:
    return CatalogueEntry(
        title, DOWNLOADS[name].about, credit, documents, tuple(examples.split()), download=True
    )


CATALOGUE = {
    "glosses": CatalogueEntry(
        msg("WordNet definitions"),
        msg("WordNet's synsets, one on each line: the synonyms, then their definition"),
        msg("WordNet 3.0, Princeton University"),
        _glosses,
        ("ship", "boat", "coffee", "tea", "violin", "guitar", "king", "queen"),
    ),
    "definitions": CatalogueEntry(
        msg("Definitions on six subjects"),
        msg("WordNet's definitions about food, the body, feelings, possessions, time and motion"),
        msg("WordNet 3.0, Princeton University"),
        partial(_glosses, "definitions", SIX_SUBJECTS),
        ("artery", "vein", "wine", "beer", "month", "day", "tax", "payment"),
    ),
    "banking": _lesson(
        "banking",
        msg("Banking sentences"),
        msg("A ten-word vocabulary for the classic lecture example"),
        "banking debt crises problems",  # not translated
    ),
    "animals": _lesson(
        "animals",
        msg("Animal sentences"),
        msg("Pets, farm animals and birds"),
        "cat dog cow sheep owl hawk",  # not translated
    ),
    "royalty": _lesson(
        "royalty",
        msg("Royalty sentences"),
        msg("Kings, queens, men and women"),
        "king queen man woman prince princess",  # not translated
    ),
    "chinese": _lesson(
        "chinese",
        msg("Chinese starter sentences"),
        msg("Pets, meals and school, in Chinese"),
        "猫 狗 老师 学生 米饭 面条",
    ),
    "banking_zh": _lesson(
        "banking_zh",
        msg("Chinese banking sentences"),
        msg("A ten-word vocabulary for the classic lecture example, in Chinese"),
        "银行 债务 危机 问题",
    ),
    "animals_zh": _lesson(
        "animals_zh",
        msg("Chinese animal sentences"),
        msg("Pets, farm animals and birds, in Chinese"),
        "猫 狗 牛 羊 猫头鹰 老鹰",
    ),
    "everyday_zh": CatalogueEntry(
        msg("Everyday Chinese"),
        msg("Two hundred sentences of everyday life, in Chinese"),
        msg("Model-written"),
        partial(_lesson_text, "everyday_zh"),
        ("酒店", "宾馆", "咖啡", "茶", "钢琴", "小提琴", "猫", "狗"),
    ),
    "reuters": _download(
        "reuters",
        msg("Reuters news"),
        msg("Reuters-21578, Distribution 1.0"),
        nltk_corpora.reuters,
        "wheat corn oil gas dollar yen profit loss",  # not translated
    ),
    "brown": _download(
        "brown",
        msg("Brown Corpus"),
        msg("W. N. Francis and H. Kučera"),
        nltk_corpora.brown,
        "school college man woman water church money war",  # not translated
    ),
    "gutenberg": _download(
        "gutenberg",
        msg("Gutenberg books"),
        msg("Project Gutenberg"),
        nltk_corpora.gutenberg,
        "father mother king queen whale ship gold silver",  # not translated
    ),
    "movie_reviews": _download(
        "movie_reviews",
        msg("Movie reviews"),
        msg("Bo Pang and Lillian Lee"),
        nltk_corpora.movie_reviews,
        "film movie actor actress good bad comedy horror",  # not translated
    ),
    "state_union": _download(
        "state_union",
        msg("State of the Union addresses"),
        msg("C-SPAN, compiled by Kathleen Ahrens"),
        partial(nltk_corpora.addresses, "state_union"),
        "tax budget peace freedom children families energy oil",  # not translated
    ),
    "inaugural": _download(
        "inaugural",
        msg("Inaugural addresses"),
        msg("C-SPAN, compiled by Kathleen Ahrens"),
        partial(nltk_corpora.addresses, "inaugural"),
        "liberty freedom constitution laws war peace nation country",  # not translated
    ),
    "shop_reviews": _download(
        "shop_reviews",
        msg("Chinese shop reviews"),
        msg("SophonPlus/ChineseNlpCorpus"),
        partial(chinese_reviews.documents, "shop_reviews"),
        "酒店 宾馆 苹果 橙子 快递 物流 裤子 衣服",
    ),
    "takeaway_reviews": _download(
        "takeaway_reviews",
        msg("Chinese takeaway reviews"),
        msg("SophonPlus/ChineseNlpCorpus"),
        partial(chinese_reviews.documents, "takeaway_reviews"),
        "牛肉 鸡肉 送餐 配送 米饭 粥 咸 辣",
    ),
    "text8": _download(
        "text8",
        msg("Wikipedia (text8)"),
        msg("Wikipedia, prepared by Matt Mahoney"),
        _text8,
        "king queen france germany guitar piano river lake",  # not translated
    ),
}
LESSONS = [name for name, entry in CATALOGUE.items() if entry.lesson]


def load_corpus(
    source: Source | Sequence[Source],
    column: str | int | None = None,
    encoding: str | None = None,
    lowercase: bool = True,
    split: str = "words",
    stop_words: Words = None,
    dictionary: Words = None,
    phrases: bool = False,
    metadata: "Source | pd.DataFrame | None" = None,
    types: Mapping[str, str] | None = None,
    date_column: str | None = None,
) -> Corpus:
    """Load a corpus from the catalogue, or read and tokenise files.

    Args:
        source: A name in the catalogue, such as "glosses" or "brown"; the path of a file, an archive or a
            folder; or a list of paths. Formats are detected: text, tables, HTML, XML, PDF and others.
        column: Where the text is: a column's name or position from 0, or an XML element's name.
            By default it is guessed. A table's other columns are kept in `Corpus.table`.
        encoding: The text's encoding, such as "gb18030". By default it is detected.
        lowercase: Whether to lower-case the text.
        split: The tokeniser: "words"; "social", which also keeps hashtags, @names and emoji; "spaces";
            "tagged", for word/tag text; or "rows", in which a whole row is one sentence.
        stop_words: Words to remove: "en", "zh", "de", "es" or "fr", a list, or a file's path.
        dictionary: Terms to keep as one token, such as "tide mill": a list, or a file's path.
        phrases: Whether to find collocations by normalised PMI and join them, as in new_zealand.
        metadata: A table's path, or a DataFrame, with a row for each file. It is joined by file name.
            By default it is a metadata.csv among the files.
        types: Corrections to the columns' types, such as {"sent": "day-first"}; see `Corpus.with_types`.
        date_column: The column that dates the documents. By default it is the text's own date.

    Returns:
        A `Corpus`, in which each file or table row is a document.

    >>> import embedcore as ec
    >>> lesson = ec.load_corpus("royalty")
    >>> own = ec.load_corpus("reviews.csv", column="text", stop_words="en")
    >>> own.sentence(0)
    ['fine', 'film']
    """
    check_options(column, encoding)
    preparation = make_preparation(lowercase, split, stop_words, dictionary, phrases)
    if isinstance(source, str) and source in CATALOGUE:
        if metadata is not None:
            raise InputError(
                "{name} is a corpus of the catalogue, so it takes no metadata table.", name=source
            )
        corpus = catalogue_corpus(source, preparation)
    elif isinstance(source, str) and re.fullmatch(r"[\w-]+", source) and not os.path.lexists(source):
        unknown = unknown_choice(msg("corpus"), source, CATALOGUE)
        raise InputError(sentences(msg("No such file or folder."), unknown.message))
    else:
        reading = read_text(source, column, encoding, metadata)
        corpus = build_corpus(reading.archive, preparation, reading.name)
    return corpus.with_types(types, date_column)


@dataclass(frozen=True)
class _CatalogueStore:
    """A catalogue corpus's text, which is read only when somebody asks for its sentences."""

    name: str

    @property
    def digest(self) -> str:
        return f"{self.name}-{TOKENISER_VERSION}"

    def open(self) -> DocumentStore:
        entry = CATALOGUE[self.name]
        return (
            DocumentStore(entry.documents())
            if entry.lesson
            else _document_store(self.digest, entry.documents)
        )


@lru_cache(maxsize=2)
def _document_store(digest: str, documents: Documents) -> DocumentStore:
    """Kept on disk too, or the first example sentence of every process would wait seconds for its source."""
    if cached := storage.read_cached(f"{digest}.texts", _read_store):
        return cached
    if (store := DocumentStore(documents())).nbytes <= MOST_CACHED_BYTES:
        storage.write_cached(f"{digest}.texts", partial(_write_store, store))
    return store


def _write_store(store: DocumentStore, path: Path) -> None:
    with storage.atomic_write(path) as temporary:
        digest = np.frombuffer(store.digest.encode(), np.uint8)
        temporary.write_bytes(safetensors.numpy.save(store.arrays() | {"digest": digest}))


def _read_store(path: Path) -> DocumentStore:
    arrays = safetensors.numpy.load_file(path)
    header = json.loads(arrays["documents.header"].tobytes()) if "documents.header" in arrays else {}
    if (store := DocumentStore.from_arrays(arrays, Header(**header))).digest != arrays[
        "digest"
    ].tobytes().decode():
        raise ValueError("its content does not match its digest")
    return store


def catalogue_corpus(name: str, preparation: Preparation = DEFAULT_PREPARATION) -> Corpus:
    if name not in CATALOGUE:
        raise unknown_choice(msg("corpus"), name, CATALOGUE)
    is_kept = not CATALOGUE[name].lesson and preparation == Preparation(preparation.lowercase)
    key = f"{name}-{'lower' if preparation.lowercase else 'cased'}-{TOKENISER_VERSION}.corpus"
    if is_kept and (cached := storage.read_cached(key, partial(_read_arrays, name, preparation))):
        return cached
    corpus = build_corpus(_CatalogueStore(name), preparation, titled(name, CATALOGUE[name].title))
    if is_kept:
        _document_store.cache_clear()  # most runs never look back, and text8 is large
        storage.write_cached(key, partial(_write_arrays, corpus))
    return corpus


def _write_arrays(corpus: Corpus, path: Path) -> None:
    assert corpus.originals
    arrays = {
        "tokens": corpus.tokens,
        "offsets": corpus.offsets,
        "lines": corpus.originals.passages,
        "counts": corpus.vocabulary.counts,
        "words": np.frombuffer(" ".join(corpus.vocabulary.words).encode(), np.uint8),
        "digest": np.frombuffer(corpus.text_digest.encode(), np.uint8),
    }
    with storage.atomic_write(path) as temporary:
        temporary.write_bytes(safetensors.numpy.save(arrays))


def _read_arrays(name: str, preparation: Preparation, path: Path) -> Corpus:
    arrays = safetensors.numpy.load_file(path)
    vocabulary = Vocabulary(arrays["words"].tobytes().decode().split(" "), arrays["counts"])
    corpus = Corpus(arrays["tokens"], arrays["offsets"], vocabulary, titled(name, CATALOGUE[name].title))
    with_provenance(
        corpus, preparation, Originals(_CatalogueStore(name), arrays["lines"], np.zeros_like(arrays["lines"]))
    )
    if (
        corpus.text_digest != arrays["digest"].tobytes().decode()
        or vocabulary.counts.sum() != corpus.token_count
    ):
        raise ValueError("its content does not match its digest")
    return corpus
