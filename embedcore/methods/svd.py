"""PPMI, compressed by truncated SVD."""

from dataclasses import dataclass

from embedcore.counts.svd import factorise
from embedcore.messages import msg
from embedcore.methods.count import CooccurrenceMethod
from embedcore.methods.ppmi import PPMI, PpmiSettings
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


SVD = Svd()
