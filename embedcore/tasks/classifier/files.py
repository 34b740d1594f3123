"""A classifier in one .safetensors file, which holds no code and no text. docs/tasks.md has the layout."""

import json
import math
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy
from scipy import sparse

from embedcore.arguments import short_repr
from embedcore.errors import InputError
from embedcore.io.bounded_parsing import parse_json, safetensors_header
from embedcore.io.source import File, excerpt, require_memory_to_read
from embedcore.messages import msg, option
from embedcore.tasks.baselines import BASELINES, Baseline
from embedcore.tasks.classifier.training import Facts, Results
from embedcore.tasks.ngrams.model import NgramModel, Terms
from embedcore.text.preparation import Preparation
from embedcore.vectors.formats import saved_run
from embedcore.vectors.formats.saved_run import CLASSIFIER_FORMAT, SPARSE_PARTS, Arrays, checksum
from embedcore.vectors.origin import Origin

VERSION = 1
TESTED = ("test.truth", "test.predicted", "test.baseline")


class Stored(NamedTuple):
    results: Results
    labels: list[Any]  # in the order of the model's scores
    settings: dict[str, Any]
    abstains: bool


def _is_storable(label: object) -> bool:
    if type(label) is tuple:
        return all(map(_is_storable, label))
    return type(label) in (str, int, bool) or (type(label) is float and math.isfinite(label))


def _label(stored: Any) -> Any:
    return tuple(map(_label, stored)) if isinstance(stored, list) else stored


def to_bytes(stored: Stored) -> bytes:
    results, model = stored.results, stored.results.model
    if unfit := [label for label in stored.labels if not _is_storable(label)]:
        raise InputError(
            "The label {label} cannot be saved. Use strings or numbers as labels.", label=short_repr(unfit[0])
        )
    if isinstance(model, NgramModel):
        words, count = model.terms.words, len(model.terms.words)
        arrays = {f"weights.{part}": getattr(model.weights, part) for part in SPARSE_PARTS}
        arrays["bigrams"] = np.stack(np.divmod(model.terms.bigrams, count), axis=1).astype(np.int32)
        arrays |= {"term_weights": model.term_weights, "bias": model.bias}
    else:
        words, arrays = model.vectors.words, model.arrays()
    about = {
        "model": model.KIND,
        "classes": stored.labels,
        "words": words,
        "preparation": model.preparation.to_json(),
        "temperature": results.temperature,
        "abstains": stored.abstains,
        "settings": stored.settings,
        "facts": asdict(results.facts),
        "validation_accuracy": results.validation_accuracy,
        "baseline": results.baseline and results.baseline.name,
    }
    if results.baseline:
        tested = (results.truth, results.predicted, results.baseline.predicted)
        arrays |= {name: array.astype(np.int32) for name, array in zip(TESTED, tested, strict=True)}
    arrays["about"] = np.frombuffer(json.dumps(about, default=lambda value: value.item()).encode(), np.uint8)
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    metadata = {"format": CLASSIFIER_FORMAT, "format_version": str(VERSION), "sha256": checksum(arrays)}
    return safetensors.numpy.save(arrays, metadata)


def read(file: File) -> Stored:
    name = file.name
    if not saved_run.is_safetensors(file):
        raise InputError("{name} is not a saved classifier, which is a .safetensors file.", name=name)
    require_memory_to_read(name, 4 * file.size)
    data = file.read()
    try:
        metadata = safetensors_header(data, name).get("__metadata__") or {}
        _check_format(metadata, name)
        arrays = safetensors.numpy.load(data)
        _require(checksum(arrays) == metadata["sha256"], msg("its content does not match its checksum"))
        return _rebuilt(arrays, name)
    except InputError:
        raise
    except (*saved_run.DAMAGE, safetensors.SafetensorError, RuntimeError, OverflowError) as error:
        cause = error.args[0] if type(error) is ValueError and error.args else msg("it cannot be parsed")
        raise InputError(
            "The saved classifier {name} is damaged or cut off: {cause}.", name=name, cause=cause
        ) from error


def _require(holds: object, otherwise: str = msg("its parts do not fit together")) -> None:
    if not holds:
        raise ValueError(otherwise)


def _check_format(metadata: dict[str, str], name: str) -> None:
    if metadata.get("format") == saved_run.FORMAT:
        raise InputError(
            "{name} holds word vectors, not a classifier. Save a classifier with {control}.",
            name=name,
            control=option("save", msg("Save the classifier")),
        )
    if metadata.get("format") != CLASSIFIER_FORMAT:
        raise InputError(
            "{name} is a safetensors file from another program, not a saved classifier.", name=name
        )
    _require((version := metadata["format_version"]).isdecimal() and int(version) > 0)
    if int(version) > VERSION:
        raise InputError(
            "{name} is a classifier of format {version}, newer than format {known}. Upgrade embedcore.",
            name=name,
            version=excerpt(version),
            known=VERSION,
        )


def _rebuilt(arrays: Arrays, name: str) -> Stored:
    about = parse_json(arrays.pop("about").tobytes(), name)
    labels, words, temperature = (
        list(map(_label, about["classes"])),
        about["words"],
        float(about["temperature"]),
    )
    _require(len(labels) > 1 and all(map(_is_storable, labels)) and 0 < temperature < math.inf)
    _require(isinstance(words, list) and set(map(type, words)) == {str} and len(set(words)) == len(words))
    _require(all(np.isfinite(array).all() for array in arrays.values()), msg("a weight is NaN or infinite"))
    truth = predicted = np.zeros(0, np.int64)
    baseline, preparation = None, Preparation.from_json(about["preparation"])
    if about["baseline"]:
        truth, predicted, theirs = tested = np.stack([arrays.pop(key) for key in TESTED]).astype(np.int64)
        _require(tested.ndim == 2 and 0 <= tested.min() <= tested.max() < len(labels))
        _require(about["baseline"] in BASELINES)
        baseline = Baseline(about["baseline"], theirs)
    _require(about["model"] in ("ngrams", "bag"))
    model: Any
    if about["model"] == "ngrams":
        model = _ngram_model(arrays, words, len(labels), preparation)
    else:
        from embedcore.tasks.classifier.bag import BagModel  # torch

        _require(len(arrays["b"]) == len(labels) and len(arrays["V.weight"]) == len(words))
        _require(all(array.dtype == np.float32 for array in arrays.values()))
        origin = Origin("classifier", name, dict(about["settings"]), preparation=preparation)
        model = BagModel.from_arrays(arrays, words, about["settings"].get("combine") == "mean", origin)
    facts, validated = Facts(**about["facts"]), about["validation_accuracy"]
    numbers = [validated, *asdict(facts).values()]
    _require(all(value is None or type(value) in (int, float) for value in numbers))
    results = Results(model, facts, temperature, validated, truth, predicted, baseline)
    return Stored(results, labels, dict(about["settings"]), bool(about["abstains"]))


def _ngram_model(arrays: Arrays, words: list[str], classes: int, preparation: Preparation) -> NgramModel:
    first, second = pairs = arrays["bigrams"].astype(np.int64).T
    terms = Terms(words, first * len(words) + second)
    _require(
        first.ndim == 1 and ((pairs >= 0) & (pairs < len(words))).all() and (np.diff(terms.bigrams) > 0).all()
    )
    weighting, bias, columns = arrays["term_weights"], arrays["bias"], classes if classes > 2 else 1
    weights = sparse.csr_array(
        tuple(arrays[f"weights.{part}"] for part in SPARSE_PARTS), (len(terms), columns)
    )
    weights.check_format(full_check=True)  # SciPy's C code trusts the indices
    _require(weighting.shape == (len(terms),) and bias.shape == (columns,))
    _require(weighting.dtype == bias.dtype == weights.dtype == np.float32)
    return NgramModel(preparation, terms, weighting, weights, bias)
