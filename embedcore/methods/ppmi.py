"""Positive pointwise mutual information, with the options of Levy, Goldberg and Dagan (2015)."""

from dataclasses import dataclass

from embedcore.counts.weighting import ppmi
from embedcore.messages import msg
from embedcore.methods.count import CooccurrenceMethod, CountSettings, counts
from embedcore.training.run import Run
from embedcore.training.settings import Spec, setting
from embedcore.vectors.table import Matrix

SMOOTHING = Spec(
    msg("Context smoothing"), msg("The power on context counts in PMI; 1 is none."), float, 0.75, 0.01, 1
)
SHIFT = Spec(msg("Shift k"), msg("log k is taken from every PMI; 1 is none."), float, 1.0, low=1, step=1.0)


@dataclass(frozen=True)
class PpmiSettings(CountSettings):
    smoothing: float = setting(SMOOTHING)
    shift: float = setting(SHIFT)


class Ppmi(CooccurrenceMethod[PpmiSettings]):
    name = "ppmi"
    label = msg("PPMI")
    about = msg("Counts, measured against what chance would give.")
    settings = PpmiSettings
    columns_are_words = True

    def matrix(self, run: Run[PpmiSettings]) -> Matrix:
        return ppmi(counts(run), run.settings.smoothing, run.settings.shift)


PPMI = Ppmi()
