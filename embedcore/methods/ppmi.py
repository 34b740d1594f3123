"""Positive pointwise mutual information, with the options of Levy, Goldberg and Dagan (2015)."""

from dataclasses import dataclass

from embedcore.counts.weighting import ppmi
from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.methods import citations
from embedcore.methods.base import Plan
from embedcore.methods.count import CooccurrenceMethod, CountSettings, about_counts, counts
from embedcore.training.settings import Spec, setting
from embedcore.vectors.word_table import Matrix

SMOOTHING = Spec(
    msg("Context smoothing"),
    msg(
        "PMI raises the context words' counts to this power, which lowers the PMI of rare "
        "context words. 1 means no smoothing."
    ),
    float,
    0.75,
    0.01,
    1,
)
SHIFT = Spec(
    msg("PMI shift k"),
    msg("log₂ k is subtracted from every PMI value. 1 means no shift."),
    float,
    1.0,
    low=1,
    step=1.0,
)


@dataclass(frozen=True)
class PpmiSettings(CountSettings):
    smoothing: float = setting(SMOOTHING)
    shift: float = setting(SHIFT)


def about_ppmi(settings: PpmiSettings) -> str:
    smoothing = msg(
        "Context counts were raised to the power {power} ({work}).",
        power=settings.smoothing,
        work=citations.PMI_OPTIONS,
    )
    shift = msg(
        "Before negative values were set to 0, log₂ {k} was subtracted from each value ({work}).",
        k=settings.shift,
        work=citations.PMI_OPTIONS,
    )
    return sentences(
        about_counts(settings),
        msg(
            "The counts were turned into positive pointwise mutual information (PPMI; {work}), in bits.",
            work=citations.PMI,
        ),
        smoothing if settings.smoothing != 1 else None,
        shift if settings.shift != 1 else None,
    )


class Ppmi(CooccurrenceMethod[PpmiSettings]):
    name = "ppmi"
    label = msg("PPMI")
    about = msg(
        "Positive pointwise mutual information: how much more often two words co-occur than chance predicts."
    )
    settings = PpmiSettings
    columns_are_words = True

    def matrix(self, plan: Plan[PpmiSettings]) -> Matrix:
        settings, table = plan.settings, counts(plan)
        if (matrix := ppmi(table, settings.smoothing, settings.shift)).nnz:
            return matrix
        if not (unshifted := ppmi(table, settings.smoothing)).nnz:
            raise InputError(
                "Every PPMI vector would be zero: no two words co-occur more often than chance "
                "predicts. Use more text."
            )
        raise InputError(
            "Every PPMI vector would be zero: the shift k is {shift:g}, and no two words co-occur more "
            "than {most:,.2f} times as often as chance predicts. Use a smaller shift.",
            shift=settings.shift,
            most=2 ** float(unshifted.max()),
        )

    def describe(self, settings: PpmiSettings, device: str) -> str:
        return sentences(about_ppmi(settings), msg("Each word's vector is its row of this matrix."))


PPMI = Ppmi()
