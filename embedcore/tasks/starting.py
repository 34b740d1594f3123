"""The table of word vectors that a classifier starts from: random, or taken from trained vectors."""

import numpy as np
import torch
from torch import nn

from embedcore.errors import InputError, Unsuited
from embedcore.models.base import embedding, small_random
from embedcore.tasks.settings import PROJECTED_DIM, ClassifierSettings, needs_projecting, require_room
from embedcore.tasks.task import Task, in_case_of
from embedcore.vectors.origin import Origin
from embedcore.vectors.table import dense
from embedcore.vectors.unseen import including
from embedcore.vectors.vectors import Vectors


def prepared(vectors: Vectors, task: Task, only_task_words: bool = False) -> Vectors:
    """Dense and at length 1: cosines stay as they are, and one learning rate suits any vectors.

    Wide count vectors go through a random projection: it keeps their cosines nearly as they are and,
    unlike SVD, adds nothing that they lacked.
    """
    vectors = including(in_case_of(task, vectors), task.corpus.vocabulary.words)
    used = [row for word in task.corpus.vocabulary.words if (row := vectors.find(word)) is not None]
    if not any(
        word in vectors and vectors.norms[vectors.row(word)] for word in task.training_text.vocabulary.words
    ):
        raise Unsuited(
            "The starting vectors cover none of the words of {task}: they have words such as {theirs!r}, and "
            "its training texts have {ours!r}. Are they in the same language?",
            task=task.name,
            theirs=vectors.words[0],
            ours=task.training_text.vocabulary.words[0],
        )
    rows = np.unique(used) if only_task_words else np.arange(len(vectors))
    require_room(len(rows), PROJECTED_DIM if needs_projecting(vectors) else vectors.dim)
    chosen = vectors.unit_rows(rows)
    if needs_projecting(vectors):
        rng, columns = np.random.default_rng(0), chosen.tocsc() if vectors.is_sparse else chosen
        blocks = (columns[:, start : start + 20_000] for start in range(0, vectors.dim, 20_000))
        chosen = sum(b @ rng.standard_normal((b.shape[1], PROJECTED_DIM), np.float32) for b in blocks)
        chosen /= np.sqrt(PROJECTED_DIM)
    matrix = dense(chosen).astype(np.float32)
    return Vectors([vectors.words[row] for row in rows], matrix, Origin(source=vectors.origin.source))


def starting_table(
    task: Task, settings: ClassifierSettings, start: Vectors | None
) -> tuple[list[str], nn.Embedding]:
    """The training texts' words, most frequent first, then the other words of `start`; and their vectors."""
    words = task.training_text.vocabulary.words
    if start is None and settings.freeze:
        raise InputError("Only starting vectors can be frozen: give some (--init), or do not freeze.")
    if start is not None:
        words = list(dict.fromkeys(words + start.words))
    dim = settings.dim if start is None else start.dim
    require_room(len(words), dim)
    initial = small_random(len(words), dim, torch.Generator().manual_seed(settings.seed))
    if start is not None:
        rows = np.array(
            [-1 if (row := start.find(word)) is None or not start.norms[row] else row for word in words]
        )
        table = initial.numpy()  # the same memory
        table[rows < 0] *= not settings.freeze  # a word that can never learn should add nothing
        table[rows >= 0] = start.matrix[rows[rows >= 0]]
    return words, embedding(initial).requires_grad_(not settings.freeze)
