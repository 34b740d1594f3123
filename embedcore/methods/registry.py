"""The registry of methods. A new method needs a function that builds it, and an entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from embedcore.training.settings import Settings


@dataclass(frozen=True)
class Method:
    label: str
    family: str  # one-hot, count or neural
    about: str
    settings: tuple[str, ...]  # those that it uses; it ignores the rest
    builder: str  # module:function, imported when needed because torch is slow to load
    defaults: Callable[[Settings], dict[str, Any]] = lambda settings: {}
    kernel: Callable[[Settings], str | None] = lambda settings: None


def _skipgram_kernel(settings: Settings) -> str | None:
    if settings.loss == "softmax":
        return None
    return "positional_skipgram" if settings.positional else "skipgram"


def _cbow_kernel(settings: Settings) -> str | None:
    return None if settings.loss == "softmax" or settings.positional else f"cbow_{settings.combine}"


def _positional_defaults(settings: Settings) -> dict[str, Any]:
    # Every offset has weights of its own to learn, and the near ones carry the grammar.
    return {"window": 2} if settings.positional else {}


def _skipgram_defaults(settings: Settings) -> dict[str, Any]:
    return _positional_defaults(settings) | ({} if _skipgram_kernel(settings) else {"lr": ADAGRAD_RATE})


def _cbow_defaults(settings: Settings) -> dict[str, Any]:
    if not _cbow_kernel(settings):
        return _positional_defaults(settings) | {"lr": ADAGRAD_RATE}
    return {"lr": 0.04} if settings.combine == "sum" else {}


def _cw_defaults(settings: Settings) -> dict[str, Any]:
    # A window costs far more than word2vec's, so a large corpus gets fewer passes and dimensions.
    epochs = settings.epochs if settings.epochs > 25 else max(settings.epochs // 5, 1)
    return {"lr": 0.2, "window": 2, "dim": min(settings.dim, 32), "epochs": epochs}


ADAGRAD_RATE = 0.15  # for the models with no kernel
_COUNTING = ("window", "min_count", "basis", "weighting")
_PMI = (*_COUNTING, "smoothing", "shift")
_TRAINING = ("dim", "window", "min_count", "epochs", "lr")
_RUNNING = ("seed", "threads", "device")
_WORD2VEC = (*_TRAINING, "loss", "negatives", "subsample", "positional", "output", *_RUNNING)
_COUNTED = "embedcore.methods.count"
_PREDICTIVE = "embedcore.methods.word2vec:train_predictive"

METHODS = {
    "onehot": Method(
        "One-hot", "one-hot", "One dimension for each word.", ("min_count",), f"{_COUNTED}:one_hot"
    ),
    "count": Method(
        "Counts", "count", "How often each word stands near each other word.", _COUNTING, f"{_COUNTED}:count"
    ),
    "tfidf": Method(
        "TF-IDF",
        "count",
        "The sentences that a word is in, with common words played down.",
        ("min_count",),
        f"{_COUNTED}:tfidf",
    ),
    "ppmi": Method(
        "PPMI", "count", "Counts, measured against what chance would give.", _PMI, f"{_COUNTED}:ppmi"
    ),
    "svd": Method(
        "PPMI + SVD",
        "count",
        "PPMI, compressed to its strongest directions.",
        ("dim", *_PMI, "exponent", "seed"),
        f"{_COUNTED}:svd",
    ),
    "skipgram": Method(
        "Skip-gram",
        "neural",
        "The centre word learns to predict the words around it.",
        _WORD2VEC,
        _PREDICTIVE,
        _skipgram_defaults,
        _skipgram_kernel,
    ),
    "cbow": Method(
        "CBOW",
        "neural",
        "The words around learn to predict the centre word.",
        (*_WORD2VEC, "combine"),
        _PREDICTIVE,
        _cbow_defaults,
        _cbow_kernel,
    ),
    "cw": Method(
        "C&W",
        "neural",
        "A small network learns to score real text above text with one word replaced.",
        (*_TRAINING, *_RUNNING),
        "embedcore.evaluation.ranking:ranking_vectors",
        _cw_defaults,
    ),
}
