"""The tasks and the parallel texts that are known by name."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from embedcore.datasets import chinese_reviews, nltk_corpora, wordnet
from embedcore.errors import unknown_choice
from embedcore.messages import msg
from embedcore.resources.storage import PACKAGED_DATA
from embedcore.tasks.examples import Split
from embedcore.tasks.parallel import Parallel, split_pairs
from embedcore.tasks.splits import split_as_given, split_at_random
from embedcore.tasks.task import Task
from embedcore.text import word_lists
from embedcore.text.corpus import Corpus
from embedcore.text.labelled import load_labelled
from embedcore.text.parallel import load_parallel
from embedcore.text.scripts import HAN_RUN
from embedcore.text.vocabulary import is_chinese_vocabulary
from embedcore.vectors.vectors import Vectors

REVIEWS = PACKAGED_DATA / "reviews" / "reviews.tsv"
TOPICS = ("animal", "artifact", "body", "food", "location", "person", "plant", "substance")
# A whole book for each part, or the names of its characters would give the author away.
BOOKS = (
    ("austen-emma", "chesterton-ball", "shakespeare-hamlet"),
    ("austen-persuasion", "chesterton-thursday", "shakespeare-macbeth"),
    ("austen-sense", "chesterton-brown", "shakespeare-caesar"),
)
LANGUAGES = {"en": msg("English"), "de": msg("German"), "zh": msg("Chinese")}
MIN_AUTHOR_WORDS = 8  # "Yes." has no author
ENGLISH_STOP_WORDS = 0.2  # their least share of English tokens; in prose it is near a half


@dataclass(frozen=True)
class TaskEntry:
    label: str
    about: str
    build: Callable[[str], Split]
    example: str  # a sentence to classify
    download: str | None = None
    corpus: str | None = None  # the catalogue corpus that holds its texts, test texts and all

    @property
    def language(self) -> str:
        return "zh" if self.corpus in CHINESE_TASKS else "en"


@dataclass(frozen=True)
class PairsEntry:
    label: str
    about: str
    build: Callable[[str], Parallel]
    example: str  # a word to translate
    dictionary: str  # of DICTIONARIES
    download: str | None = None


def _reviews(column: str, name: str) -> Split:
    table = load_labelled(REVIEWS, "en", column)
    return split_at_random(name, table.texts, table.labels)


def _chinese(download: str, column: str, name: str) -> Split:
    return split_at_random(name, *chinese_reviews.labelled(download, column))


def _polarity(name: str) -> Split:
    return split_at_random(name, *nltk_corpora.polarity_sentences())


def _topics(name: str) -> Split:
    labelled = ((entry.gloss, entry.category.removeprefix("noun.")) for entry in wordnet.entries(("noun",)))
    texts, labels = zip(*(example for example in labelled if example[1] in TOPICS), strict=True)
    return split_at_random(name, texts, labels)


def _authors(name: str) -> Split:
    books = nltk_corpora.gutenberg_books()

    def part(titles: tuple[str, ...]) -> tuple[list[str], list[str]]:
        lines = [(line, title) for title in titles for line in books[f"{title}.txt"][1:]]  # 0 is its title
        lines = [(line, title) for line, title in lines if len(line.split()) >= MIN_AUTHOR_WORDS]
        return [line for line, _ in lines], [title.split("-")[0].title() for _, title in lines]

    return split_as_given(name, *map(part, BOOKS))


def _review_pairs(language: str, name: str) -> Parallel:
    table = load_parallel(REVIEWS, source_column="en", target_column=language)
    return split_pairs(name, table.source, table.target, (LANGUAGES["en"], LANGUAGES[language]))


def _europarl(name: str) -> Parallel:
    return split_pairs(name, *nltk_corpora.europarl_pairs(), (LANGUAGES["en"], LANGUAGES["de"]))


TASKS = {
    "reviews": TaskEntry(
        msg("Sentiment · reviews"),
        msg("Short reviews, model-written and model-labelled."),
        partial(_reviews, "sentiment"),
        "The food was excellent but the room was dirty and loud",  # not translated
    ),
    "topic": TaskEntry(
        msg("Topic · WordNet definitions"),
        msg("Definitions of nouns, labelled by WordNet's lexicographers."),
        _topics,
        "a small bird that feeds on the seeds of pine trees",  # not translated
        corpus="glosses",
    ),
    "review_topics": TaskEntry(
        msg("Topic · reviews"),
        msg("What a short review is about; model-written and model-labelled."),
        partial(_reviews, "topic"),
        "The waiter brought the soup to our room",  # not translated
    ),
    "sentence_polarity": TaskEntry(
        msg("Sentiment · film reviews"),
        msg("Sentences from film reviews (Pang and Lee)."),
        _polarity,
        "A warm and funny film with a dull ending",  # not translated
        download="sentence_polarity",
    ),
    "author": TaskEntry(
        msg("Author · Gutenberg books"),
        msg("Sentences by three authors, tested on books that were not trained on."),
        _authors,
        "She could not be persuaded that he was so very agreeable",  # not translated
        download="gutenberg",
        corpus="gutenberg",
    ),
    "shop_sentiment": TaskEntry(
        msg("Sentiment · shop reviews (Chinese)"),
        msg("Reviews from Chinese online shops, labelled as favourable or not."),
        partial(_chinese, "shop_reviews", "label"),
        "包装很好，可是苹果一点也不甜，太失望了",
        download="shop_reviews",
        corpus="shop_reviews",
    ),
    "shop_category": TaskEntry(
        msg("Topic · shop reviews (Chinese)"),
        msg("Reviews from Chinese online shops, labelled by what was bought."),
        partial(_chinese, "shop_reviews", "cat"),
        "这个苹果屏幕很清晰，就是电池不耐用",
        download="shop_reviews",
        corpus="shop_reviews",
    ),
    "takeaway_sentiment": TaskEntry(
        msg("Sentiment · takeaway reviews (Chinese)"),
        msg("Chinese reviews of takeaway meals, labelled as favourable or not."),
        partial(_chinese, "takeaway_reviews", "label"),
        "味道不错，可是送得太慢，饭都凉了",
        download="takeaway_reviews",
        corpus="takeaway_reviews",
    ),
}
CHINESE_TASKS = {"shop_reviews": "shop_sentiment", "takeaway_reviews": "takeaway_sentiment"}  # by corpus
DICTIONARIES = {"de": msg("English–German · model-written"), "zh": msg("English–Chinese · model-written")}
PAIRS = {
    "reviews_de": PairsEntry(
        msg("English–German · reviews"),
        msg("Short reviews, model-written."),
        partial(_review_pairs, "de"),
        "room",
        "de",
    ),
    "reviews_zh": PairsEntry(
        msg("English–Chinese · reviews"),
        msg("Short reviews, model-written."),
        partial(_review_pairs, "zh"),
        "room",
        "zh",
    ),
    "europarl": PairsEntry(
        msg("English–German · Europarl"),
        msg("Debates of the European Parliament."),
        _europarl,
        "peace",
        "de",
        "comtrans",
    ),
}


def load_task(name: str) -> Task:
    return load_split(name).task


def load_split(name: str) -> Split:
    if name not in TASKS:
        raise unknown_choice(msg("task"), name, TASKS)
    return TASKS[name].build(name)


def load_pairs(name: str) -> Parallel:
    if name not in PAIRS:
        raise unknown_choice(msg("parallel text"), name, PAIRS)
    return PAIRS[name].build(name)


def language_of(task: Task) -> str | None:
    """Chinese by its script, English by its stop words, and None for any other."""
    if task.name in TASKS:
        return TASKS[task.name].language
    vocabulary = task.corpus.vocabulary
    if is_chinese_vocabulary(vocabulary.words):
        return "zh"
    shares = {
        language: sum(
            vocabulary.counts[vocabulary.index[word]]
            for word in vocabulary.index.keys() & word_lists.stop_words_of(language)
        )
        / task.corpus.token_count
        for language in word_lists.LANGUAGES
    }
    return "en" if shares["en"] >= max(ENGLISH_STOP_WORDS, *shares.values()) else None


def dictionary_path(name: str) -> Path:
    """Frequent words of the reviews, and their translations."""
    return REVIEWS.with_name(f"dictionary_{name}.tsv")


def has_seen_test_texts(vectors: Vectors, task: Task) -> bool:
    """Whether these vectors were built from the catalogue corpus that the task's texts come from."""
    corpus = TASKS[task.name].corpus if task.name in TASKS else None
    return corpus is not None and re.sub(r" \(subset [^)]*\)$", "", vectors.origin.source) == corpus


def has_learned_labels(vectors: Vectors, task: Task) -> bool:
    """Whether these vectors were trained on the task itself."""
    origin = vectors.origin
    return origin.method in ("classifier", "multitask") and task.name in origin.source.split(" + ")


def without_held_out(corpus: Corpus, task: Task) -> Corpus:
    """The corpus less the validation and test texts."""
    if task.name not in TASKS:
        kept = _other_sentences(corpus, task)
    else:
        kept = (_other_documents if TASKS[task.name].corpus in CHINESE_TASKS else _other_lines)(corpus, task)
    return corpus.select(np.flatnonzero(kept), msg("{corpus} without the test texts", corpus=corpus.name))


def _other_sentences(corpus: Corpus, task: Task) -> np.ndarray:
    """Those in no run of sentences that spells a held-out text, however either was cut into words."""

    def letters(words: Iterable[str]) -> str:
        return "".join(words).replace("_", "").lower()

    held = sorted(letters(task.corpus.sentence(i)) for i in task.held_out)
    sentences, kept = list(map(letters, corpus.sentences())), np.ones(corpus.sentence_count, bool)
    for first in range(len(sentences)):
        text = ""
        for last in range(first, len(sentences)):
            text += sentences[last]
            place = bisect_left(held, text)
            if not text or place == len(held) or not held[place].startswith(text):
                break
            if held[place] == text:
                kept[first : last + 1] = False
    return kept


def _other_documents(corpus: Corpus, task: Task) -> np.ndarray:
    """By their Chinese characters, which no cleaning or cutting into words changes."""

    def characters(words: Iterable[str]) -> str:
        return "".join(HAN_RUN.findall(text := "".join(words))) or text

    held = {characters(task.corpus.sentence(i)) for i in task.held_out}
    documents = corpus.sentence_documents
    starts = [*np.flatnonzero(np.diff(documents, prepend=-1)), len(documents)]
    spans = (corpus.tokens[corpus.offsets[a] : corpus.offsets[b]].tolist() for a, b in pairwise(starts))
    kept = [characters(map(corpus.vocabulary.words.__getitem__, span)) not in held for span in spans]
    return np.repeat(kept, np.diff(starts))


def _other_lines(corpus: Corpus, task: Task) -> np.ndarray:
    """Those that end in no such text. (In `glosses`, lemmas come first.)"""
    ids = np.array([corpus.vocabulary.index.get(word, -1) for word in task.corpus.vocabulary.words], np.int32)
    held = [ids[task.corpus.sentence_ids(i)] for i in task.held_out]
    endings: dict[int, set[bytes]] = {}
    for text in held:
        endings.setdefault(int(text[-1]), set()).add(text.tobytes())
    candidates = {last: tuple(texts) for last, texts in endings.items()}
    lines = map(corpus.sentence_ids, range(corpus.sentence_count))
    return np.array(
        [len(line) and not line.tobytes().endswith(candidates.get(int(line[-1]), ())) for line in lines]
    )
