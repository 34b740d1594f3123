"""Word sense disambiguation: uses with labelled senses, and one classifier for any vectors of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from embedcore.context.occurrences import WORDNET, Use, find_use
from embedcore.datasets import wordnet
from embedcore.datasets.downloads import fetch
from embedcore.errors import InputError, unknown_choice
from embedcore.io.archives import files_in
from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedcore.vectors.linalg import unit_rows

LabelledUses = dict[str, list[Use]]  # by word
DOWNLOAD = "senseval"
EXAMPLES_PER_SENSE, SAMPLE, CONTEXT_TOKENS = 3, 500, 20
LEACOCK_1998 = msg("Leacock, Chodorow and Miller (1998)")
SENSEVAL = {  # who labelled each word
    "line": msg("Leacock, Towell and Voorhees (1993)"),
    "interest": msg("Bruce and Wiebe (1994)"),
    "serve": LEACOCK_1998,
    "hard": LEACOCK_1998,
}


def wordnet_examples(most: int = SAMPLE) -> LabelledUses:
    """Words with two senses or more that each have three examples or more, up to `most` uses in all."""
    senses: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for number, entry in enumerate(wordnet.entries()):
        if len(examples := re.findall(r'"([^"]+)"', entry.gloss)) >= EXAMPLES_PER_SENSE:
            tokens = [set(re.findall(r"[^\W_]+", text.lower())) for text in examples]
            for word in filter(str.isalpha, map(str.lower, entry.lemmas)):
                held = [text for text, own in zip(examples, tokens, strict=True) if word in own]
                if len(held) >= EXAMPLES_PER_SENSE:
                    senses[word][str(number)] = held
    words = sorted(word for word in senses if len(senses[word]) > 1)
    chosen: LabelledUses = {}
    for word in np.random.default_rng(0).permutation(words).tolist():
        texts = [(text, sense) for sense, own in senses[word].items() for text in own]
        if len(texts) <= most:
            found = (find_use(text, word, WORDNET, sense) for text, sense in texts)
            chosen[word] = [use.closed() for use in found if use]
            most -= len(texts)
    return chosen


def without_the_examples(glosses: Corpus) -> Corpus:
    """`glosses` without the synsets that are tested, since a synset's examples share one line."""
    assert glosses.originals
    senses = [int(use.sense) for uses in wordnet_examples().values() for use in uses]
    kept = np.flatnonzero(~np.isin(glosses.originals.passages, senses))
    return glosses.select(kept, msg("{corpus} without the test texts", corpus=glosses.name))


def senseval(word: str, most: int = SAMPLE) -> LabelledUses:
    """A fixed random sample of a word's Senseval instances, with 20 tokens on each side."""
    from lxml import etree

    if word not in SENSEVAL:
        raise unknown_choice(msg("word"), word, SENSEVAL)
    path, uses = fetch(DOWNLOAD), []
    with files_in(path) as files:
        content = b"".join(file.read() for file in files if file.name.endswith(f"{word}.pos"))
    # One at a time: as a whole the files are not well-formed, and their tree is large.
    instances = re.findall(rb"<instance .*?</instance>", content, re.DOTALL)
    parser = etree.XMLParser(recover=True, encoding="latin1")
    for number in np.random.default_rng(0).permutation(len(instances))[:most].tolist():
        instance = etree.fromstring(instances[number], parser)
        tokens, head = list(instance.iter("wf")), instance.find(".//head/wf")
        if head is not None and head.text:
            texts, place = [token.text or "" for token in tokens], tokens.index(head)
            before = "".join(f"{text} " for text in texts[:place][-CONTEXT_TOKENS:])
            sentence = before + " ".join(texts[place : place + CONTEXT_TOKENS + 1])
            sense = instance.find("answer").get("senseid")
            uses.append(Use(sentence, len(before), len(before) + len(head.text), DOWNLOAD, sense))
    if not uses:
        raise InputError(
            "{path} lacks the files of {corpus}. Remove it, and it will be downloaded again.",
            path=path,
            corpus=DOWNLOAD,
        )
    return {word: uses}


FOLDS = 3


def all_uses(labelled: LabelledUses) -> list[Use]:
    return [use for uses in labelled.values() for use in uses]


def _splits(labelled: LabelledUses) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Training and test indices for each word and fold, stratified by sense."""
    start = 0
    for uses in labelled.values():
        folds = np.empty(len(uses), int)
        folds[np.argsort([use.sense for use in uses], kind="stable")] = np.arange(len(uses)) % FOLDS
        for fold in np.unique(folds):
            yield start + np.flatnonzero(folds != fold), start + np.flatnonzero(folds == fold)
        start += len(uses)


def _predict(known: np.ndarray, senses: np.ndarray, asked: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression  # scikit-learn takes a second to import

    centre, size = known.mean(axis=0), np.sqrt(known.var(axis=0).sum())
    if size < 1e-6 or len(set(senses)) < 2:  # nothing tells the uses apart
        return np.full(len(asked), Counter(senses.tolist()).most_common(1)[0][0])
    # Scaled as a whole, so that the penalty weighs the same on any kind of vector.
    model = LogisticRegression(C=30, max_iter=500).fit((known - centre) / size, senses)
    return model.predict((asked - centre) / size)


def cross_validate(labelled: LabelledUses, rows: np.ndarray | None) -> np.ndarray:
    """Whether each use's sense is predicted correctly. Without `rows`, the most frequent sense is."""
    senses = np.array([use.sense for use in all_uses(labelled)])
    rows = np.zeros((len(senses), 1)) if rows is None else unit_rows(rows.astype(np.float64))
    right = np.zeros(len(senses), bool)
    for known, asked in _splits(labelled):
        right[asked] = _predict(rows[known], senses[known], rows[asked]) == senses[asked]
    return right
