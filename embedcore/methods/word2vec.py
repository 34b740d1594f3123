"""Training skip-gram and CBOW: by a compiled kernel where there is one, else by autograd."""

import numpy as np

from embedcore.errors import InputError
from embedcore.methods.plan import Plan
from embedcore.training.loop import History, Report, Trainer, fit
from embedcore.training.sampling import Sampling
from embedcore.vectors.vectors import Vectors


def train_predictive(plan: Plan, report: Report | None = None) -> Vectors:
    # Each path imports its own library: torch alone takes longer to load than many runs take to train.
    if plan.kernel and plan.device == "cpu":
        from embedcore.training.kernel.trainer import KernelTrainer

        trainer = KernelTrainer(sampling_for(plan), len(plan.vocabulary), plan.settings, plan.kernel)
        return as_vectors(plan, follow(plan, trainer, report), *trainer.trained())
    from embedcore.training.autograd import train_model

    return train_model(plan, report)[1]


def sampling_for(plan: Plan) -> Sampling:
    corpus, size = plan.corpus, len(plan.vocabulary)
    if not any(np.count_nonzero(corpus.sentence_ids(i) < size) > 1 for i in range(corpus.sentence_count)):
        raise InputError(
            "There is nothing to learn from: no sentence holds two words of the vocabulary, and windows "
            "never cross sentences. Use running text, not a list of words, or lower the minimum count."
        )
    return Sampling.of(corpus, plan.vocabulary, plan.settings.window, plan.settings.subsample)


def follow(plan: Plan, trainer: Trainer, report: Report | None) -> History:
    settings = plan.settings
    return fit(trainer, settings.epochs, settings.lr, settings.seed, report, plan.untrained_loss)


def as_vectors(plan: Plan, history: History, V: np.ndarray, U: np.ndarray) -> Vectors:
    output = plan.settings.output
    matrix = V if output == "v" else U if output == "u" else V + U
    return plan.vectors(matrix, device=plan.device, centre=V, outside=U, **vars(history))
