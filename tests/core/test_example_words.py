import numpy as np
import pytest

import embedcore as ec
from embedcore.counts.example_words import (
    content_words,
    examples_of_corpus,
    examples_of_vectors,
    passage_with,
)


def test_the_first_two_examples_have_similar_contexts():
    lines = [f"the {fish} swims in the cold river" for fish in ("trout", "salmon")]
    corpus = ec.Corpus.from_texts([*lines, "a heron waits on a stone", "it is the end of 1990"] * 3)
    examples = examples_of_corpus(corpus, len(corpus.vocabulary))
    assert set(examples[:2]) == {"trout", "salmon"} and not {"the", "is", "1990"} & set(examples)


@pytest.mark.parametrize(
    ("words", "content"),
    [
        ("der die und das ist haus nicht garten", "haus garten"),
        ("the los and angeles of die", "los angeles die"),
        ("/c/en/the /c/en/cat the_DET dog_NOUN </s> 12", "/c/en/cat dog_NOUN"),
        ("的 酒店 了 ， 房间", "酒店 房间"),
        ("the of", "the of"),
    ],
)
def test_function_words_are_passed_over(words, content):
    assert content_words(words.split()) == content.split()


def test_examples_of_vectors_are_alike_and_never_zero():
    matrix = np.array([[1, 1], [0, 0], [1, 0], [0, 1], [0.1, 1]])
    vectors = ec.Vectors(["the", "void", "stone", "trout", "salmon"], matrix)
    assert examples_of_vectors(vectors) == ["trout", "salmon", "stone"]


@pytest.mark.parametrize("text", ["otter", "the", "1 2 3", "otter. heron."])
def test_the_least_of_texts_has_two_examples(text):
    corpus = ec.Corpus.from_texts([text])
    examples = examples_of_corpus(corpus, len(corpus.vocabulary))
    assert len(examples) >= 2 and set(examples) <= set(corpus.vocabulary.words)


def test_a_passage_is_short_and_avoids_a_word():
    lines = [["trout", "and", "salmon"], [*"abcdefghij", "trout", *"klmnopqrst"]]
    assert passage_with(ec.Corpus.from_sentences(lines), "trout", "salmon") == [*"fghij", "trout", *"klmn"]
