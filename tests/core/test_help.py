"""`help()` is enough for reading data and querying vectors."""

import inspect
import re

import pytest

import embedcore as ec

METHODS = [
    getattr(owner, name)
    for owner in (ec.Corpus, ec.Vectors)
    for name in dir(owner)
    if not name.startswith("_") and inspect.isroutine(getattr(owner, name)) and callable(getattr(owner, name))
]


@pytest.mark.parametrize(
    "function",
    [ec.load_corpus, ec.load_vectors, ec.load_labelled, ec.load_parallel, ec.Vectors, *METHODS],
    ids=lambda function: function.__qualname__,
)
def test_every_parameter_and_result_is_documented(function):
    signature, doc = inspect.signature(function), inspect.getdoc(function)
    arguments = doc.partition("Args:\n")[2].partition("\n\n")[0]
    assert re.findall(r"(?m)^    (\w+):", arguments) == [
        name for name in signature.parameters if name != "self"
    ]
    assert ("Returns:" in doc) == (signature.return_annotation is not None)
