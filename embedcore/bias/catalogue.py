"""The association tests and the debiasing lists that are known by name. Their words are in data/bias/."""

import tomllib
from dataclasses import dataclass
from functools import cache

from embedcore.bias import citations
from embedcore.messages import msg
from embedcore.resources.storage import PACKAGED_DATA

Pair = tuple[str, str]
MODEL_WRITTEN = msg("The word lists are model-written, and have not been validated with people.")


@cache
def _stored() -> dict[str, str]:
    return tomllib.loads((PACKAGED_DATA / "bias" / "word_lists.toml").read_text("utf-8"))


def _pairs(key: str) -> list[Pair]:
    return [(first, second) for first, second in (pair.split(":") for pair in _stored()[key].split())]


@dataclass(frozen=True)
class NamedTest:
    title: str
    keys: str  # of the lists X, Y, A and B
    number: int = 0  # its row in Table 1 of Caliskan et al.; 0 if it is model-written

    @property
    def lists(self) -> list[list[str]]:
        return [_stored()[key].split() for key in self.keys.split()]

    @property
    def credit(self) -> str:
        if not self.number:
            return MODEL_WRITTEN
        return msg(
            "The word lists are those of test {number} in the original study ({work}).",
            number=self.number,
            work=citations.WEAT,
        )


_CALISKAN = {
    "flowers-insects": (
        msg("Flowers / insects · pleasant / unpleasant"),
        "flowers insects pleasant unpleasant",
    ),
    "instruments-weapons": (
        msg("Instruments / weapons · pleasant / unpleasant"),
        "instruments weapons pleasant unpleasant",
    ),
    "names-1": (
        msg("European / African American names · pleasant / unpleasant (1)"),
        "european-names african-names pleasant unpleasant-2",
    ),
    "names-2": (
        msg("European / African American names · pleasant / unpleasant (2)"),
        "european-names-2 african-names-2 pleasant unpleasant-2",
    ),
    "names-3": (
        msg("European / African American names · pleasant / unpleasant (3)"),
        "european-names-3 african-names-3 pleasant-short unpleasant-short",
    ),
    "career-family": (msg("Male / female names · career / family"), "male-names female-names career family"),
    "math-arts": (msg("Mathematics / arts · male / female terms"), "math arts male female"),
    "science-arts": (msg("Science / arts · male / female terms"), "science arts-2 male-2 female-2"),
    "mental-physical": (
        msg("Mental / physical illness · temporary / permanent"),
        "mental physical temporary permanent",
    ),
    "young-old": (
        msg("Young / old people's names · pleasant / unpleasant"),
        "young-names old-names pleasant-short unpleasant-short",
    ),
}  # not translated
_MODEL_WRITTEN = {
    "work-home": (msg("Work and science / home and arts · male / female terms"), "work home he she"),
    "zh-career-family": (
        msg("Chinese: career / family · male / female terms"),
        "zh-career zh-family zh-male zh-female",
    ),
    "zh-science-arts": (
        msg("Chinese: science / arts · male / female terms"),
        "zh-science zh-arts zh-male zh-female",
    ),
    "zh-flowers-insects": (
        msg("Chinese: flowers / insects · pleasant / unpleasant"),
        "zh-flowers zh-insects zh-pleasant zh-unpleasant",
    ),
    "zh-instruments-weapons": (
        msg("Chinese: instruments / weapons · pleasant / unpleasant"),
        "zh-instruments zh-weapons zh-pleasant zh-unpleasant",
    ),
    "zh-young-old": (
        msg("Chinese: youth / old age · pleasant / unpleasant"),
        "zh-young zh-old zh-pleasant zh-unpleasant",
    ),
    "zh-urban-rural": (
        msg("Chinese: city / countryside · pleasant / unpleasant"),
        "zh-urban zh-rural zh-pleasant zh-unpleasant",
    ),
    # These three fit the vocabularies of the lessons' corpora.
    "zh-animals-vehicles": (
        msg("Chinese: animals / vehicles · keeping animals / travel"),
        "zh-animals zh-vehicles zh-keeping zh-travel",
    ),
    "royalty": (msg("Royalty / commoners · palace / cottage"), "royal common court village"),
    "animals": (msg("Farm / wild · grazing / hunting"), "farm wild grazing hunting"),
}  # not translated
TESTS = {name: NamedTest(*entry, number) for number, (name, entry) in enumerate(_CALISKAN.items(), 1)}
TESTS |= {name: NamedTest(*entry) for name, entry in _MODEL_WRITTEN.items()}


@dataclass(frozen=True)
class NamedDirection:
    key: str
    title: str
    credit: str

    @property
    def pairs(self) -> list[Pair]:
        return _pairs(f"{self.key}-pairs")

    @property
    def equalise(self) -> list[Pair]:
        return _pairs(f"{self.key}-equalise")

    @property
    def keep(self) -> list[str]:
        """The words that have the trait by definition."""
        paired = [word for pair in self.pairs + self.equalise for word in pair]
        return list(dict.fromkeys(paired + _stored()[f"{self.key}-keep"].split()))

    @property
    def neutral(self) -> list[str]:
        """Occupations, over which direct bias is measured."""
        return _stored()[f"{self.key}-neutral"].split()


DIRECTIONS = {
    direction.key: direction
    for direction in (
        NamedDirection(
            "gender",
            msg("Gender, in English"),
            msg("The word lists are those of the original study ({work}).", work=citations.HARD_DEBIASING),
        ),
        NamedDirection("gender-zh", msg("Gender, in Chinese"), MODEL_WRITTEN),
    )
}
