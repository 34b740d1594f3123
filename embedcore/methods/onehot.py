"""One-hot vectors: the identity matrix."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from embedcore.messages import msg
from embedcore.methods.base import CountMethod, Plan
from embedcore.training.settings import MIN_COUNT, Settings, setting
from embedcore.vectors.word_table import Matrix


@dataclass(frozen=True)
class OneHotSettings(Settings):
    min_count: int = setting(MIN_COUNT)


class OneHot(CountMethod[OneHotSettings]):
    name = "onehot"
    label = msg("One-hot")
    about = msg("Each word has a dimension of its own, so no two words are similar.")
    settings = OneHotSettings
    columns_are_words = True

    def memory(self, plan: Plan[OneHotSettings]) -> float:
        return 24 * len(plan.vocabulary)

    def seconds(self, plan: Plan[OneHotSettings]) -> float:
        return 500 * len(plan.vocabulary) / 1e9

    def matrix(self, plan: Plan[OneHotSettings]) -> Matrix:
        return sparse.eye_array(len(plan.vocabulary), dtype=np.float32, format="csr")

    def describe(self, settings: OneHotSettings, device: str) -> str:
        return msg("Each word's vector is one-hot: 1 in a dimension of its own, and 0 in all others.")


ONEHOT = OneHot()
