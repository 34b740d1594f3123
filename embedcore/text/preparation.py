"""How text became tokens. A corpus and its runs keep this, so that more text can be treated alike."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from embedcore.messages import msg, msg_n

SPLITS = {
    "words": msg("Words"),
    "social": msg("Words, hashtags, @names and emoji"),
    "spaces": msg("Split at spaces, with no cleaning"),
    "tagged": msg("Tagged as word/tag"),
    "rows": msg("Whole rows, as in CS224n's first assignment"),
}
SHORT_SPLITS = {  # for a corpus's label
    "social": msg("hashtags and emoji kept"),
    "spaces": msg("split at spaces"),
    "tagged": msg("tags removed"),
    "rows": msg("whole rows"),
}
Pair = tuple[str, str]


@dataclass(frozen=True)
class Preparation:
    lowercase: bool = True
    split: str = "words"
    stop_words: frozenset[str] = frozenset()  # in lower case
    dictionary: tuple[str, ...] = ()
    phrases: bool = False
    # The rest is no option: a corpus finds it in its text.
    found: Mapping[Pair, float] = field(default_factory=dict, hash=False)  # each phrase's score
    turkish: bool = field(default=False, compare=False)  # whether I lowers to ı
    compounds: frozenset[str] | None = field(default=None, compare=False)  # see hyphens.find_compounds
    repairs: frozenset[str] = field(default=frozenset(), compare=False)  # names in repairs.REPAIRS
    is_fitted: bool = field(default=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        stored = {
            "lowercase": self.lowercase,
            "split": self.split,
            "stop_words": sorted(self.stop_words),
            "dictionary": list(self.dictionary),
            "phrases": self.phrases,
            "found": [[*pair, score] for pair, score in self.found.items()],
        }
        # Left out where they do not apply, so that other corpora keep their digests.
        if self.turkish:
            stored["turkish"] = True
        if self.compounds is not None:
            stored["compounds"] = sorted(self.compounds)
        if self.repairs:
            stored["repairs"] = sorted(self.repairs)
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        if stored["split"] not in SPLITS:
            raise ValueError(f"no split is called {stored['split']!r}")
        return cls(
            bool(stored["lowercase"]),
            stored["split"],
            frozenset(map(str, stored["stop_words"])),
            tuple(map(str, stored["dictionary"])),
            bool(stored["phrases"]),
            {(first, second): float(score) for first, second, score in stored["found"]},
            bool(stored.get("turkish")),
            frozenset(map(str, stored["compounds"])) if "compounds" in stored else None,
            frozenset(map(str, stored.get("repairs", ()))),
            is_fitted=True,
        )

    @property
    def outline(self) -> dict[str, Any]:
        """Its options, with each list as a length."""
        sizes = {"stop_words": len(self.stop_words), "dictionary": len(self.dictionary)}
        return {"lowercase": self.lowercase, "split": self.split, "phrases": self.phrases} | sizes

    @property
    def differences(self) -> list[str]:
        return differences_from_default(self.outline)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.to_json()).encode()).hexdigest()[:24]


DEFAULT_PREPARATION = Preparation()


def differences_from_default(outline: Mapping[str, Any]) -> list[str]:
    """From the usual preparation, a few words each."""
    outline = DEFAULT_PREPARATION.outline | dict(outline)
    said = {
        msg("case kept"): not outline["lowercase"],
        SHORT_SPLITS.get(outline["split"], ""): outline["split"] != DEFAULT_PREPARATION.split,
        msg("stop words removed"): outline["stop_words"],
        msg_n("{count:,} term", "{count:,} terms", outline["dictionary"]): outline["dictionary"],
        msg("phrases joined"): outline["phrases"],
    }
    return [words for words, differs in said.items() if differs]
