"""A run's metadata and software versions, as plain values that need neither its vectors nor its text."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import regex

from embedcore.errors import InputError
from embedcore.evaluation.benchmarks import may_be_english
from embedcore.methods.base import Method
from embedcore.methods.registry import METHODS
from embedcore.methods.software import versions
from embedcore.record.provenance import from_json_value
from embedcore.text.corpus import Corpus
from embedcore.text.documents import DocumentStore
from embedcore.text.scripts import HAN_RUN, KANA, SOUTHEAST_ASIAN_RUN
from embedcore.training.settings import Settings
from embedcore.vectors.origin import INIT
from embedcore.vectors.vectors import Vectors

NUMERIC_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "torch")


def versions_digest() -> str:
    """A digest of the versions. It is in a cached run's name, so a hit was made by today's software."""
    return hashlib.sha256(json.dumps(versions(NUMERIC_LIBRARIES)).encode()).hexdigest()[:8]


SEGMENTED_SPLITS = ("words", "social")
LATIN = regex.compile(r"\p{Latin}")


@dataclass(frozen=True)
class CorpusMetadata:
    tokens: int
    sentences: int
    words: int
    files: int  # that gave text, those within archives too
    removed: dict[str, int]
    is_cut_by_file: bool  # some of it, as CoNLL is
    may_be_segmented: bool
    used_tokens: int  # fewer, in a subset
    used_sentences: int
    is_segmented_by_icu: bool = False

    @classmethod
    def of(cls, whole: Corpus, used: Corpus) -> Self:
        """`used` is the whole, or a subset of it."""
        held = whole.originals.held if whole.originals else None
        files, is_cut = 1, False
        if isinstance(held, DocumentStore):
            files = len(set(held.files))
            is_cut = bool(held.arrays()["passages.tokens"].size)
        segments = whole.preparation is not None and whole.preparation.split in SEGMENTED_SPLITS
        letters = whole.vocabulary.non_ascii if segments else ""
        return cls(
            whole.token_count,
            whole.sentence_count,
            len(whole.vocabulary),
            files,
            dict(whole.removed),
            is_cut,
            bool(HAN_RUN.search(letters)),
            used.token_count,
            used.sentence_count,
            bool(KANA.search(letters) or SOUTHEAST_ASIAN_RUN.search(letters)),
        )

    @property
    def is_subset(self) -> bool:
        return self.used_tokens < self.tokens


@dataclass(frozen=True)
class RunMetadata:
    method: str
    values: dict[str, Any]  # every setting, resolved
    device: str
    words: int
    dim: int
    seconds: float | None
    loss: float | None  # the mean of the last epoch
    is_latin: bool  # most uses of its commonest words are written in Latin letters
    text: CorpusMetadata | None  # None for a saved run that came without its corpus
    versions: dict[str, str]  # empty if they were not noted as it was trained
    goes_on: bool = False  # continued training, so `words` includes the earlier ones
    may_be_english: bool | None = None  # None in what an earlier release stored

    @classmethod
    def of(cls, vectors: Vectors, text: CorpusMetadata | None) -> Self:
        origin = vectors.origin
        specs = METHODS[origin.method].settings.specs()
        common = vectors.words[:1000]
        counts = [1] * len(common) if origin.counts is None else origin.counts[:1000].tolist()
        latin = sum(count for word, count in zip(common, counts, strict=True) if LATIN.search(word))
        return cls(
            origin.method,
            {name: origin.settings[name] for name in specs},
            origin.device or "cpu",
            len(vectors),
            vectors.dim,
            origin.seconds,
            float(origin.losses[-1]) if origin.losses else None,
            2 * latin > sum(counts),
            text,
            {},
            INIT in origin.settings,
            may_be_english(vectors),
        )

    def with_versions(self) -> Self:
        """With this process's software versions, for a run that it has trained."""
        segmenter = ["rjieba", "opencc"] if self.text and self.text.may_be_segmented else []
        segmenter += ["icu4py"] if self.text and self.text.is_segmented_by_icu else []
        libraries = self.definition.libraries(self.settings, self.device)
        return replace(self, versions=versions([*libraries, *segmenter]))

    @property
    def definition(self) -> Method:
        return METHODS[self.method]

    @property
    def settings(self) -> Settings:
        return self.definition.settings(**self.values)

    @property
    def effective(self) -> dict[str, Any]:
        """The settings that made a difference, with the device that was really used."""
        idle = self.definition.unused_settings(self.settings)
        values = {name: value for name, value in self.values.items() if name not in idle}
        return values | ({"device": self.device} if "device" in values else {})

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Any) -> Self | None:
        """None if the stored metadata does not fit this release."""
        try:
            facts = from_json_value(cls, stored)
            return facts if facts.text and facts.values == asdict(facts.settings) else None
        except (TypeError, KeyError, InputError):
            return None
