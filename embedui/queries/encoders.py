"""The one encoder in memory, and the jobs that use it. They have a lane of the queue to themselves."""

import gc
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from embedcore.context.clustering import LayerProjection
from embedcore.context.encoder import Encoder
from embedcore.context.loading import PRETRAINED_ENCODERS, PretrainedEncoder
from embedcore.context.occurrences import Use
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.resources.cost import Cost
from embedcore.resources.limits import MB, limits
from embedcore.resources.machine import free_memory
from embedcore.vectors.vectors import Vectors
from embedui.frame.awaiting import await_result
from embedui.jobs import process_tuning
from embedui.jobs.request import current_job, job
from embedui.queries.remote_data import RemoteFile, require_file

T = TypeVar("T")
WORKING_BYTES = 200 * MB  # for one batch, beside the weights
PIECES = "pieces"  # a label of the input table's words: how many each has
FLOPS, LOADING_SECONDS = 6e10, 8


class EncoderCache:
    """Holds one encoder at a time. It is loaded on demand and unloaded when idle."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None
        self.model: PretrainedEncoder | None = None
        self._encoder: Encoder | None = None

    def use(self, model: PretrainedEncoder, work: Callable[[Encoder], T]) -> T:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            try:
                if self.model != model:
                    self._drop()
                    self._encoder, self.model = _loaded(model), model
                assert self._encoder
                return work(self._encoder)
            finally:
                self._timer = threading.Timer(limits().encoder_idle_seconds, self.release)
                self._timer.daemon = True
                self._timer.start()

    def release(self) -> None:
        with self._lock:
            self._drop()

    def _drop(self) -> None:
        if self._encoder:
            self.model = self._encoder = None
            gc.collect()
            process_tuning.trim_heap()


def _loaded(model: PretrainedEncoder) -> Encoder:
    if model.size + WORKING_BYTES > free_memory():
        raise InputError(
            "There is too little free memory for {name}. Choose a smaller encoder.", name=model.label
        )
    return model.load()


ENCODER_CACHE = EncoderCache()


def require_encoder(name: str) -> None:
    """Returns once it is on this machine. Until then: a button, and after it the download's progress."""
    model = PRETRAINED_ENCODERS[name]
    require_file(RemoteFile(model.label, model.size, lambda: model.folder() is not None, model.fetch))


def pieces_in(sizes: np.ndarray) -> float:
    """About how many subword tokens an encoder reads of texts with these sizes in bytes."""
    return float(np.minimum(sizes / 3 + 2, 512).sum())


def encoder_cost(model: PretrainedEncoder, pieces: float, held_bytes: float) -> Cost:
    seconds = pieces * 24 * model.layers * model.dim**2 / FLOPS + LOADING_SECONDS * (
        ENCODER_CACHE.model != model
    )
    return Cost(seconds, WORKING_BYTES + held_bytes, msg("Running the encoder"), own_lane="encoder")


def _cost(model: PretrainedEncoder, uses: Sequence[Use], rows: int = 0) -> Cost:
    pieces = pieces_in(np.array([len(use.sentence.encode()) for use in uses]))
    return encoder_cost(model, pieces, model.dim * (8 * rows + 40 * len(uses) * (model.layers + 2)))


@job(
    lambda model, *_: msg("Running {name}", name=model.label),
    cost=lambda model, work, uses, words, _: _cost(model, uses, len(words)),
    key=lambda model, work, *rest: (model.repository, model.revision, work.__qualname__, *rest),
)
def _run_encoder(
    model: PretrainedEncoder,
    work: Callable[[Encoder], T],
    uses: Sequence[Use],
    words: Sequence[str],
    counts: object,
) -> T:
    """`uses`, `words` and `counts` are all that `work` depends on."""
    current_job().report(0, msg("loading the model"))
    return ENCODER_CACHE.use(model, work)


def report_reading(done: float) -> None:
    current_job().report(done, msg("{done:.0%} read", done=done))


def _states(encoder: Encoder, uses: Sequence[Use], layers: Sequence[int]) -> np.ndarray:
    return encoder.states(uses, layers, report_reading)


@dataclass(frozen=True, eq=False)
class LayerStates:
    """An encoder's hidden states for some uses of a word."""

    steps: np.ndarray  # (layers + 2, uses, dim): the input table's rows, then each of `hidden_states`
    pieces: list[list[str]]
    own: list[list[int]]  # the places of the word's pieces
    is_unknown: bool  # whether the encoder cannot spell the word
    is_shortened: bool
    picture: LayerProjection


def need_layer_states(name: str, uses: Sequence[Use]) -> LayerStates:
    """Every layer at once, so that choosing one runs no model."""

    def read(encoder: Encoder) -> LayerStates:
        cuts = encoder.cut(uses)
        own = [[cut.ids[place] for place in cut.own] for cut in cuts]
        states = _states(encoder, uses, range(encoder.layers + 1))
        steps = np.concatenate([encoder.table_rows(own)[None], states])
        return LayerStates(
            steps,
            [encoder.tokenizer.convert_ids_to_tokens(cut.ids) for cut in cuts],
            [cut.own for cut in cuts],
            not all(map(encoder.can_read, own)),
            any(cut.is_shortened for cut in cuts),
            LayerProjection.of(steps),
        )

    return await_result(_run_encoder(PRETRAINED_ENCODERS[name], read, uses, [], None))


def need_top_layer(name: str, uses: Sequence[Use]) -> np.ndarray:
    def read(encoder: Encoder) -> np.ndarray:
        return _states(encoder, uses, [-1])[0]

    return await_result(_run_encoder(PRETRAINED_ENCODERS[name], read, uses, [], None))


def need_input_table(name: str, words: list[str], counts: np.ndarray) -> Vectors:
    """Of those words that the encoder can spell."""

    def look_up(encoder: Encoder) -> Vectors:
        pieces = encoder.pieces_of([word.replace("_", " ") for word in words])
        known = [i for i, own in enumerate(pieces) if encoder.can_read(own)]
        if not known:
            raise InputError(
                "The tokeniser of {name} has subwords for none of these words.",
                name=PRETRAINED_ENCODERS[name].label,
            )
        origin = replace(
            encoder.origin, counts=counts[known], metadata={PIECES: [str(len(pieces[i])) for i in known]}
        )
        return Vectors([words[i] for i in known], encoder.table_rows([pieces[i] for i in known]), origin)

    return await_result(_run_encoder(PRETRAINED_ENCODERS[name], look_up, [], words, counts))
