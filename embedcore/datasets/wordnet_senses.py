"""WordNet's senses and relations, through NLTK's reader, as plain values."""

import functools
import io
import re
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

from embedcore.datasets import wordnet
from embedcore.datasets.wordnet import LemmaIndex
from embedcore.datasets.wordnet_categories import with_title
from embedcore.messages import msg
from embedcore.vectors import spellings

P = ParamSpec("P")
T = TypeVar("T")
PARTS = {"n": msg("noun"), "v": msg("verb"), "a": msg("adjective"), "s": msg("adjective"), "r": msg("adverb")}
RELATIONS = {
    "antonyms": msg("antonyms"),
    "parts": msg("parts"),
    "wholes": msg("part of"),
    "similar": msg("similar to"),
    "entails": msg("entails"),
}
# A link is written at both its ends. These are the symbols of the way back.
INVERSE_POINTERS = {
    "~": "@",
    "~i": "@i",
    "%m": "#m",
    "%s": "#s",
    "%p": "#p",
    "-c": ";c",
    "-r": ";r",
    "-u": ";u",
}
OFFENSIVE_USAGES = {"obscenity.n.02", "ethnic_slur.n.01", "disparagement.n.01"}
UNMARKED_OBSCENITIES = re.compile(
    r"fuck|cunt|whore|bitch"  # not translated
    r"|\b(shit|twat|slut|pussy|arse(hole)?\b|asshole|bastard|wank|piss|nigger)"  # not translated
)
_lock = threading.RLock()


@functools.cache
def _reader() -> Any:
    import nltk  # slow to import
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def open(self, name: str) -> Any:
            # The installed copies end lines in CRLF, but WordNet's byte offsets assume LF.
            content = (wordnet.folder() / name).read_bytes().replace(b"\r\n", b"\n")
            return nltk.data.SeekableUnicodeStreamReader(io.BytesIO(content), "utf8")

        def _load_lemma_pos_offset_map(self) -> None:
            self._lemma_pos_offset_map = LemmaIndex(self.satellite_offsets)

        def map_wn(self, version: str = "") -> None:
            """No other version of WordNet is installed to map from."""

    nltk.data.path.append(root := str(wordnet.folder()))  # NLTK makes readers only under its data paths
    try:
        with warnings.catch_warnings(action="ignore"):  # it warns that there are no other languages
            return Reader(root, None)
    finally:
        nltk.data.path.remove(root)


def is_open() -> bool:
    return bool(_reader.cache_info().currsize)


def _locked(function: Callable[P, T]) -> Callable[P, T]:
    """The reader seeks in shared files."""

    @functools.wraps(function)
    def locked(*arguments: P.args, **keywords: P.kwargs) -> T:
        with _lock:
            return function(*arguments, **keywords)

    return locked


@dataclass(frozen=True)
class Sense:
    name: str  # such as bank.n.01
    headword: str  # the synonym that was looked up, or that it is a form of
    part_of_speech: str
    definition: str
    examples: list[str]
    synonyms: list[str]
    relations: dict[str, list[str]]  # those of RELATIONS that it has
    hypernym_paths: list[list[str]]  # the names of senses, from a root down to this one
    kinds: list[str]  # the names of its hyponyms and instances
    is_instance: bool  # one particular thing, such as Paris, and not a kind

    @property
    def is_in_a_tree(self) -> bool:
        return self.part_of_speech in (PARTS["n"], PARTS["v"])


def _lemmas(synsets: Sequence[Any]) -> list[str]:
    return list(dict.fromkeys(synset.lemma_names()[0].replace("_", " ") for synset in sorted(synsets)))


def _synsets(word: str) -> list[Any]:
    return list(dict.fromkeys(_reader().synsets("_".join(word.split()))))  # NLTK undoes inflections here


def _headword(word: str, synset: Any) -> str:
    typed = "_".join(word.lower().split())
    names = {name.lower(): name for name in reversed(synset.lemma_names())}
    forms = [typed, *_reader()._morphy(typed, synset.pos().replace("s", "a"))]
    return next(names[form] for form in forms if form in names).replace("_", " ")


def _sense(word: str, synset: Any) -> Sense:
    antonyms = [other.name().replace("_", " ") for lemma in synset.lemmas() for other in lemma.antonyms()]
    relations = {
        "antonyms": list(dict.fromkeys(antonyms)),
        "parts": _lemmas(synset.part_meronyms() + synset.member_meronyms() + synset.substance_meronyms()),
        "wholes": _lemmas(synset.part_holonyms() + synset.member_holonyms() + synset.substance_holonyms()),
        "similar": _lemmas(synset.similar_tos()),
        "entails": _lemmas(synset.entailments()),
    }
    return Sense(
        synset.name(),
        _headword(word, synset),
        PARTS[synset.pos()],
        synset.definition(),
        synset.examples(),
        [name.replace("_", " ") for name in synset.lemma_names()],
        {name: words for name, words in relations.items() if words},
        sorted([step.name() for step in path] for path in synset.hypernym_paths()),
        sorted(kind.name() for kind in synset.hyponyms() + synset.instance_hyponyms()),
        bool(synset.instance_hypernyms()),
    )


@_locked
def senses(word: str) -> list[Sense]:
    """Every sense of a word, or of the words that it is an inflected form of.

    Of several base forms the commonest comes first, so "was" is "be" before it is the plural of "WA".
    """
    found = [_sense(word, synset) for synset in _synsets(word)]
    if len({sense.headword.lower() for sense in found} - {word.lower()}) > 1:
        found.sort(key=lambda sense: (sense.headword.lower() != word.lower(), -_tag_count(sense.headword)))
    return found


def _tag_count(lemma: str) -> int:
    return _commonest_senses().get(lemma.lower(), (0,))[0]


def _is_offensive(lemma: str) -> bool:
    """Whether it is an obscenity or a slur, in any of its senses."""
    usages = {usage.name() for synset in _synsets(lemma) for usage in synset.usage_domains()}
    return bool(usages & OFFENSIVE_USAGES or UNMARKED_OBSCENITIES.search(lemma))


@_locked
def close_spellings(word: str) -> list[str]:
    close = spellings.close_spellings([name.replace("_", " ") for name in _reader().all_lemma_names()], word)
    return spellings.Spellings(word, [name for name in close if not _is_offensive(name)])


@_locked
def size() -> dict[str, int]:
    """What its makers had to write: senses, words, and links, each counted once."""
    return {
        "senses": sum(1 for _ in wordnet.lines()),
        "words": len(set(_reader().all_lemma_names())),
        "links": len({link for line in wordnet.lines() for link in _links(line)}),
    }


def _links(line: str) -> Iterator[int]:
    """A hash of each link of a data file's line, which is the same from either end."""
    fields = line.partition("|")[0].split()
    start = 5 + 2 * int(fields[3], 16)
    for at in range(start, start + 4 * int(fields[start - 1]), 4):
        symbol, offset, part, lemmas = fields[at : at + 4]
        ends = [(fields[0], fields[2], lemmas[:2]), (offset, part, lemmas[2:])]
        ends = [(offset, part.replace("s", "a"), lemma) for offset, part, lemma in ends]
        yield hash((INVERSE_POINTERS.get(symbol, symbol), *sorted(ends)))


@_locked
def tree_similarities(pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float] | None]:
    """(path, Wu-Palmer) similarity of each pair's closest senses; None if no tree holds both words.

    Only nouns and verbs have hypernym trees.
    """
    results: list[tuple[float, float] | None] = []
    for first, second in pairs:
        both = [(a, b) for a in _synsets(first) for b in _synsets(second) if a.pos() == b.pos() in "nv"]
        scores = [(a.path_similarity(b), a.wup_similarity(b)) for a, b in both]
        results.append((max(s[0] for s in scores), max(s[1] for s in scores)) if scores else None)
    return results


@functools.cache
def _commonest_senses() -> dict[str, tuple[int, int, int]]:
    """For each lemma, the best of (times tagged in text, minus the sense's number, category)."""
    best: dict[str, tuple[int, int, int]] = {}
    for line in (wordnet.folder() / "index.sense").read_text("utf-8").splitlines():
        key, _, number, tagged = line.split()
        lemma, _, code = key.partition("%")
        if "_" not in lemma:
            best[lemma] = max(best.get(lemma, (-1, 0, 0)), (int(tagged), -int(number), int(code[2:4])))
    return best


@_locked
def categories(words: Sequence[str]) -> list[str | None]:
    """The category of each word's commonest sense, such as noun.animal; None if WordNet lacks it."""
    known, found = _commonest_senses(), []
    for word in map(str.lower, words):
        forms = [word] if word in known else [_reader().morphy(word, part) for part in "nvar"]
        best = max((known[form] for form in forms if form in known), default=None)
        found.append(with_title(wordnet.categories()[best[2]]) if best else None)
    return found
