"""word2vec's kernels: drawing windows from a piece of the corpus, and each model's update on one."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from embedcore.resources.compiling import inlined
from embedcore.training.kernel.descent import Scratch, Targets, copy_row, descend, descend_one, flush_loss
from embedcore.training.kernel.simd import WIDTH, add_to, load, prefetch, splat, store

# Fetching a noise word's row costs more than its arithmetic, so each draw serves this many windows.
NEGATIVE_REUSE = 4
MIN_REUSE_GAP = 32  # windows between two uses of a draw, so that they hold different words


class Text(NamedTuple):
    tokens: np.ndarray
    offsets: np.ndarray
    keep: np.ndarray  # float32: each word's chance to survive subsampling; 0 below the minimum count
    noise: np.ndarray  # word ids in proportion to the noise distribution
    piece: int  # tokens in a piece
    window: int
    negatives: int
    # For hierarchical softmax: each word's inner nodes and turns, padded to whole lanes, and their number.
    paths: np.ndarray
    turns: np.ndarray
    depths: np.ndarray


class Piece(NamedTuple):
    """One thread's current piece, after subsampling."""

    words: np.ndarray
    starts: np.ndarray  # for each word, where its sentence starts in the piece
    ends: np.ndarray  # and at that place, where the sentence ends
    targets: np.ndarray  # for each word: itself, then its negatives


class Window(NamedTuple):
    rows: np.ndarray  # the outside words
    slots: np.ndarray  # the place of each: 0 for offset -m, up to 2m - 1 for offset +m
    targets: np.ndarray  # room for the targets' row numbers
    step: np.ndarray  # room for one vector


class Kernel(NamedTuple):
    """A model's step on one window, and what the loop around it must know."""

    step: Callable[..., None]
    predicts_each_word: bool  # of the window, so that its loss has n terms and not one
    rows_by_offset: bool = False  # U has 2m rows for each word


TargetsOf = Callable[[Text, Piece, int, int, Scratch], Targets]


@inlined
def next_state(state: np.uint64) -> np.uint64:
    """Knuth's MMIX generator. Only the high 32 bits are worth using."""
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@inlined
def random_below(state: np.uint64, bound: int) -> np.int64:
    return np.int64(((state >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))


@inlined
def draw_piece(text: Text, number: int, piece: Piece, state: np.uint64) -> tuple[int, int, int, np.uint64]:
    """Subsample a piece, with a margin on each side so that no window is cut, and draw its negatives.

    Returns the range of centre words in `piece`, its length, and the generator's state.
    """
    start, stop = number * text.piece, min((number + 1) * text.piece, len(text.tokens))
    left, right = max(start - text.window, 0), min(stop + text.window, len(text.tokens))
    sentence, after = 0, len(text.offsets)
    while after - sentence > 1:
        middle = (sentence + after) // 2
        sentence, after = (middle, after) if text.offsets[middle] <= left else (sentence, middle)
    first = last = length = 0
    while left < right:
        begun, end = length, min(text.offsets[sentence + 1], right)
        for position in range(left, end):
            word, state = text.tokens[np.uint64(position)], next_state(state)
            piece.words[np.uint64(length)], piece.starts[np.uint64(length)] = word, begun
            is_kept = np.float32(random_below(state, 1 << 24)) < text.keep[np.uint32(word)] * np.float32(
                1 << 24
            )
            length += is_kept  # no branch to mispredict
            first = length if position < start else first
            last = length if position < stop else last
        piece.ends[begun], left, sentence = length, end, sentence + 1
    return first, last, length, draw_negatives(text, piece, first, last, state)


@inlined
def draw_negatives(text: Text, piece: Piece, first: int, last: int, state: np.uint64) -> np.uint64:
    gap = max((last - first + NEGATIVE_REUSE - 1) // NEGATIVE_REUSE, MIN_REUSE_GAP)
    for t in range(first, last if text.negatives else first):
        own = piece.targets[t]
        if t - gap >= first:
            for k in range(1, len(own)):
                own[k] = piece.targets[np.uint64(t - gap), k]
        else:
            for k in range(1, 1 + text.negatives):
                state = next_state(state)
                own[k] = text.noise[np.uint64(random_below(state, len(text.noise)))]
            for k in range(1 + text.negatives, len(own)):
                own[k] = own[text.negatives]
        own[0] = piece.words[t]
    return state


@inlined
def open_window(piece: Piece, t: int, m: int, window: Window, state: np.uint64) -> Any:
    """Draw the reach of the window around word t, and note its words. Returns how many it holds."""
    reach, start = 1 + random_below(state, m), piece.starts[np.uint64(t)]
    left, right = max(t - reach, start), min(t + reach, piece.ends[np.uint32(start)] - 1)
    for i in range(right - left):
        place = left + i
        window.rows[i], window.slots[i] = piece.words[np.uint64(place + (place >= t))], place - t + m
    return right - left


@inlined
def prefetch_row(matrix: np.ndarray, row: int) -> None:
    for d in range(0, matrix.shape[1], 2 * WIDTH):
        prefetch(matrix, row, d)


@inlined
def word_and_noise(text: Text, piece: Piece, t: int, last: int, scratch: Scratch) -> Targets:
    """The targets of negative sampling. Their signs never change."""
    size = 1 + text.negatives
    return Targets(piece.targets[np.uint64(t)], size, piece.targets[np.uint64(min(t + 1, last - 1))], size)


@inlined
def path_to_word(text: Text, piece: Piece, t: int, last: int, scratch: Scratch) -> Targets:
    """The targets of hierarchical softmax: the inner nodes above the word, signed by the turn at each."""
    word, following = piece.words[t], piece.words[min(t + 1, last - 1)]
    for k in range(text.turns.shape[1]):
        scratch.signs[0, k] = text.turns[word, k]
    return Targets(text.paths[word], text.depths[word], text.paths[following], text.depths[following])


@cache
def define_kernel(kernel: Kernel, targets_of: TargetsOf) -> Callable[..., tuple[float, int]]:
    """The training loop around one model's update and one loss's targets."""
    step, predicts_each_word, _ = kernel

    def train_pieces(
        V: np.ndarray,
        U: np.ndarray,
        text: Text,
        numbers: np.ndarray,
        piece: Piece,
        window: Window,
        scratch: Scratch,
        lr: float,
        state: np.uint64,
    ) -> tuple[float, int]:
        loss, terms, m = 0.0, 0, text.window
        for number in numbers:
            first, last, length, state = draw_piece(text, number, piece, state)
            for t in range(first, last):
                prefetch_row(V, piece.words[min(t + m + 1, length - 1)])
                state = next_state(state)
                n = open_window(piece, t, m, window, state)
                if n > 0:
                    step(V, U, scratch, window, n, targets_of(text, piece, t, last, scratch), lr)
                    terms += n if predicts_each_word else 1
            loss += flush_loss(scratch)
        return loss, terms

    train_pieces.__qualname__ = f"{step.__name__}_{targets_of.__name__}"
    return train_pieces


@inlined
def reversed_skipgram(
    V: np.ndarray, U: np.ndarray, scratch: Scratch, window: Window, n: int, targets: Targets, lr: float
) -> None:
    """Each pair is reversed, as in word2vec.c: the outside word's v predicts the centre's u.

    A pair turns up both ways round, so the objective is the same, and a window shares one set of targets.
    """
    for i in range(n):
        copy_row(V, window.rows[i], scratch.inputs, i)
    descend(scratch, n, V, window.rows, U, targets, lr)


@inlined
def reversed_positional_skipgram(
    V: np.ndarray, U: np.ndarray, scratch: Scratch, window: Window, n: int, targets: Targets, lr: float
) -> None:
    """U has 2m rows for each word, one for each offset. Reversing a pair mirrors its offset."""
    slots, at_offset = (
        len(window.slots) - 1,
        Targets(window.targets, targets.size, window.targets, targets.size),
    )
    for i in range(n):
        for k in range(len(targets.rows)):
            window.targets[k] = targets.rows[k] * slots + slots - 1 - window.slots[i]
        copy_row(V, window.rows[i], scratch.inputs, 0)
        descend_one(scratch, V, window.rows[i], U, at_offset, lr)


@inlined
def cbow(
    V: np.ndarray,
    U: np.ndarray,
    scratch: Scratch,
    window: Window,
    n: int,
    targets: Targets,
    lr: float,
    weight: float,
) -> None:
    """h is the sum of the context's vectors, times `weight`. Each of them takes h's whole step."""
    for d in range(0, V.shape[1], WIDTH):
        total = splat(0)
        for i in range(n):
            total += load(V, window.rows[i], d)
        store(scratch.inputs, 0, d, total * splat(weight))
        store(window.step, 0, d, splat(0))
    descend_one(scratch, window.step, 0, U, targets, lr)
    for i in range(n):
        row = window.rows[i]
        for d in range(0, V.shape[1], WIDTH):
            add_to(V, row, d, load(window.step, 0, d))


@inlined
def cbow_mean(
    V: np.ndarray, U: np.ndarray, scratch: Scratch, window: Window, n: int, targets: Targets, lr: float
) -> None:
    cbow(V, U, scratch, window, n, targets, lr, 1 / n)


@inlined
def cbow_sum(
    V: np.ndarray, U: np.ndarray, scratch: Scratch, window: Window, n: int, targets: Targets, lr: float
) -> None:
    cbow(V, U, scratch, window, n, targets, lr, 1.0)


SKIPGRAM = Kernel(reversed_skipgram, predicts_each_word=True)
POSITIONAL_SKIPGRAM = Kernel(reversed_positional_skipgram, predicts_each_word=True, rows_by_offset=True)
CBOW_MEAN = Kernel(cbow_mean, predicts_each_word=False)
CBOW_SUM = Kernel(cbow_sum, predicts_each_word=False)
