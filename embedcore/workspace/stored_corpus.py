"""A corpus, with the text that it was read from, as one safetensors file."""

import json

import numpy as np
import safetensors.numpy

from embedcore.files.bounded import parse_json, safetensors_header
from embedcore.files.source import require_memory_to_read
from embedcore.text.archive import Archive
from embedcore.text.catalogue import TOKENISER_VERSION
from embedcore.text.corpus import Corpus, corpus_of, with_history
from embedcore.text.originals import Originals
from embedcore.text.preparation import Preparation
from embedcore.text.vocabulary import Vocabulary

# The tokenisers that end sentences where this one does. Their tokens are kept, since runs were trained on
# them. Add a new version here if that holds for it, and else start again from it.
SAME_SENTENCES = (2, 3)


def corpus_bytes(corpus: Corpus) -> bytes:
    about = {
        "name": corpus.name,
        "words": corpus.vocabulary.words,
        "preparation": corpus.preparation and corpus.preparation.to_json(),
        "removed": corpus.removed,
        "tokeniser": TOKENISER_VERSION,
    }
    arrays = {
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
        "tokens": corpus.tokens.astype(np.int32, copy=False),
        "offsets": corpus.offsets.astype(np.int64, copy=False),
    }
    if originals := corpus.originals:
        arrays |= {"sentences.passage": originals.passages, "sentences.place": originals.places}
        arrays |= originals.archive.arrays()
    return safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in arrays.items()})


def read_stored_corpus(data: bytes, label: str = "corpus") -> Corpus:
    require_memory_to_read(label, 4 * len(data))
    safetensors_header(data, label)
    arrays = safetensors.numpy.load(data)
    about = parse_json(arrays["about"].tobytes(), label)
    preparation = about["preparation"] and Preparation.from_json(about["preparation"])
    corpus = _checked(arrays["tokens"], arrays["offsets"], about["words"], str(about["name"]))
    if "sentences.passage" not in arrays:
        return with_history(corpus, preparation, None)
    archive = _checked_archive(arrays, label)
    if about["tokeniser"] not in SAME_SENTENCES:
        return corpus_of(archive, preparation, corpus.name)
    passages, places = arrays["sentences.passage"], arrays["sentences.place"]
    if not passages.shape == places.shape == (corpus.sentence_count,):
        raise ValueError("sentences")
    passages, places = passages.astype(np.int32), places.astype(np.int32)
    if min(passages.min(), places.min()) < 0 or passages.max() >= len(archive.document_of):
        raise ValueError("passages")
    removed = {str(kind): int(count) for kind, count in about["removed"].items()}
    return with_history(corpus, preparation, Originals(archive, passages, places), removed)


def _checked_archive(arrays: dict[str, np.ndarray], label: str) -> Archive:
    # Numbers of a narrower type would be widened, to as much as eight times the file's size.
    if any(arrays[name].itemsize != usual.itemsize for name, usual in Archive([]).arrays().items()):
        raise ValueError("types")
    archive = Archive.from_arrays(arrays)
    # Pages parse a document's fields when they show it, so the longest must fit.
    ends = arrays["documents.fields.ends"]
    longest = int(np.diff(ends).argmax())
    parse_json(arrays["documents.fields"][ends[longest] : ends[longest + 1]].tobytes() or b"{}", label)
    return archive


def _checked(tokens: np.ndarray, offsets: np.ndarray, words: list[str], name: str) -> Corpus:
    """The compiled kernels trust these arrays, and a project file may come from anywhere."""
    if (tokens.dtype, offsets.dtype, tokens.ndim, offsets.ndim) != (np.int32, np.int64, 1, 1):
        raise ValueError("types")
    if not 0 <= tokens.min() <= tokens.max() < len(words):
        raise ValueError("tokens")
    if offsets[0] or offsets[-1] != len(tokens) or (np.diff(offsets) < 0).any():
        raise ValueError("offsets")
    words = list(map(str, words))
    counts = np.bincount(tokens, minlength=len(words))
    if (np.diff(counts) > 0).any() or not counts[-1] or len(set(words)) < len(words):
        raise ValueError("words")
    return Corpus(tokens, offsets, Vocabulary(words, counts), name)
