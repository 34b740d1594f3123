"""A co-occurrence matrix, and three weightings of counts: TF-IDF, PPMI and GloVe's."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import RandomState
from scipy import sparse

from embedcore.classroom.exercises.problem import WORDS, Given, NumericProblem, draw_index, draw_table
from embedcore.counts.cooccurrence import cooccurrence
from embedcore.counts.weighting import idf, pmi, ppmi, tf
from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedcore.trace.glove import cell_weight

MAX_COUNT = 9  # so that the widest tolerance still allows no miscount


@dataclass(frozen=True, eq=False)
class CountMatrix(NumericProblem):
    name = "counts"
    title = msg("A count matrix")
    tokens: np.ndarray  # (sentences, length) indices into WORDS
    size: int
    window: int

    @classmethod
    def draw(cls, rng: RandomState, level: int) -> Self:
        sentences, length, size, window = [(2, 5, 3, 1), (2, 5, 4, 2), (3, 6, 5, 2)][level]
        return cls(draw_table(rng, range(size), sentences, length), size, window)

    @property
    def words(self) -> list[str]:
        return list(WORDS[: self.size])

    @property
    def text(self) -> str:
        return msg(
            "Build the co-occurrence matrix of these sentences, with a window of m = {window} on each side. "
            "Cell (w, c) counts c in the window of every occurrence of w, even if c is the same word as w. "
            "A window stays within its sentence. Order the rows and the columns as follows: {words}.",
            window=self.window,
            words=self.words,
        )

    @property
    def given(self) -> list[Given]:
        return []

    @property
    def sentences(self) -> list[list[str]]:
        return [[WORDS[token] for token in sentence] for sentence in self.tokens]

    @property
    def has_decimals(self) -> bool:
        return False

    @property
    def is_suitable(self) -> bool:
        return len(np.unique(self.tokens)) == self.size and 1 < self.answer.max() <= MAX_COUNT

    def count(self, tokens: np.ndarray, window: int) -> np.ndarray:
        """The matrix of some sentences, in the order of `words`."""
        corpus = Corpus.from_sentences(tokens.astype(str).tolist())
        order = [int(word) for word in corpus.vocabulary.words]
        matrix = np.zeros((self.size, self.size))
        matrix[np.ix_(order, order)] = cooccurrence(corpus, len(order), window).toarray()
        return matrix

    def solve(self) -> np.ndarray:
        return self.count(self.tokens, self.window)

    def slips(self) -> dict[str, np.ndarray | float]:
        right, forwards = self.answer, np.zeros_like(self.answer)
        for distance in range(1, self.window + 1):
            np.add.at(forwards, (self.tokens[:, :-distance], self.tokens[:, distance:]), 1)
        joined = self.count(self.tokens.reshape(1, -1), self.window)
        itself, diagonal = np.diag(np.bincount(self.tokens.ravel())), np.diag(right.diagonal())
        slips: dict[str, np.ndarray | float] = {
            msg("Only the words after each word are counted. The window has two sides."): forwards,
            msg("Only the words before each word are counted. The window has two sides."): forwards.T,
            msg("The window runs on into the next sentence. It must stop at the sentence's end."): joined,
            msg("The window is one word too wide on each side."): self.count(self.tokens, self.window + 1),
            msg("Each pair is counted once at most. Count every co-occurrence."): np.minimum(right, 1),
            msg("The centre word is counted in its own window. Count only the others."): right + itself,
        }
        if self.window > 1:
            narrow = self.count(self.tokens, self.window - 1)
            slips[msg("The window is one word too narrow on each side.")] = narrow
        if diagonal.any():
            empty = msg("The diagonal is left at 0, but a word can occur near another occurrence of itself.")
            halved = msg("The diagonal is halved. Two nearby occurrences of a word each count the other.")
            slips |= {empty: right - diagonal, halved: right - diagonal / 2}
        return slips


@dataclass(frozen=True, eq=False)
class Tfidf(NumericProblem):
    name = "tfidf"
    title = msg("TF-IDF weights")
    counts: np.ndarray  # (words, documents)
    document: int

    @classmethod
    def draw(cls, rng: RandomState, level: int) -> Self:
        words, documents = [(3, 4), (4, 5), (5, 6)][level]
        counts = draw_table(rng, [0, 0, 0, 0, 0, 0, 1, 2, 5, 10, 10, 20, 100], words, documents)
        return cls(counts, draw_index(rng, documents))

    @property
    def words(self) -> list[str]:
        return list(WORDS[: len(self.counts)])

    @property
    def documents(self) -> list[str]:
        return [f"d{number + 1}" for number in range(self.counts.shape[1])]

    @property
    def text(self) -> str:
        return msg(
            "Compute the TF-IDF weight of each word in document {document}, in the table's order. Use "
            "tf = 1 + log₁₀(count), or 0 for an absent word, and idf = log₁₀(N / df). N is the number of "
            "documents, and df is the word's document frequency.",
            document=self.documents[self.document],
        )

    @property
    def given(self) -> list[Given]:
        return [Given(msg("counts in each document"), self.words, self.documents, self.counts)]

    @property
    def own(self) -> np.ndarray:
        return self.counts[:, self.document]

    @property
    def df(self) -> np.ndarray:
        return np.count_nonzero(self.counts, axis=1)

    @property
    def tf(self) -> np.ndarray:
        return tf(self.own)

    @property
    def idf(self) -> np.ndarray:
        return idf(self.df, len(self.documents))

    @property
    def is_suitable(self) -> bool:
        return bool(self.df.all() and np.count_nonzero(self.answer) >= len(self.counts) - 1)

    def solve(self) -> np.ndarray:
        return self.tf * self.idf

    def slips(self) -> dict[str, np.ndarray | float]:
        present, size = self.own > 0, len(self.documents)
        logs, by_total = self.tf - present, idf(self.counts.sum(axis=1), size)

        def in_base(base: float) -> np.ndarray:
            return (present + logs / np.log10(base)) * self.idf / np.log10(base)

        return {
            msg("The logarithms are natural ones. This formula uses base 10."): in_base(np.e),
            msg("The logarithms are to base 2. This formula uses base 10."): in_base(2),
            msg("The raw count is used as tf. Use 1 + log₁₀(count)."): self.own * self.idf,
            msg("The 1 is missing from tf = 1 + log₁₀(count)."): logs * self.idf,
            msg("That is tf alone. It must be multiplied by idf."): self.tf,
            msg("That is idf alone. It must be multiplied by tf."): self.idf,
            msg("The sign is flipped: idf is the logarithm of N / df, not of df / N."): -self.answer,
            msg("The logarithm is missing from idf."): self.tf * size / self.df,
            msg("The word's total count is used as df. Count the documents that have it."): self.tf
            * by_total,
        }


@dataclass(frozen=True, eq=False)
class Ppmi(NumericProblem):
    name = "ppmi"
    title = msg("PPMI weights")
    counts: np.ndarray  # (words, contexts), with a round total
    word: int

    @classmethod
    def draw(cls, rng: RandomState, level: int) -> Self:
        words, contexts, total = [(2, 3, 40), (3, 3, 50), (3, 4, 100)][level]
        cuts = np.sort(1 + rng.permutation(total - 1)[: words * contexts - 1])
        return cls(np.diff([0, *cuts, total]).reshape(words, contexts), draw_index(rng, words))

    @property
    def words(self) -> list[str]:
        return list(WORDS[: len(self.counts)])

    @property
    def contexts(self) -> list[str]:
        return list(WORDS[-self.counts.shape[1] :])

    @property
    def text(self) -> str:
        return msg(
            "Compute the positive pointwise mutual information (PPMI) of “{word}” with each context word, in "
            "the table's order. Use logarithms to base 2, and no smoothing.",
            word=WORDS[self.word],
        )

    @property
    def given(self) -> list[Given]:
        return [Given(msg("co-occurrence counts"), self.words, self.contexts, self.counts)]

    @property
    def pmi(self) -> np.ndarray:
        return pmi(sparse.csr_array(self.counts)).toarray()[self.word].astype(np.float64)

    def solve(self) -> np.ndarray:
        return ppmi(sparse.csr_array(self.counts)).toarray()[self.word]

    def slips(self) -> dict[str, np.ndarray | float]:
        right, signed = self.answer, self.pmi
        return {
            msg("The logarithm is the natural one. This formula uses base 2."): right * np.log(2),
            msg("The logarithm is to base 10. This formula uses base 2."): right * np.log10(2),
            msg("That is PMI. PPMI replaces each negative value with 0."): signed,
            msg("The negative values are made positive. PPMI replaces them with 0."): np.abs(signed),
            msg("That is the ratio P(w, c) / (P(w) P(c)). Its logarithm is needed."): 2**signed,
            msg("The ratio is upside down: P(w, c) goes above P(w) P(c)."): np.maximum(-signed, 0),
        }


@dataclass(frozen=True, eq=False)
class GloveWeight(NumericProblem):
    name = "glove_weight"
    title = msg("GloVe's weight")
    counts: np.ndarray
    x_max: int

    @classmethod
    def draw(cls, rng: RandomState, level: int) -> Self:
        x_max = [20, 40, 50, 100][draw_index(rng, 4)]
        twentieths = [*(1 + rng.permutation(18)[: level + 2]), 24 + draw_index(rng, 37)]
        return cls(rng.permutation(twentieths) * x_max // 20, x_max)

    @property
    def words(self) -> list[str]:
        return list(WORDS[1 : len(self.counts) + 1])

    @property
    def text(self) -> str:
        return msg(
            "GloVe weights each cell's squared error by f(X), where X is the cell's count. Compute f(X) for "
            "each of these cells, in the table's order. Use x_max = {x_max} and the exponent 3/4.",
            x_max=self.x_max,
        )

    @property
    def given(self) -> list[Given]:
        return [Given(msg("co-occurrence counts"), WORDS[:1], self.words, self.counts[None])]

    def solve(self) -> np.ndarray:
        return cell_weight(self.counts, self.x_max)

    def slips(self) -> dict[str, np.ndarray | float]:
        ratios = self.counts / self.x_max
        capped, undivided = np.minimum(ratios, 1), np.minimum(self.counts**0.75 / self.x_max, 1)
        return {
            msg("The cap is missing: a count of x_max or more has the weight 1."): ratios**0.75,
            msg("The exponent 3/4 is missing."): capped,
            msg("The exponent is 4/3. It must be 3/4."): capped ** (4 / 3),
            msg("The ratio is multiplied by 3/4, which is an exponent."): np.where(
                ratios < 1, 0.75 * ratios, 1
            ),
            msg("Only X is raised to the power 3/4. Raise the whole ratio X / x_max."): undivided,
        }
