import re

import embedcore as ec


def test_home_answers_with_the_librarys_neighbours(visitor):
    rows = visitor.open("home", vectors="animals:skipgram").set(word="owl").rows("neighbours")
    expected = ec.train(ec.load_corpus("animals")).neighbours("owl")
    assert [row[0] for row in rows] == [word for word, _ in expected]
    assert rows[0][1] == f"{expected[0][1]:.3f}"


def test_an_unknown_word_gets_the_reason_and_close_spellings(visitor):
    assert re.search("Close spellings: .*coffee.*never occurs", visitor.open("home", word="cofffee").errors)
    assert "below the minimum of 5" in visitor.set(word="aardvark").errors
