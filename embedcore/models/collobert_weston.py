"""Collobert and Weston (2008): real text must score higher than the same text with a word replaced."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from embedcore.models.base import WindowModel, Windows, embedding

HIDDEN = 48
WIDTH = 3  # words that the convolution sees at once


def with_centre(outside: Tensor, centre: Tensor) -> Tensor:
    """(batch, 2m) and (batch,) in reading order, as (batch, 2m + 1)."""
    before, after = outside.chunk(2, dim=1)
    return torch.cat([before, centre[:, None], after], dim=1)


def linear(inputs: int, outputs: int, generator: torch.Generator, bias: bool = True) -> nn.Linear:
    """A layer drawn from `generator`: torch's own start uses a global one, which threads would share."""
    layer = nn.Linear(inputs, outputs, bias, device="meta")  # so that it draws nothing itself
    layer.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(outputs, inputs), generator=generator))
    if bias:
        layer.bias = nn.Parameter(torch.zeros(outputs))
    return layer


class CollobertWeston(WindowModel):
    def __init__(self, vocab: int, dim: int, window: int, seed: int = 0, hidden: int = HIDDEN) -> None:
        super().__init__()
        generator = torch.Generator().manual_seed(seed)
        places = 2 * window + 1 - (WIDTH - 1)
        self.V = embedding(0.1 * torch.randn(vocab, dim, generator=generator))
        self.convolution = linear(WIDTH * dim, hidden, generator)  # one set of filters for every place
        self.hidden = linear(places * hidden, hidden, generator)
        self.output = linear(hidden, 1, generator, bias=False)  # a bias would cancel in g(s) - g(z)

    def features(self, words: Tensor, present: Tensor) -> Tensor:
        """c_t = relu(W_c [v_t; v_t+1; v_t+2] + b_c), for each three words in a row."""
        v = self.V(words) * present[..., None]  # (batch, 2m + 1, dim), zero past the sentence's ends
        places = v.shape[1] - (WIDTH - 1)
        triples = torch.cat([v[:, i : i + places] for i in range(WIDTH)], -1)  # (batch, 2m - 1, 3 dim)
        return F.relu(self.convolution(triples))  # (batch, 2m - 1, hidden)

    def score(self, words: Tensor, present: Tensor) -> Tensor:
        """g(s) = w . relu(W_h [c_1; c_2; ...] + b_h), for each window."""
        h = F.relu(self.hidden(self.features(words, present).flatten(1)))  # (batch, hidden)
        return self.output(h)[:, 0]

    def loss(self, words: Tensor, corrupted: Tensor, present: Tensor) -> Tensor:
        """J = max(0, 1 - (g(s) - g(z))), for each window s and its corruption z."""
        return F.relu(1 - (self.score(words, present) - self.score(corrupted, present)))

    def forward(self, windows: Windows) -> tuple[Tensor, Tensor]:
        words, corrupted, present, usable = corrupt(windows)
        return (self.loss(words, corrupted, present) * usable).sum(), usable.sum()


class Uncontrasted(CollobertWeston):
    """The same scorer with the corruption taken away. Scoring everything highly now solves the task."""

    def loss(self, words: Tensor, corrupted: Tensor, present: Tensor) -> Tensor:
        """J = max(0, 1 - g(s))"""
        return F.relu(1 - self.score(words, present))


def corrupt(windows: Windows) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Each window s, its corruption z, the places that hold a word, and whether s can be told from z.

    Replacements must follow unigram frequency, or frequency alone would give them away. The first
    negative is taken to be such a draw; without negatives, another window's centre is one.
    """
    centre, outside, present, negatives = windows
    replacement = centre.roll(1) if negatives is None else negatives[:, 0]
    usable = (replacement != centre) & present.any(1)
    present = with_centre(present, torch.ones_like(usable))
    return with_centre(outside, centre), with_centre(outside, replacement), present, usable
