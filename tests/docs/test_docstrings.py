"""`help()` is enough: every public parameter, setting and field has an entry in its docstring."""

import dataclasses
import inspect
import re

import pytest

import embedcore as ec
from embedcore.bias.association import Weat
from embedcore.bias.comparison import WeatComparison
from embedcore.bias.remainder import RemainingBias
from embedcore.bias.retraining import SourcesCheck
from embedcore.context.encoder import Encoder
from embedcore.documents.document_map import DocumentMap
from embedcore.evaluation.intrinsic import Score
from embedcore.maps.word_map import WordMap
from embedcore.methods.registry import METHODS, SPECS
from embedcore.semantic_change.closeness import Direction
from embedcore.semantic_change.evidence import Evidence, SideEvidence
from embedcore.semantic_change.power import Sensitivity
from embedcore.semantic_change.result import Contrast
from embedcore.semantic_change.senses import SenseMap
from embedcore.semantic_change.trends import Trend
from embedcore.tasks.alignment import Aligned
from embedcore.tasks.classifier.estimator import TextClassifier
from embedcore.tasks.settings import AlignSettings, ClassifierSettings
from embedcore.trace.skipgram import Step

PUBLIC = [getattr(ec, name) for name in ec.__all__ if name != "InputError"]
# The methods that the user docs show, besides all those of Corpus and Vectors.
PUBLIC_METHODS = {
    ec.ExerciseSet: "link sheets save",
    ec.TextVectorizer: "fit fit_transform transform",
    TextClassifier: "fit predict probabilities predict_proba score suspects save",
    Aligned: "translate",
    Contrast: "explain direction senses save",
    WordMap: "save",
    DocumentMap: "search nearest clusters distinctive_words distinctive_values subset with_column save",
    Encoder: "in_context word_vectors",
}
CALLABLES = [item for item in PUBLIC if item is not ec.Corpus]  # which only its class methods make
CALLABLES += [getattr(owner, name) for owner, names in PUBLIC_METHODS.items() for name in names.split()]
CALLABLES += [
    method
    for owner in (ec.Corpus, ec.Vectors)
    for name, method in inspect.getmembers(owner, callable)
    if not name.startswith("_")
]


def entries(item, heading):
    """The text of each entry under a heading of a Google-style docstring, by name."""
    section = re.search(rf"(?m)^{heading}:\n((?:    .+\n?)+)", inspect.getdoc(item) or "")
    return dict(re.findall(r"(?m)^    \**(\w+): (.+(?:\n        .+)*)", section[1] if section else ""))


@pytest.mark.parametrize("item", CALLABLES, ids=lambda item: item.__qualname__)
def test_every_parameter_and_result_is_documented(item):
    signature = inspect.signature(item)
    assert set(entries(item, "Args")) == set(signature.parameters) - {"self"}
    if not inspect.isclass(item) and signature.return_annotation is not None:
        assert "\nReturns:\n" in inspect.getdoc(item)


@pytest.mark.parametrize(
    ("function", "specs"),
    [(ec.train, SPECS), (ec.classify, ClassifierSettings.specs()), (ec.align, AlignSettings.specs())],
    ids=["train", "classify", "align"],
)
def test_every_setting_is_documented_with_its_choices(function, specs):
    documented = entries(function, "Keyword Args")
    assert set(documented) == set(specs)
    for name, spec in specs.items():
        assert [choice for choice in spec.choices if f'"{choice}"' not in documented[name]] == []


def test_train_names_every_method():
    assert set(re.findall(r'"(\w+)"', entries(ec.train, "Args")["method"])) == set(METHODS)


@pytest.mark.parametrize(
    "result",
    [
        ec.Corpus,
        TextClassifier,
        Aligned,
        Contrast,
        Direction,
        SenseMap,
        Sensitivity,
        Trend,
        Evidence,
        SideEvidence,
        WordMap,
        DocumentMap,
        Step,
        Score,
        Weat,
        WeatComparison,
        RemainingBias,
        SourcesCheck,
    ],
)
def test_every_field_of_a_result_is_documented(result):
    is_dataclass = dataclasses.is_dataclass(result)
    fields = [field.name for field in dataclasses.fields(result)] if is_dataclass else result.__annotations__
    assert set(entries(result, "Attributes")) == {name for name in fields if not name.startswith("_")}
