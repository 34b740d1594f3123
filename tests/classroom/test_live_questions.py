"""Answers, tallies, and what each screen is told."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

import embedcore as ec
from embedcore.classroom import guesses, ratings, tally
from embedcore.classroom.classes import Classes
from embedcore.classroom.export import answers_csv
from embedcore.classroom.questions import Poll, Question, read_number
from embedcore.classroom.screen import screen_of
from embedcore.errors import InputError
from embedcore.evaluation.benchmark_files import load_word_pairs
from embedcore.io import Upload
from tests.classroom.rooms import ADA, CHOICE, NUMBER, STRANGER, TEACHER, TEXT, WORD, Class

PAIRS = [pair.split() for pair in ("cat dog", "owl hawk", "cow sheep", "cat owl", "dog cow", "hawk sheep")]


@pytest.fixture
def room(tmp_path):
    return Class.open(Classes(tmp_path / "classes.sqlite3"))


def told(member):
    return json.dumps(screen_of(member) | {"stamp": "", "personal_code": ""}, ensure_ascii=False)


def bars(member, chart=0, language="en"):
    found = screen_of(member, language)["question"]["charts"][chart]["bars"]
    return [(bar["label"], *bar["figures"], *["right"] * bar["is_right"]) for bar in found]


@pytest.mark.parametrize(
    ("typed", "unit", "number"),
    [
        *[("1,200", "", 1200), ("0,5", "", 0.5), ("0,125", "", 0.125), ("−3", "", -3), (" 1 200 ", "", 1200)],
        *[("０。５", "", 0.5), ("1e-3", "", 0.001), ("40%", "", 0.4), ("1/4", "", 0.25), (7, "", 7)],
        *[("40%", "%", 40), ("40", "%", 40), ("1/25", "%", 4)],
    ],
)
def test_a_number_is_read_as_people_type_it(typed, unit, number):
    assert read_number(typed, unit) == pytest.approx(number)


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        (CHOICE, [3, -1, True, "0", None, [0]]),
        (NUMBER, ["nan", "inf", "1e400", "1/0", "", "many", [1, 2], {}, None]),
        (WORD, ["", ["a", "b"], "x" * 41, 5, [[]]]),
        (TEXT, [" ", "x" * 281, ["a"], "\ud800"]),
        (ratings.ratings_question(PAIRS, []), [[5] * 5, [11] * 6, [-1] * 6, [None] * 6]),
    ],
)
def test_an_unusable_answer_is_refused_and_the_earlier_one_stays(room, question, answers):
    usual = {"choice": 0, "ratings": [5] * 6}.get(question.form, "1")
    before = room.teacher.answers(number := room.ask(question, usual))
    for wrong in answers:
        with pytest.raises(InputError):
            room.students[0].answer(number, 1, wrong)
    assert room.restarted().member(TEACHER).answers(number) == before


def test_an_answer_counts_once_and_outlasts_a_restart(room):
    number = room.ask(CHOICE, 0, 1)
    room.answer(number, 1, 2, 1)
    store = room.restarted()
    assert screen_of(store.member(TEACHER))["question"]["count"] == "2 of 3 have answered"
    assert screen_of(store.member(ADA))["question"]["own"] == ["Your answer: owl"]


def test_a_late_answer_is_refused_but_a_repeat_of_a_stored_one_is_confirmed(room):
    number, (ada, _, cy) = room.ask(CHOICE, 0, 1), room.students
    steps = room.teacher.show_tally, lambda n: room.teacher.ask_again(n, 1), lambda _: room.teacher.ask(TEXT)
    for step in steps:
        step(number)
        assert ada.answer(number, 1, 0) == 0
        for student in (ada, cy):
            with pytest.raises(InputError, match="closed before"):
                student.answer(number, 1, 2)
    assert room.teacher.answers(number) == {1: {1: 0, 2: 1}} and not room.teacher.poll(number).is_open


def test_every_confirmed_answer_of_a_crowd_is_in_the_tally_when_the_round_closes_among_them(room):
    crowd = [room.store.join(f"key {n}", room.teacher.code, f"Student {n}") for n in range(60)]
    number = room.ask(CHOICE)

    def answer(place):
        if place == 30:
            room.teacher.show_tally(number)
        try:
            return crowd[place].answer(number, 1, place % 3)
        except InputError:
            return None

    with ThreadPoolExecutor(8) as pool:
        confirmed = list(pool.map(answer, range(60)))
    expected = [(pet, str(confirmed.count(place))) for place, pet in enumerate(("cat", "dog", "owl"))]
    assert 0 < confirmed.count(None) < 60
    assert bars(room.teacher) == bars(room.restarted().member(TEACHER)) == expected


def test_two_rounds_are_shown_side_by_side_in_each_language(room):
    number = room.ask(CHOICE, 0, 0, 1)
    for _ in range(2):  # a double click
        room.teacher.ask_again(number, 1)
    assert screen_of(room.students[0])["question"]["charts"] == []
    room.answer(number, 2, 1, 1, 1)
    room.teacher.reveal(number)
    assert bars(room.teacher) == [("cat", "2", "0"), ("dog", "1", "3", "right"), ("owl", "0", "0")]
    assert bars(room.students[0], language="zh")[0] == ("猫", "2", "0")
    shown = screen_of(room.students[0])["question"]
    assert shown["rounds"] == ["Round 1: 3 answers, 1 right", "Round 2: 3 answers, 3 right"]
    assert shown["own"] == ["Your answer in round 1: cat (wrong)", "Your answer in round 2: dog (right)"]


@pytest.mark.parametrize(
    ("question", "other_key", "answers"),
    [(CHOICE, [0], [0, 1, 1]), (NUMBER, [5], [5, 6, 7319]), (WORD, ["boat"], ["boat", "tanker", "sea"])],
)
def test_no_screen_depends_on_the_right_answer_until_it_is_revealed(tmp_path, question, other_key, answers):
    other = Question(**vars(question) | {"key": type(question.key)(other_key, [0], {"en": "Otherwise."})})
    seen = []
    for name, asked in (("a", question), ("b", other)):
        room = Class.open(Classes(tmp_path / name))
        number, screens = room.ask(asked, *answers), []
        teacher = room.teacher
        for step in (str, teacher.show_tally, lambda n: teacher.ask_again(n, 1), teacher.reveal):  # noqa: B023
            step(number)
            everyone = "".join(map(told, [teacher, *room.students])) + repr(room.students[0].history())
            screens.append(everyone.replace(teacher.code, ""))
        seen.append(screens)
    assert [first == second for first, second in zip(*seen, strict=True)] == [True, True, True, False]


def test_nobody_is_told_anothers_answer_or_name_before_the_tally(room):
    room.ask(NUMBER, 1111, 2222)
    screens = list(map(told, [room.teacher, *room.students]))
    assert [[text for text in ("1111", "2222", '"Ada"', '"Bo"') if text in own] for own in screens] == [
        [],
        ["1111", '"Ada"'],
        ["2222", '"Bo"'],
        [],
    ]


@pytest.mark.parametrize("question", [TEXT, WORD])
def test_free_text_is_hidden_until_the_instructor_shows_it(room, question):
    number = room.ask(question, "rude", "kind", "kind")
    room.teacher.reveal(number)
    assert "kind" not in told(room.teacher) + told(room.students[0]) and "2 distinct" in told(room.teacher)
    room.teacher.show_texts(number, ["kind", "never given"])
    assert bars(room.teacher) == [("kind", "2")] and "rude" not in told(room.teacher) + told(room.students[1])


def test_words_are_one_answer_in_any_case_and_the_right_one_needs_no_review(room):
    room.teacher.reveal(room.ask(WORD, "“TANKER”", "ｔanker.", "rude"))
    assert bars(room.teacher) == [("tanker", "2", "right")]


@given(st.lists(st.floats(-1e14, 1e14) | st.floats(-1, 1) | st.integers(0, 30), min_size=1, max_size=60))
def test_a_histogram_counts_every_number_once_in_the_range_that_it_names(numbers):
    poll = Poll(1, NUMBER, is_open=False, tallied=1)
    (chart,) = tally.charts(poll, {1: {student: [float(n)] for student, n in enumerate(numbers)}})
    counts = [int(bar.figures[0]) for bar in chart.bars]
    assert sum(counts) == len(numbers) and len(counts) <= tally.MAX_BARS
    if len(set(numbers)) > tally.MAX_BARS:
        for bar, count in zip(chart.bars, counts, strict=True):
            ends = {name: float(end.replace(",", "")) for name, end in bar.label.values.items()}
            assert count == sum(ends.get("low", -np.inf) <= n < ends.get("high", np.inf) for n in numbers)


def test_the_export_has_every_answer_and_names_stay_text(room):
    evil = room.store.join(STRANGER, room.teacher.code, '=HYPERLINK("x"),<b>')
    evil.answer(room.ask(TEXT, "李雷"), 1, "+cmd")
    room.ask(NUMBER, 7320, "-4")
    rows = list(csv.DictReader(io.StringIO(answers_csv(room.teacher).decode("utf-8-sig"))))
    assert [(row["student"], row["question"], row["answer"], row["right"]) for row in rows] == [
        ('\'=HYPERLINK("x"),<b>', "1", "'+cmd", ""),
        ("Ada", "1", "李雷", ""),
        ("Ada", "2", "7320.0", "1"),
        ("Bo", "2", "-4.0", "0"),
        ("Cy", "", "", ""),
    ]


@pytest.fixture(scope="module")
def vectors(animals):
    return ec.train(animals, "ppmi")


def test_a_classs_ratings_score_it_and_each_model_on_the_same_pairs(vectors):
    pairs, given = [*PAIRS, ["cat", "qqq"]], np.random.default_rng(0).integers(11, size=(9, 7)).astype(float)
    given[0] = 5  # a student who rates all alike has no correlation
    found, known = ratings.class_benchmark(pairs, given, [vectors]), given[:, :6]
    each = [spearmanr(known[s], np.delete(known, s, 0).mean(0)).statistic for s in range(1, 9)]
    cosines = [vectors.similarity(*pair) for pair in PAIRS]
    assert found.agreement["score"] == pytest.approx(np.mean(each))
    assert found.models[0]["score"] == pytest.approx(spearmanr(cosines, known.mean(0)).statistic)
    assert "6 of 7 pairs" in found.key(["PPMI"]).explanation["en"]
    stored = load_word_pairs(Upload("ratings.csv", ratings.benchmark_csv(pairs, given)))
    assert [list(pair[:2]) for pair in stored] == pairs
    assert [pair[2] for pair in stored] == pytest.approx(given.mean(0), abs=1e-6)


def test_a_class_that_rates_at_random_does_not_agree_with_itself():
    rng = np.random.default_rng(0)
    scores = [ratings.agreement(rng.integers(11, size=(4, 30)).astype(float)) for _ in range(20)]
    assert abs(np.mean([score["score"] for score in scores])) < 0.07
    assert sum(score["interval"][0] > 0 for score in scores) <= 2


@pytest.mark.parametrize(("given", "reason"), [([range(6)], "2 students"), ([[5] * 6] * 3, "do not vary")])
def test_an_undefined_agreement_says_why(vectors, given, reason):
    key = ratings.class_benchmark(PAIRS, np.array(given, float), [vectors]).key(["PPMI"])
    assert reason in key.scores[0][2]["en"]


def test_guesses_are_marked_against_the_true_neighbours_and_mapped(room, vectors):
    nearest = [word for word, _ in vectors.neighbours("cat", 10)]
    far = next(word for word in vectors.words if word not in (*nearest, "cat"))
    number = room.ask(
        guesses.neighbours_question(vectors, "cat", "id"), [far, nearest[0].upper(), ""], ["qqq"]
    )
    assert f'"{nearest[0]}"' not in told(room.teacher) + told(room.students[1])
    room.teacher.reveal(number)
    assert screen_of(room.teacher)["question"]["rounds"] == ["2 answers, 1 right"]
    assert [bar[0] for bar in bars(room.teacher, 1)] == nearest
    mapped = guesses.mapped_words(vectors, "cat", [far, nearest[0], "qqq"], nearest)
    roles = [mapped.roles[vectors.index[word]] for word in ("cat", far, *nearest[:2])]
    assert roles == ["word", "guess", "both", "neighbour"] and mapped.unknown == ["qqq"]
