"""A pretrained transformer, which gives a word's contextual vector in a sentence."""

import hashlib
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from embedcore.arguments import LIST, STRING, WHOLE_NUMBER, short_repr
from embedcore.context.occurrences import Use, is_chinese, use_in
from embedcore.errors import InputError
from embedcore.messages import msg, msg_n
from embedcore.resources.limits import require_cells, within_memory
from embedcore.vectors.origin import ENCODER, Origin
from embedcore.vectors.vectors import Vectors

BATCH_PIECES = 1024  # with padding; larger batches are no quicker on a CPU, and hold more memory
GPU_BATCH_PIECES = 16_384
TEXTS_AT_ONCE, MAX_PIECE_CHARS = 1000, 30
Progress = Callable[[float], None]


class EncodedUse(NamedTuple):
    """A sentence's token ids, shortened if it is too long for the model."""

    ids: list[int]
    own: list[int]  # the positions of the word's pieces
    is_shortened: bool


def _strings(**given: Iterable[str]) -> list[str]:
    LIST.require(**given)
    ((name, values),) = given.items()
    values = list(values)
    for value in values:
        if not isinstance(value, str):
            raise InputError(
                "Each of the {name} must be a string, not {given}.", name=name, given=short_repr(value)
            )
    return values


def _report_part(progress: Progress, start: float, share: float, done: float) -> None:
    progress(start + share * done)


class Encoder:
    """Make one with `load_encoder`. Layer 0 is the embeddings with their positions, as in `hidden_states`."""

    def __init__(self, name: str, model: Any, tokenizer: Any, device: str) -> None:
        self.name = name
        self.model = model.to(device).eval()
        self.tokenizer = tokenizer
        self.device = device

    def __repr__(self) -> str:
        return f"<Encoder {self.name}: {self.layers} layers × {self.dim:,} dimensions>"  # not translated

    @property
    def layers(self) -> int:
        return self.model.config.num_hidden_layers

    @property
    def dim(self) -> int:
        return self.model.config.hidden_size

    @cached_property
    def digest(self) -> str:
        """Tells encoders apart, by their name and a sample of each of their weights."""
        samples = (
            weight.detach().flatten()[:64].cpu().numpy().tobytes() for weight in self.model.parameters()
        )
        return hashlib.sha256(b"".join([self.name.encode(errors="replace"), *samples])).hexdigest()[:24]

    @property
    def origin(self) -> Origin:
        return Origin(ENCODER, self.name)

    @property
    def max_pieces(self) -> int:
        """The longest input. RoBERTa-like models count positions from after the padding id."""
        positions = getattr(self.model.config, "max_position_embeddings", 512)
        unused = getattr(getattr(self.model, "embeddings", None), "padding_idx", -1) + 1
        return min(self.tokenizer.model_max_length, positions - unused)

    def in_context(self, sentences: Iterable[str], word: str, layer: int = -1) -> np.ndarray:
        """A word's contextual vector in each sentence: the mean of its subword pieces' hidden states.

        Args:
            sentences: Each must hold the word. One that is too long for the model is cut around it.
            word: Its first whole-word match is taken, in any case; in Chinese, its first occurrence.
            layer: From 0, the input embeddings, to `layers`. A negative one counts from the last.

        Returns:
            A (sentences, dim) array.
        """
        STRING.require(word=word)
        WHOLE_NUMBER.require(layer=layer)
        if not -self.layers - 1 <= layer <= self.layers:
            raise InputError(
                "{name} has layers 0 to {last}, so there is no layer {layer}.",
                name=self.name,
                last=self.layers,
                layer=layer,
            )
        uses = [use_in(sentence, word) for sentence in _strings(sentences=sentences)]
        return self.states(uses, [layer])[0]

    def states(
        self, uses: Sequence[Use], layers: Sequence[int], progress: Progress | None = None
    ) -> np.ndarray:
        """(layers, uses, dim): the mean hidden state of each use's pieces."""
        return self._pooled(self.cut(uses), layers, progress)

    def text_states(self, texts: list[str], progress: Progress | None = None) -> tuple[np.ndarray, int]:
        """(texts, dim): the mean of each text's top layer. Also, how many texts were too long, and were cut.

        A text of which the tokeniser knows no letter or digit gets zeros.
        """
        states, shortened = np.zeros((len(texts), self.dim), np.float32), 0
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            block = [
                text[: MAX_PIECE_CHARS * self.max_pieces] for text in texts[start : start + TEXTS_AT_ONCE]
            ]
            found = self.tokenizer(
                block, truncation=True, max_length=self.max_pieces, return_offsets_mapping=True
            )
            cuts = {}
            for row, (text, ids, spans) in enumerate(
                zip(block, found["input_ids"], found["offset_mapping"], strict=True)
            ):
                known = (
                    text[slice(*span)]
                    for piece, span in zip(ids, spans, strict=True)
                    if piece != self.tokenizer.unk_token_id
                )
                if any(piece.strip().isalnum() for piece in known):
                    is_cut = len(ids) == self.max_pieces and bool(
                        text[max(end for _, end in spans) :].strip()
                    )
                    cuts[start + row] = EncodedUse(ids, list(range(len(ids))), is_cut)
            shortened += sum(cut.is_shortened for cut in cuts.values())
            report = progress and partial(_report_part, progress, start / len(texts), len(block) / len(texts))
            states[list(cuts)] = self._pooled(list(cuts.values()), [-1], report)[0]
        return states, shortened

    def _pooled(
        self, cuts: Sequence[EncodedUse], layers: Sequence[int], progress: Progress | None
    ) -> np.ndarray:
        import torch

        done = 0
        sharing: dict[tuple[int, ...], list[int]] = {}  # uses in one sentence share its pass
        for place, cut in enumerate(cuts):
            sharing.setdefault(tuple(cut.ids), []).append(place)
        states, total = np.zeros((len(layers), len(cuts), self.dim), np.float32), sum(map(len, sharing))
        for batch in self._batches(sharing):
            ids = np.zeros((len(batch), len(batch[0])), np.int64)  # (batch, pieces)
            mask, places = np.zeros_like(ids), [place for pieces in batch for place in sharing[pieces]]
            shares = np.zeros((len(places), ids.size), np.float32)
            rows = (row for row, pieces in enumerate(batch) for _ in sharing[pieces])
            for row, pieces in enumerate(batch):
                ids[row, : len(pieces)], mask[row, : len(pieces)] = pieces, 1
            for share, row, place in zip(shares, rows, places, strict=True):
                share.reshape(ids.shape)[row, cuts[place].own] = 1 / len(cuts[place].own)
            with torch.inference_mode(), within_memory(self.device):
                given, seen, own = (torch.from_numpy(part).to(self.device) for part in (ids, mask, shares))
                hidden = self.model(given, attention_mask=seen, output_hidden_states=True).hidden_states
                means = [own @ hidden[layer].flatten(0, 1) for layer in layers]
                states[:, places] = torch.stack(means).cpu().numpy()
            done += int(mask.sum())
            if progress:
                progress(done / total)
        return states

    def _batches(self, sentences: Iterable[tuple[int, ...]]) -> Iterator[list[tuple[int, ...]]]:
        """Batches of sentences of similar length, the longest first, to minimise padding."""
        order = sorted(sentences, key=len, reverse=True)
        pieces, start = BATCH_PIECES if self.device == "cpu" else GPU_BATCH_PIECES, 0
        while start < len(order):
            size = max(pieces // len(order[start]), 1)
            yield order[start : start + size]
            start += size

    def cut(self, uses: Sequence[Use]) -> list[EncodedUse]:
        if not uses:
            return []
        texts = [use.sentence for use in uses]
        found = self.tokenizer(
            texts, return_offsets_mapping=True, return_special_tokens_mask=True, verbose=False
        )
        parts = zip(
            uses, found["input_ids"], found["offset_mapping"], found["special_tokens_mask"], strict=True
        )
        return [self._around_the_word(*own) for own in parts]

    def _around_the_word(
        self, use: Use, ids: list[int], offsets: list[tuple[int, int]], added: list[int]
    ) -> EncodedUse:
        own = [i for i, (start, end) in enumerate(offsets) if start < use.end and end > use.start]
        if not own:
            raise InputError(
                "The tokeniser of {name} gives no tokens for {word!r}.", name=self.name, word=use.word
            )
        if len(ids) <= self.max_pieces:
            return EncodedUse(ids, own, False)
        text = [i for i, is_added in enumerate(added) if not is_added]  # all but [CLS] and [SEP]
        room = self.max_pieces - (len(ids) - len(text))
        if len(own) > room:
            raise InputError(
                "The word has {pieces:,} subword tokens, and {name} reads {most:,} at most.",
                pieces=len(own),
                name=self.name,
                most=room,
            )
        start = min(max(own[0] - (room - len(own)) // 2, text[0]), text[-1] + 1 - room)
        kept = ids[: text[0]] + ids[start : start + room] + ids[text[-1] + 1 :]
        return EncodedUse(kept, [i - start + text[0] for i in own], True)

    def table_rows(self, pieces: Sequence[Sequence[int]]) -> np.ndarray:
        """For each list of pieces, the mean of their rows in the input table."""
        import torch

        table = self.model.get_input_embeddings().weight.detach()
        ids = torch.tensor([piece for own in pieces for piece in own], dtype=torch.long, device=table.device)
        starts = torch.tensor(np.cumsum([0, *map(len, pieces)])[:-1], device=table.device)
        return torch.nn.functional.embedding_bag(ids, table, starts, mode="mean").cpu().numpy()

    def pieces_of(self, words: list[str]) -> list[list[int]]:
        """Each word's token ids as in running text, since byte-level BPE has other ids after a space."""
        leads = ["" if is_chinese(word) else "a " for word in words]
        texts = [lead + word for lead, word in zip(leads, words, strict=True)]
        found = self.tokenizer(texts, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        return [
            [piece for piece, (_, end) in zip(ids, offsets, strict=True) if end > len(lead)]
            for lead, ids, offsets in zip(leads, found["input_ids"], found["offset_mapping"], strict=True)
        ]

    def can_read(self, pieces: Sequence[int]) -> bool:
        return bool(pieces) and self.tokenizer.unk_token_id not in pieces

    def word_vectors(self, words: Iterable[str]) -> Vectors:
        """Static vectors: for each word, the mean of its subword pieces' input embeddings.

        Args:
            words: One with a piece that the tokeniser does not know is left out, with a warning.

        Returns:
            `Vectors` with a (words, dim) matrix.
        """
        words = list(dict.fromkeys(_strings(words=words)))
        if not words:
            raise InputError("Give at least one word.")
        require_cells(len(words), self.dim, msg("Use fewer words."))
        pieces = self.pieces_of(words)
        for word, own in zip(words, pieces, strict=True):
            if not own:
                raise InputError(
                    "The tokeniser of {name} gives no tokens for {word!r}.", name=self.name, word=word
                )
        known = {word: own for word, own in zip(words, pieces, strict=True) if self.can_read(own)}
        if not known:
            raise InputError("The tokeniser of {name} has subwords for none of these words.", name=self.name)
        if unknown := [word for word in words if word not in known]:  # they would all share one vector
            note = msg_n(
                "{name} has no subwords for {count:,} word, {word!r}, which is left out.",
                "{name} has no subwords for {count:,} words, such as {word!r}, which are left out.",
                len(unknown),
                name=self.name,
                word=unknown[0],
            )
            warnings.warn(note, stacklevel=2)
        return Vectors(known, self.table_rows(list(known.values())), self.origin)
