"""Runs the fused kernel on a torch model's own tables, with the windows that autograd would get."""

import numpy as np
import torch
from torch import Tensor
from triton import next_power_of_2

from embedcore.counts.huffman import Tree
from embedcore.models.base import Windows
from embedcore.models.cbow import CBOW
from embedcore.models.losses import Hierarchical
from embedcore.models.subwords import SubwordSkipGram
from embedcore.models.word2vec import Word2Vec
from embedcore.training.fused.kernel import train_windows
from embedcore.training.sampling import Sampling

MOST_PROGRAMS, WORDS_FOR_A_PROGRAM = 1056, 16
MOST_WINDOWS, MOST_CELLS = 65_536, 2_000_000  # in a launch; a cell is one word of a window, or one target
MOST_CHUNK, WARP_COLUMNS = 16, 128


class FusedStep:
    """Stands where autograd and an optimiser would.

    Programs see each other's steps late. So a row that several hold at once has its steps damped, to
    `max_steps` steps' worth at a time, or frequent words would diverge.
    """

    def __init__(self, model: Word2Vec, sampling: Sampling, targets: int | Tree, max_steps: float) -> None:
        self.model, words = model, len(model.U.weight)
        self._V = (model.V.Z if isinstance(model, SubwordSkipGram) else model.V).weight.data
        self.programs = min(max(words // WORDS_FOR_A_PROGRAM, 1), MOST_PROGRAMS)
        kept = sampling.corpus.vocabulary.counts[:words] * sampling.keep[:words]
        centres = self.programs * kept / kept.sum()  # how many programs are at each word, on average
        in_V = centres * (sampling.window + 1)
        if isinstance(model, SubwordSkipGram):
            in_V = in_V @ (model.pieces.shares > 0)
        if isinstance(targets, Tree):
            in_U = np.append(targets.through(centres), 0)
        else:
            noise = np.bincount(sampling.noise, minlength=words) / len(sampling.noise)
            in_U = centres + targets * self.programs * noise
        self._cells = (
            2 * sampling.window,
            targets.nodes.shape[1] if isinstance(targets, Tree) else 1 + targets,
        )
        self.batch_size = min(MOST_WINDOWS, MOST_CELLS // sum(self._cells))
        self.damping = [self._V.new_tensor(max_steps / np.maximum(own, max_steps)) for own in (in_V, in_U)]

    def compile(self) -> None:
        """Launch it on a window that holds no word."""
        words = torch.zeros((1, self._cells[0]), dtype=torch.long, device=self._V.device)
        self(Windows(words[:, 0], words, words.bool(), words.new_zeros(1, self._cells[1] - 1)), 0.0)

    def __call__(self, batch: Windows, lr: float) -> tuple[Tensor, Tensor]:
        """The summed loss, and the number of terms in it."""
        (inputs, members, shares), (targets, signs) = self._bags(batch), self._targets(batch)
        losses, dim, bag = self._V.new_empty(self.programs), self._V.shape[1], members.shape[1]
        width = next_power_of_2(dim)
        with torch.cuda.device_of(losses):
            train_windows[(self.programs,)](
                *(self._V, self.model.U.weight.data, *self.damping),
                *(inputs, members, shares, targets, signs, losses, len(inputs), lr),
                *(dim, width, inputs.shape[1], bag, targets.shape[1], min(next_power_of_2(bag), MOST_CHUNK)),
                num_warps=max(width // WARP_COLUMNS, 1),
                num_stages=1,
                enable_fp_fusion=True,
            )
        return losses.sum(), (inputs >= 0).sum()

    def _bags(self, batch: Windows) -> tuple[Tensor, Tensor, Tensor]:
        model, members, shares = self.model, batch.outside, batch.present.float()
        if isinstance(model, SubwordSkipGram):
            return members.where(batch.present, -1), model.V.rows, model.V.shares
        if not isinstance(model, CBOW):
            members, shares = members.reshape(-1, 1), shares.reshape(-1, 1)
        sizes = shares.sum(1, keepdim=True)
        if isinstance(model, CBOW) and model.combine == "mean":
            shares /= sizes.clamp(min=1)
        numbers = torch.arange(len(members), device=members.device).where(sizes[:, 0] > 0, -1)
        return numbers.reshape(len(batch.centre), -1), members, shares

    def _targets(self, batch: Windows) -> tuple[Tensor, Tensor]:
        if isinstance(loss := self.model.criterion, Hierarchical):
            return loss.nodes[batch.centre], loss.signs[batch.centre]
        assert batch.negatives is not None
        rows = torch.cat([batch.centre[:, None], batch.negatives], 1)
        signs = self._V.new_full(rows.shape, -1)
        signs[:, 0] = 1
        return rows, signs
