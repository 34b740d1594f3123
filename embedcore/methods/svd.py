"""PPMI, compressed by truncated SVD."""

from dataclasses import dataclass

from embedcore.counts.cooccurrence import max_cells
from embedcore.counts.svd import truncated_svd, truncated_svd_cost
from embedcore.messages import msg, msg_n, sentences
from embedcore.methods import citations
from embedcore.methods.base import Plan
from embedcore.methods.count import CooccurrenceMethod
from embedcore.methods.ppmi import PPMI, PpmiSettings, about_ppmi
from embedcore.resources.cost import Cost
from embedcore.training.settings import DIM, SEED, Spec, setting
from embedcore.vectors.word_table import Matrix

EXPONENT = Spec(
    msg("Singular value exponent"),
    msg(
        "The word vectors are the rows of U·Sᵖ, where S holds the singular values and p is "
        "this exponent. With 0, every dimension has the same weight."
    ),
    float,
    0.5,
    high=2,
)


@dataclass(frozen=True)
class SvdSettings(PpmiSettings):
    dim: int = setting(DIM)
    exponent: float = setting(EXPONENT)
    seed: int = setting(SEED)


def _factorising(plan: Plan[SvdSettings]) -> Cost:
    words, settings = len(plan.vocabulary), plan.settings
    cells = max_cells(plan.corpus, words, settings.window)
    return truncated_svd_cost(words, min(settings.basis or words, words), cells, settings.dim)


class Svd(CooccurrenceMethod[SvdSettings]):
    name = "svd"
    label = msg("PPMI + SVD")
    about = msg("The PPMI matrix, reduced to a few dense dimensions by singular value decomposition (SVD).")
    settings = SvdSettings
    reference = citations.RANDOMISED_SVD

    def memory(self, plan: Plan[SvdSettings]) -> float:
        counting = super().memory(plan)  # of which the finished matrix is a third
        return max(counting, counting / 3 + _factorising(plan).peak_bytes)

    def seconds(self, plan: Plan[SvdSettings]) -> float:
        return super().seconds(plan) + _factorising(plan).seconds

    def matrix(self, plan: Plan[SvdSettings]) -> Matrix:
        settings = plan.settings
        return truncated_svd(PPMI.matrix(plan), settings.dim, settings.seed).vectors(
            settings.dim, settings.exponent
        )

    def libraries(self, settings: SvdSettings, device: str) -> list[str]:
        return ["scipy", "scikit-learn"]

    def describe(self, settings: SvdSettings, device: str) -> str:
        reduction = msg_n(
            "The matrix was factorised by randomised truncated SVD ({work}) with seed {seed}, and each "
            "word's vector is its row of U·Sᵖ with p = {p}, in {count:,} dimension.",
            "The matrix was factorised by randomised truncated SVD ({work}) with seed {seed}, and each "
            "word's vector is its row of U·Sᵖ with p = {p}, in {count:,} dimensions.",
            settings.dim,
            work=self.reference,
            seed=settings.seed,
            p=settings.exponent,
        )
        return sentences(about_ppmi(settings), reduction)


SVD = Svd()
