import pytest


def test_paris_is_an_instance_and_a_car_a_kind(visitor):
    assert "**Is an instance of**" in visitor.open("wordnet", word="paris").text
    assert "**Is a kind of**" in visitor.set(word="car").text


def test_upkeep_counts_each_link_once(visitor):
    text = visitor.open("wordnet", view="failings", failing="upkeep").text
    assert "117,659 senses" in text and "193,599 links" in text
    assert f"**{(117_659 + 193_599) * 5 / 60 / 1800:.0f} working years**" in text


def test_a_form_is_listed_under_its_base(visitor):
    rows = visitor.open("wordnet", view="failings", failing="new", new="geese, selfie").rows("new-words")
    assert [row[:2] for row in rows] == [["geese, as a form of goose", "3"], ["selfie", "0"]]


@pytest.mark.parametrize(("ratings", "warned"), [("simlex999", True), ("wordsim353", False)])
def test_the_warning_about_simlex_goes_with_simlex(visitor, ratings, warned):
    assert ("is a dictionary" in visitor.open("wordnet", view="people", ratings=ratings).text) == warned
