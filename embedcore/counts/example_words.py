"""Example words for any corpus or vectors: frequent content words, in similar pairs."""

from collections.abc import Sequence

import numpy as np
import regex

from embedcore.counts.cooccurrence import cooccurrence
from embedcore.text.corpus import Corpus
from embedcore.text.word_lists import LANGUAGES, function_words, stop_words_of
from embedcore.vectors.linalg import unit_rows
from embedcore.vectors.row_order import evenly_spread, is_alphabetical, leading_rows
from embedcore.vectors.spellings import unmarked
from embedcore.vectors.vectors import Vectors

EXAMPLES = 12
CANDIDATES = 60
SEARCHED_WORDS = 3000
SAMPLED_TOKENS = 300_000
PASSAGE_WORDS, SEARCHED_PASSAGES = 10, 300
MOST_FREQUENT = 30  # in any language, these are mostly function words
WORD = regex.compile(r"\p{L}[\p{L}\p{M}_-]*")
LONG_ENOUGH = regex.compile(r".{3}|[\p{Han}\p{Hangul}].")
# Poor examples, though they are not stop words.
LIGHT_WORDS = (  # not translated
    "mrs miss sir said say says one two three four five six ten first now never ever always again still "
    "even quite rather really well like get got made make thing things way own same less least yes indeed "
    "however thus therefore perhaps almost something nothing anything everything thou thee thy thine hath "
    "unto shalt doth 一下 一点 一样 一直 一般 就是 还是 不是 只是 也是 还有 非常 比较 真的 特别 "
    "这么 那么 不会 不能 不要 可能 应该 现在 时候 其他 一次 有点 有些 来说"
)


def content_words(words: Sequence[str]) -> list[str]:
    """The content words among the first words, in order. If there are few, the filter is relaxed."""
    bare = {word: unmarked(word).lower() for word in words[:SEARCHED_WORDS]}
    commonest = set(list(bare.values())[:MOST_FREQUENT])
    own_list = max(map(stop_words_of, LANGUAGES), key=lambda listed: len(listed & commonest))
    if len(own_list & commonest) < len(commonest) / 4:  # a language without a list
        own_list = frozenset(list(bare.values())[: min(len(bare) // 20, 100)])
    empty = function_words() | set(LIGHT_WORDS.split()) | own_list
    proper = [word for word, plain in bare.items() if WORD.fullmatch(plain)]
    content = [word for word in proper if bare[word] not in empty]
    long = [word for word in content if LONG_ENOUGH.match(bare[word])]
    if len(long) >= CANDIDATES:
        return long
    return next((found for found in (content, proper) if len(found) >= 2), list(bare))


def examples_of_corpus(corpus: Corpus, size: int) -> list[str]:
    """Example words from its `size` most frequent, paired by the cosine of their PPMI rows."""
    vocabulary = corpus.vocabulary
    words = content_words(vocabulary.words[:size])[:CANDIDATES]
    repeated = [word for word in words if vocabulary.counts[vocabulary.index[word]] > 1]
    spare, words = words, repeated if len(repeated) >= 4 else words[:EXAMPLES]
    ends = np.minimum(corpus.offsets[: np.searchsorted(corpus.offsets, SAMPLED_TOKENS) + 1], SAMPLED_TOKENS)
    sample = Corpus(corpus.tokens[:SAMPLED_TOKENS], ends, vocabulary)
    counts = cooccurrence(sample, min(len(vocabulary), SEARCHED_WORDS), 2)
    rows = counts[[vocabulary.index[word] for word in words]].toarray()
    expected = np.outer(rows.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
    ppmi = np.log(np.maximum(rows / (expected + 1e-9), 1)) * np.sqrt(rows)  # rare pairs' PMI is noisy
    unit = unit_rows(ppmi)
    examples = _in_pairs(words, unit @ unit.T)
    return [*examples, *(word for word in spare if word not in examples)][:EXAMPLES]


def examples_of_vectors(vectors: Vectors) -> list[str]:
    leading = leading_rows(vectors, SEARCHED_WORDS)
    rows = [row for row in leading if vectors.norms[row]] or leading
    words = content_words([vectors.words[row] for row in rows])
    words = (
        [words[i] for i in evenly_spread(len(words), CANDIDATES)]
        if is_alphabetical(vectors)
        else words[:CANDIDATES]
    )
    return _in_pairs(words, vectors.cosine_table([vectors.index[word] for word in words]))


def passage_with(corpus: Corpus, word: str, without: str = "") -> list[str]:
    """A short sentence of common words that holds this one, or else a piece of a long sentence."""
    index, reach = corpus.vocabulary.index, PASSAGE_WORDS // 2
    places = np.flatnonzero(corpus.tokens == index[word])[:SEARCHED_PASSAGES]
    found = []
    for place, sentence in zip(places, corpus.sentence_of(places), strict=True):
        start, stop = corpus.offsets[sentence : sentence + 2]
        if is_cut := stop - start > PASSAGE_WORDS:
            start, stop = max(start, place - reach), min(stop, place + reach)
        ids = corpus.tokens[start:stop].tolist()
        found.append((index.get(without) in ids, len(set(ids)) <= reach, is_cut, max(ids), ids))
    return [corpus.vocabulary.words[i] for i in min(found)[-1]]


def _in_pairs(words: list[str], cosines: np.ndarray) -> list[str]:
    """The closest pair, then the closest among the rest. There are always two, if need be the same."""
    first, second = np.triu_indices(len(words), 1)
    chosen: list[str] = []
    for pair in np.argsort(-cosines[first, second], kind="stable"):
        both = [words[first[pair]], words[second[pair]]]
        if len(chosen) < EXAMPLES and not set(both) & set(chosen) and len({w.lower() for w in both}) == 2:
            chosen += both
    return list(dict.fromkeys([*chosen, *words]))[:EXAMPLES] * (2 if len(words) == 1 else 1)
