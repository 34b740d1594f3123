"""Golden results: `python -m tools.goldens` records them, and tests/release/test_goldens.py holds them.

Cached runs and corpora are named by TRAINER_VERSION and TOKENISER_VERSION, so a result that changes under
an unchanged version would leave users with stale ones. Record after raising a version or adding a case.
"""

import contextlib
import hashlib
import io
import json
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import embedcore as ec
from embedcore.cli import main as command
from embedcore.datasets.catalogue import TOKENISER_VERSION
from embedcore.methods.base import TRAINER_VERSION
from embedcore.methods.registry import make_plan

FOLDER = Path(__file__).parents[1] / "tests" / "release" / "goldens"
REVIEWS = FOLDER / "reviews.tsv"  # model-written and model-labelled; already cut into words
SAMPLE = FOLDER / "sample.txt"
# A share of a field's largest number. Runs are short, since training magnifies a processor's rounding.
TOLERANCE = 2e-4

Result = dict[str, Any]


def _probes(length: int) -> np.ndarray:
    return np.cos(np.outer(np.arange(1, length + 1) ** 1.5, [1, 2, 3, 5]))


def _summary(vectors: ec.Vectors, any_rotation: bool = False) -> Result:
    """The matrix as 16 weighted sums, to each of which every cell adds."""
    rows, columns = vectors.matrix.shape
    mixed = (vectors.matrix.T @ _probes(rows)).T
    return {
        "shape": [rows, columns],
        "words": hashlib.sha256(json.dumps(vectors.words).encode()).hexdigest()[:16],
        "sums": (mixed @ (mixed.T if any_rotation else _probes(columns))).ravel().tolist(),
    }


def _trained(method: str, **settings: Any) -> Result:
    rows = REVIEWS.read_text("utf-8").splitlines()[1:]
    corpus = ec.Corpus.from_sentences(row.split("\t")[0].split() for row in rows)
    short: dict[str, Any] = {"dim": 12, "epochs": 3, "device": "cpu"}
    vectors = ec.train(corpus, method, **short | settings)
    # An SVD's signs, and its axes where singular values are close, differ between libraries.
    return _summary(vectors, any_rotation=method == "svd") | {"losses": list(vectors.origin.losses)}


def _printed(*arguments: object) -> Result:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        status = command([*map(str, arguments), "--epochs", "3", "--device", "cpu", "--json"])
    if status:
        raise RuntimeError(f"embedcore {arguments[0]} ended with status {status}.")
    return {name: value for name, value in json.loads(output.getvalue()).items() if name != "seconds"}


def _continued() -> Result:
    words = [word.title() for word in ec.load_corpus("royalty").vocabulary.words]
    init = ec.Vectors(words, _probes(len(words)))
    return _summary(ec.train(ec.load_corpus("animals"), init=init, epochs=5, seed=0))


def _classified(*flags: str, start: bool = False) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        init, out = Path(folder, "init.safetensors"), Path(folder, "out.safetensors")
        if start:
            words = sorted(set(REVIEWS.read_text("utf-8").split()))[::2]
            ec.Vectors(words, _probes(len(words))).save(init)
        first = ("--init", init) if start else ("--dim", 12)
        return _printed("classify", REVIEWS, *first, "--out", out, *flags) | _summary(ec.load_vectors(out))


def _aligned(*flags: str) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        files = {side: Path(folder, f"{side}.safetensors") for side in ("source", "target")}
        result = _printed(
            *("align", REVIEWS, "--source-column", "text", "--target-column", "german", "--dim", 12),
            *("--out-source", files["source"], "--out-target", files["target"], *flags),
        )
        for side, file in files.items():
            result |= {f"{side} {name}": value for name, value in _summary(ec.load_vectors(file)).items()}
        return result


def _tokens(source: str | Path, lowercase: bool = True) -> Result:
    sentences = list(ec.load_corpus(source, lowercase=lowercase).sentences())
    lines = {f"sentence {number}": "|".join(words) for number, words in enumerate(sentences, 1)}
    return {"sentences": len(sentences)} | lines


@dataclass(frozen=True)
class Goldens:
    path: Path
    constant: str
    version: int
    cases: Mapping[str, Callable[[], Result]]

    def stored(self) -> dict[str, Any]:
        if not self.path.exists():
            return {"version": None, "results": {}}
        return json.loads(self.path.read_text("utf-8"))

    def complaint(self, name: str) -> str | None:
        """What is wrong with one case, and what to do about it."""
        stored = self.stored()
        if stored["version"] != self.version:
            return (
                f"{self.constant} is {self.version}, but {self.path.name} is of version {stored['version']}. "
                "Record again: python -m tools.goldens"
            )
        if name not in stored["results"]:
            return f"{name} has no golden result. Record it: python -m tools.goldens"
        if fields := changed(stored["results"][name], self.cases[name]()):
            return (
                f"{name} changed in {', '.join(fields)}, while {self.constant} is still {self.version}. "
                f"If that is meant, raise {self.constant} and run python -m tools.goldens. If not, undo it."
            )
        return None

    def record(self) -> list[str]:
        """Write the results, or write nothing and return the complaints about those that changed."""
        stored = self.stored()
        kept = stored["results"] if stored["version"] == self.version else {}
        if complaints := [text for name in self.cases if name in kept and (text := self.complaint(name))]:
            return complaints
        results = {name: kept.get(name) or case() for name, case in self.cases.items()}
        self.path.write_text(_as_json(self.version, results), "utf-8", newline="\n")
        return []


def distance(golden: Any, now: Any) -> float:
    """How far numbers moved, as a share of the largest. Text and whole numbers must be equal."""
    if golden == now:
        return 0.0
    if isinstance(golden, dict) and isinstance(now, dict):
        return np.inf if changed(golden, now) else 0.0
    if isinstance(golden, list) and golden and isinstance(golden[0], dict) and isinstance(now, list):
        return distance(dict(enumerate(golden)), dict(enumerate(now)))
    if np.asarray(golden).dtype.kind != "f" or now is None or np.shape(golden) != np.shape(now):
        return np.inf
    return float(np.abs(np.subtract(golden, now)).max() / (np.abs(golden).max() or 1))


def changed(golden: Result, now: Result) -> list[str]:
    """The recorded fields that differ. A field added since is no change."""
    return [name for name, value in golden.items() if not distance(value, now.get(name)) <= TOLERANCE]


def _as_json(version: int, results: Mapping[str, Result]) -> str:
    """One field a line, at eight digits, so that a diff can be read."""
    dumps = partial(json.dumps, ensure_ascii=False)
    rounded = json.loads(dumps(results), parse_float=lambda text: float(f"{float(text):.8g}"))
    cases = []
    for name, result in rounded.items():
        fields = ",\n".join(f"    {dumps(field)}: {dumps(value)}" for field, value in result.items())
        cases.append(f"  {dumps(name)}: {{\n{fields}\n  }}")
    return f'{{"version": {version}, "results": {{\n' + ",\n".join(cases) + "\n}}\n"


RUNS: list[tuple[str, dict[str, Any]]] = [
    *((method, {}) for method in ("onehot", "count", "tfidf", "ppmi", "svd", "skipgram", "cbow")),
    ("cw", {"lr": 0.002}),  # at its own rate, the kinks of its loss make another processor's run differ
    ("count", {"weighting": "linear", "basis": 20, "window": 3}),
    ("ppmi", {"weighting": "harmonic", "smoothing": 1.0, "shift": 2.0}),
    ("svd", {"min_count": 3, "exponent": 1.0}),  # few enough words to be factorised exactly
    *(
        (method, settings)
        for method in ("skipgram", "cbow")
        for settings in (
            {"loss": "softmax"},
            {"positional": True},
            {"positional": True, "loss": "softmax"},
            {"threads": 2},
            {"subsample": 0.01, "min_count": 2, "negatives": 3, "seed": 1},
        )
    ),
    ("skipgram", {"output": "u"}),
    ("skipgram", {"output": "sum", "dim": 40}),
    ("skipgram", {"output": "u", "positional": True, "threads": 2}),
    ("cbow", {"combine": "sum"}),
    ("cbow", {"combine": "sum", "loss": "softmax", "output": "sum"}),
    ("skipgram", {"loss": "hierarchical"}),
    ("cbow", {"loss": "hierarchical", "threads": 2}),
    ("glove", {}),
    ("glove", {"x_max": 3.0, "output": "v", "threads": 3, "min_count": 3}),
    ("fasttext", {}),
    ("fasttext", {"min_n": 2, "max_n": 4, "threads": 2}),
]

TRAINING = Goldens(
    FOLDER / "training.json",
    "TRAINER_VERSION",
    TRAINER_VERSION,
    {
        **{
            " ".join([method, *(f"{name}={value}" for name, value in settings.items())]): partial(
                _trained, method, **settings
            )
            for method, settings in RUNS
        },
        "cw defaults": lambda: make_plan(ec.load_corpus("animals"), "cw").used_settings,
        "continued training": _continued,
        "classify": _classified,
        "classify --hidden": partial(_classified, "--hidden", "6"),
        "classify --init": partial(_classified, start=True),
        "classify --init --freeze": partial(_classified, "--freeze", start=True),
        "align": _aligned,
        "align --composition bi": partial(_aligned, "--composition", "bi"),
        "align --loss plain": partial(_aligned, "--loss", "plain"),
    },
)
TOKENS = Goldens(
    FOLDER / "tokens.json",
    "TOKENISER_VERSION",
    TOKENISER_VERSION,
    {
        "sample": partial(_tokens, SAMPLE),
        "sample in its own case": partial(_tokens, SAMPLE, lowercase=False),
        "the chinese lesson": partial(_tokens, "chinese"),
    },
)


def main() -> int:
    complaints = [*TRAINING.record(), *TOKENS.record()]
    print("\n".join(complaints) or f"Recorded in {FOLDER}", file=sys.stderr)
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
