"""PPMI, compressed by truncated SVD."""

from dataclasses import dataclass

from embedcore.counts.svd import factorise
from embedcore.messages import msg, msg_n, sentences
from embedcore.methods import citations
from embedcore.methods.count import CooccurrenceMethod
from embedcore.methods.ppmi import PPMI, PpmiSettings, about_ppmi
from embedcore.training.run import Run
from embedcore.training.settings import DIM, SEED, Spec, setting
from embedcore.vectors.table import Matrix

EXPONENT = Spec(msg("Singular value exponent"), msg("The p in U·Sᵖ."), float, 0.5, high=2)


@dataclass(frozen=True)
class SvdSettings(PpmiSettings):
    dim: int = setting(DIM)
    exponent: float = setting(EXPONENT)
    seed: int = setting(SEED)


class Svd(CooccurrenceMethod[SvdSettings]):
    name = "svd"
    label = msg("PPMI + SVD")
    about = msg("PPMI, compressed to its strongest directions.")
    settings = SvdSettings
    reference = citations.RANDOMISED_SVD

    def memory(self, run: Run[SvdSettings]) -> float:
        return super().memory(run) + 6 * 4 * len(run.vocabulary) * run.settings.dim

    def seconds(self, run: Run[SvdSettings]) -> float:
        cells = min(len(run.vocabulary) ** 2, run.corpus.token_count * run.settings.window / 2)
        return super().seconds(run) + 4 * cells * run.settings.dim / 1e9

    def matrix(self, run: Run[SvdSettings]) -> Matrix:
        settings = run.settings
        return factorise(PPMI.matrix(run), settings.dim, settings.seed).vectors(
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
