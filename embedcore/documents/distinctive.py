"""What sets some documents apart from the others: their words, their columns' values, and clusters."""

from functools import cached_property

import numpy as np
import pandas as pd
import regex

from embedcore.counts.example_words import SEARCHED_WORDS, WORD, content_words
from embedcore.documents.collection import Collection
from embedcore.errors import InputError
from embedcore.maps.clusters import SAME_STEM
from embedcore.resources.threads import single_threaded_blas
from embedcore.text.word_lists import function_words

MIN_DOCUMENTS = 2  # with a word or a value, for it to describe a group
NAME_WORDS, MAX_CLUSTERS, CLUSTERS = 3, 100, 12
FITTED_ROWS = 20_000  # k-means finds its centres in a sample, and then assigns every row
PREFIX = regex.compile(rf"\p{{Han}}+|.{{1,{SAME_STEM}}}")


def keyness(inside: np.ndarray, size: int, total: np.ndarray, everyone: int) -> np.ndarray:
    """Dunning's (1993) log-likelihood ratio G², for features that `inside` of `size` documents have.

    `total` of `everyone` have each. It is 0 for a feature that is no commoner inside than outside.
    """
    from scipy.special import rel_entr

    has = np.array([inside, total - inside], float)
    sizes = np.array([[size], [everyone - size]], float)
    share = total / max(everyone, 1)
    ratio = 2 * (rel_entr(has, sizes * share) + rel_entr(sizes - has, sizes * (1 - share))).sum(axis=0)
    return np.where(has[0] * everyone > total.astype(float) * size, ratio, 0)


def _ranked(inside: np.ndarray, size: int, total: np.ndarray, everyone: int, k: int) -> pd.DataFrame:
    """The best features, indexed by their numbers."""
    held = np.flatnonzero(inside >= max(min(MIN_DOCUMENTS, size), 1))
    scores = keyness(inside[held], size, total[held], everyone)
    order = np.argsort(-scores, kind="stable")[: min(k, np.count_nonzero(scores > 0))]
    best = held[order]
    shares = {
        "share": inside[best] / size,
        "share_elsewhere": (total - inside)[best] / max(everyone - size, 1),
    }
    return pd.DataFrame({"documents": inside[best], **shares, "keyness": scores[order]}, best)


class Describer:
    """Sets some of these documents beside the rest of them. A `member` is a place in `places`."""

    def __init__(self, collection: Collection, places: np.ndarray) -> None:
        self.collection, self.places = collection, places
        self.words = collection.flat.vocabulary.words
        self._totals = self._frequencies(places)

    def _frequencies(self, places: np.ndarray) -> np.ndarray:
        return np.bincount(self.collection.counts[places].indices, minlength=len(self.words))

    @cached_property
    def _is_stop_word(self) -> np.ndarray:
        listed = function_words()
        return np.array([word.lower() in listed for word in self.words])

    @cached_property
    def _is_content(self) -> np.ndarray:
        content = set(content_words(self.words))
        frequent = [word in content for word in self.words[:SEARCHED_WORDS]]
        return (
            np.array(frequent + [bool(WORD.fullmatch(word)) for word in self.words[SEARCHED_WORDS:]])
            & ~self._is_stop_word
        )

    def distinctive_words(self, members: np.ndarray, k: int, only_content: bool = False) -> pd.DataFrame:
        """A word counts once in a document, so that no single text decides."""
        is_listed = self._is_content if only_content else ~self._is_stop_word
        inside = self._frequencies(self.places[members]) * is_listed
        found = _ranked(inside, len(members), self._totals, len(self.places), k)
        return found.set_axis(pd.Index([self.words[i] for i in found.index], name="word"))

    def distinctive_values(self, members: np.ndarray, k: int) -> pd.DataFrame:
        """Among the columns whose values could be classes."""
        names: list[tuple[str, object]] = []
        counts = [np.zeros((2, 0), np.int64)]
        for column in self.collection.label_columns:
            codes, values = pd.factorize(self.collection.values(column).iloc[self.places])
            counts.append(
                np.array([np.bincount(own + 1, None, len(values) + 1)[1:] for own in (codes[members], codes)])
            )
            names += [(column, value) for value in values]
        inside, total = np.hstack(counts)
        found = _ranked(inside, len(members), total, len(self.places), k)
        return found.set_axis(
            pd.MultiIndex.from_tuples([names[i] for i in found.index], names=["column", "value"])
        )

    def name(self, members: np.ndarray, length: int = 2) -> str:
        """Its most distinctive content words, each with another stem. It is empty if there are none."""
        stems: dict[str, str] = {}
        for word in self.distinctive_words(members, 4 * length, only_content=True).index:
            stems.setdefault(PREFIX.findall(word.lower())[0], word)
        return " · ".join(list(stems.values())[:length])

    def cluster_names(self, labels: np.ndarray) -> list[str]:
        named = (self.name(np.flatnonzero(labels == i), NAME_WORDS) for i in range(labels.max() + 1))
        return [f"{number}: {name}" if name else str(number) for number, name in enumerate(named, 1)]


def cluster_labels(rows: np.ndarray, count: int, seed: int = 0) -> np.ndarray:
    """k-means on unit rows. The largest cluster is 0. Equal rows may make fewer than `count`."""
    from sklearn.cluster import KMeans  # scikit-learn takes a second to import

    if not 1 <= count <= MAX_CLUSTERS:
        raise InputError("The number of clusters must be from 1 to {most}.", most=MAX_CLUSTERS)
    random = np.random.default_rng(seed)
    sample = rows[random.permutation(len(rows))[:FITTED_ROWS]]
    count = min(count, len(np.unique((sample @ random.normal(size=rows.shape[1])).round(5))))
    with single_threaded_blas():
        labels = (
            KMeans(count, n_init=1 if len(rows) > 1000 else 10, random_state=seed).fit(sample).predict(rows)
        )
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
