"""Checked against the index files, read here without NLTK."""

import re
from collections import Counter, defaultdict

import pytest

from embedcore.datasets import wordnet, wordnet_senses
from embedui.views.wordnet.captions import about_divisions, about_new_words, about_nuance, is_a_synonym
from embedui.widgets.shared_captions import about_senses
from tests.pages.conftest import unescaped

AWKWARD = ["dogs", "paris", "Paris", "geese", "broke", "violin", "usa", "ice cream", "axes", "better", "good"]


@pytest.fixture(scope="module")
def index():
    """Each spelling's synsets."""
    synsets = defaultdict(set)
    for part in ("noun", "verb", "adj", "adv"):
        for line in (wordnet.folder() / f"index.{part}").read_text("utf-8").splitlines():
            if not line.startswith(" "):
                lemma, _, count, *rest = line.split()
                synsets[lemma.replace("_", " ")] |= {(part, offset) for offset in rest[-int(count) :]}
    return dict(synsets)


@pytest.fixture(scope="module")
def words(glosses):
    return [word for word in AWKWARD + glosses.vocabulary.words[50:20_000:80] if wordnet_senses.senses(word)]


def quotations(text):
    return [word.lower() for word in re.findall("“(.*?)”", unescaped(text))]


def test_a_synonym_is_another_word_that_shares_a_synset(index, words):
    spellings = Counter(synset for synsets in index.values() for synset in synsets)
    with_synonyms = 0
    for word in words:
        text, senses = about_nuance(word, wordnet_senses.senses)
        assert ("is lost" in text) == bool(senses)
        if senses:
            other, subject = quotations(text)[:2]
            assert other != subject and index[other] & index[subject]
            assert (subject == word.lower()) == (word.lower() in index) == ("as a form of" not in text)
            with_synonyms += 1
        else:
            assert all(spellings[synset] == 1 for synset in index[quotations(text)[-1]])
    assert 100 < with_synonyms < len(words)


def test_a_word_is_credited_with_its_own_senses_alone(index, words):
    for word in words:
        senses, own = wordnet_senses.senses(word), len(index.get(word.lower(), ()))
        divisions, counted = about_divisions(word, wordnet_senses.senses)
        said = re.findall(r"has \*\*(\d+) (senses?)\*\*", about_senses(word, senses))
        assert said == ([(str(own), "sense" if own == 1 else "senses")] if own else [])
        assert ("as a form of" in about_senses(word, senses)) == (len(senses) > own)
        assert ("as a form of" in divisions) == (not own)
        assert len(counted) == len(index[quotations(divisions)[-1]])
        assert ("a single sense" if len(counted) == 1 else f"into {len(counted)} senses") in divisions


def test_the_examples_that_were_wrong():
    assert "gave “broke” a single sense" in about_divisions("broke", wordnet_senses.senses)[0]
    assert "reads “geese” as a form of “goose”" in about_nuance("geese", wordnet_senses.senses)[0]
    assert about_senses("selfie", []) == "“selfie” has **0 senses**."


@pytest.mark.parametrize(
    ("word", "other", "verdict"),
    [
        ("america", "usa", "yes"),
        ("america", "USA", "yes"),
        ("USA", "United States", "yes"),
        ("cars", "automobiles", "yes"),
        ("happy", "sad", "no"),
        ("dog", "dogs", "the same word"),
        ("dog", "DOG", "the same word"),
        ("happy", "高兴", "not in WordNet"),
    ],
)
def test_synonyms_in_any_case_or_inflection(word, other, verdict):
    assert is_a_synonym(word, wordnet_senses.senses(word), other, wordnet_senses.senses(other)) == verdict


@pytest.mark.parametrize(("absent", "said"), [(0, "has all"), (1, "1 of these 3"), (3, "has none")])
def test_the_rest_is_spoken_of_only_where_there_is_one(absent, said):
    text = about_new_words(absent, 3)
    assert said in text and ("For the rest" in text) == (absent == 1)


def test_a_link_is_counted_once_though_written_at_both_ends():
    pointers = sum(len(re.findall(r" \d{8} [nvasr] [\da-f]{4}", line)) for line in wordnet.lines())
    assert pointers == 377_592 and wordnet_senses.size()["links"] == 193_599


@pytest.mark.parametrize(("form", "base"), [("was", "be"), ("is", "be"), ("has", "have"), ("saw", "saw")])
def test_the_commonest_base_form_comes_first(form, base):
    assert wordnet_senses.senses(form)[0].headword == base


def test_no_hint_leads_to_an_obscenity():
    hinted = {name for sense in wordnet_senses.senses("mice") for name in sense.synonyms}
    assert "mouse" in hinted and not any(map(wordnet_senses._is_offensive, hinted))
    for typed, avoided in [("fcuk", "fuck"), ("shitt", "shit"), ("twatt", "twat"), ("niggr", "nigger")]:
        assert avoided not in wordnet_senses.close_spellings(typed)
    assert "coffee" in wordnet_senses.close_spellings("coffe")
