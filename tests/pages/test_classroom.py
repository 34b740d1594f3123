"""The Classroom page and the class's bar, as an instructor and a student use them."""

import json
import re
import tomllib

import pytest

import embedcore as ec
from embedcore.classroom.classes import FILE_NAME, classes
from embedcore.classroom.screen import screen_of
from embedcore.errors import InputError
from embedui.walkthrough import lesson
from embedui.walkthrough.steps import LECTURES, Step, load_steps, read_steps
from tests.classroom.rooms import ADA, TEACHER, Class
from tests.pages.conftest import Visitor

OWLS = Step(
    "Owls",
    2,
    "explore",
    question="Nearest to *owl*?",
    answer={"kind": "neighbours", "word": "owl", "vectors": "animals:skipgram", "k": 1},
    state={"view": "neighbours", "vectors": "animals:skipgram"},
)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_DATA", str(tmp_path))


@pytest.fixture
def room():
    return Class.open(classes())


def browser(key, visitor=None):
    visitor = visitor or Visitor()
    visitor.app.session_state["workspace-key"] = key
    return visitor


@pytest.fixture
def teacher(room):
    return browser(TEACHER)


@pytest.fixture
def ada(room):
    return browser(ADA)


def fill(visitor, **values):
    """Widgets by the start of their keys."""
    for name, value in values.items():
        start = name.replace("_", "-")
        widgets = (each for each in visitor.app if hasattr(each, "set_value") and each.type != "button")
        next(each for each in widgets if (each.key or "").replace("_", "-").startswith(start)).set_value(
            value
        )
        visitor.settle()
    return visitor


def buttons(visitor):
    return {button.key for button in visitor.app.button}


def sent(visitor):
    """All that the run has sent to the browser."""
    return "".join(str(getattr(element, "proto", "")) for element in visitor.app)


def test_a_class_is_opened_and_moved_to_another_browser(visitor, stranger):
    visitor.open("classroom").app.text_input("class-title").set_value("<i>NLP</i>")
    visitor.click("Open the class")
    instructor, (_, phrase) = (
        classes().member(visitor.app.session_state["workspace-key"]),
        visitor.app.session_state["class-new-phrase"],
    )
    assert f"/join?code={instructor.code}&amp;invitation=" in sent(visitor) and phrase not in sent(visitor)
    assert "--hosted" in visitor.text
    stranger.open("classroom").app.text_input("class-phrase").set_value(phrase)
    stranger.click("Run the class here")
    assert instructor.code in sent(stranger)
    stranger.open("classroom", view="settings").click("class-aside")
    assert f"Run <i>NLP</i> ({instructor.code}) again" in [
        button.label.replace("\\", "").replace("\u2060", "") for button in stranger.app.button
    ]


@pytest.mark.parametrize("view", ["join", "ask", "results", "share", "lesson", "settings"])
def test_an_instructors_view_is_translated_and_shows_no_students_name(room, foreigner, view):
    lesson.save(room.teacher, load_steps()[:2])
    assert not browser(TEACHER, foreigner).open("classroom", view=view).untranslated
    assert not re.search(r"\bAda\b", sent(foreigner)) and foreigner.errors == ""


def test_a_student_gets_none_of_the_instructors_views(room, foreigner):
    browser(ADA, foreigner).open("classroom", view="settings")
    assert not foreigner.untranslated and not {"class-delete", "ask-own"} & buttons(foreigner)
    assert not foreigner.app.get("download_button") and room.teacher.room.state.invitation not in sent(
        foreigner
    )


def test_a_student_has_a_steps_answer_only_once_it_is_revealed(room, teacher, ada, stranger):
    lesson.save(room.teacher, [OWLS])
    step = {"lecture": 0, "stop": 1}
    teacher.open("files", **step).click("class-ask")
    assert room.teacher.room.state.place["link"].startswith("explore?view=neighbours")
    assert room.teacher.room.poll.question.key.right == ["hawk"]
    assert "hawk" not in sent(ada.open("files", **step, revealed=1)) + sent(teacher)
    assert "Nearest to *owl*?" in ada.text and "step-answer" not in buttons(ada)
    assert "Join the class" in stranger.open("files", **step, revealed=1).errors
    teacher.click("step-answer")
    assert room.teacher.room.poll.is_revealed and "**hawk**" in ada.settle().text
    teacher.click("class-again")
    assert "hawk" not in sent(ada.settle())


def test_setting_the_class_aside_does_not_free_an_open_questions_answer(room, teacher, ada):
    teacher.open("files", stop=1).click("class-ask")
    room.students[0].choose(False)
    assert not ada.open("files", stop=1, revealed=1).app.success
    assert ada.open("files", stop=2, revealed=2).app.success


def test_only_a_change_of_step_moves_the_class(room, teacher):
    teacher.open("files", stop=3)
    browser(TEACHER).open("classroom").open("files")
    assert room.teacher.room.state.place["key"] == "1 3"
    teacher.click("step-leave")
    assert room.teacher.room.state.place == {}


def test_an_instructors_own_questions(room, teacher):
    assert (
        "Write the question"
        in fill(teacher.open("classroom", view="ask"), ask_options="a\nb").click("ask-own").errors
    )
    assert "from 1 to 2" in fill(teacher, ask_text="2 * 3 * 4?", ask_right="3").click("ask-own").errors
    fill(teacher, ask_right="2").click("ask-own")
    room.answer(1, 1, 1, 0, 1)
    teacher.click("class-tally").click("class-reveal")
    assert screen_of(room.teacher)["question"]["rounds"] == ["3 answers, 2 right"]
    fill(teacher, ask_form="word", ask_text="Another?").click("ask-own")
    room.answer(2, 1, "rude")
    assert "class-reveal" not in buttons(teacher) and "rude" not in sent(teacher.click("class-tally"))
    assert "Answers: 3. Right: 67%." in teacher.open("classroom", view="results").text


def test_ratings_become_a_benchmark(room, teacher):
    pairs = "cat dog\nowl hawk\ncow, sheep\ncat owl\ndog cow\nhawk sheep"
    fill(
        teacher.open("classroom", view="ask"),
        ask_form="ratings",
        ask_pairs=pairs,
        ask_models=["animals:skipgram"],
    )
    assert "Nobody has rated" in teacher.click("ask-own").click("class-reveal").errors
    room.answer(1, 1, [9, 8, 7, 2, 4, 1], [8, 9, 7, 3, 4, 0], [9, 7, 8, 1, 3, 2])
    teacher.click("class-reveal")
    own, model = screen_of(room.students[0])["question"]["charts"][1]["bars"]
    assert own["label"] == "The class's own agreement" and model["label"].startswith("Skip-gram")
    teacher.open("classroom", view="results").app.button("benchmark-1").click().run()
    assert teacher.open("evaluate", **teacher.query).errors == ""
    assert model["figures"][0][:3] in teacher.text + json.dumps(teacher.components)


def test_guesses_reach_the_map_only_when_shown(room, teacher):
    fill(
        teacher.open("classroom", view="ask"),
        ask_form="neighbours",
        ask_vectors="animals:skipgram",
        ask_word="Owl",
    )
    teacher.click("ask-own")
    room.answer(1, 1, ["hawk", "cow"], ["qqq"])

    def roles():
        (scene,) = teacher.scenes
        legend = dict(scene["legend"])
        return {
            word: legend[scene["palette"][shade]]
            for word, shade in zip(scene["words"], scene["shades"], strict=True)
        }

    teacher.click("class-tally")
    assert set(roles().values()) == {"the word", "other words"} and "qqq" not in sent(teacher)
    room.teacher.show_texts(1, ["hawk", "qqq"])
    assert "qqq" in teacher.settle().text and roles()["hawk"] == "a guess"
    teacher.click("class-reveal")
    assert roles()["hawk"] == "a guess that is a nearest neighbour"


@pytest.mark.parametrize("profile", ["local", "hosted"])
def test_students_have_an_attached_run_and_its_corpus_at_no_cost(
    room, teacher, ada, stranger, monkeypatch, profile
):
    monkeypatch.setenv("EMBEDCORE_PROFILE", profile)
    corpus = ec.Corpus.from_texts(
        ["otters eat fish in rivers", "herons eat fish in lakes"] * 5, name="Rivers"
    )
    identity = teacher.open("classroom").session.add_corpus(corpus)
    teacher.open("train", corpus=identity, method="ppmi").click("Train")
    (run,) = teacher.manager.run_ids
    teacher.session.workspace.update(run, note="a private note")
    teacher.open("classroom", view="share").click(f"attach-{run}")
    teacher.manager.workspace.erase()
    explore = {"view": "neighbours", "vectors": run, "word": "otters"}
    assert "herons" in ada.open("explore", **explore).figure("neighbours")
    workspace = ada.session.workspace
    assert workspace.size == 0 and "note" not in workspace.get(run).about
    assert "from your class" in ada.open("files", view="shelf").text and f"remove-{run}" not in buttons(ada)
    workspace.remove(identity)
    workspace.update(identity, "Renamed")
    assert workspace.get(identity).name == "Rivers"
    assert workspace.load(workspace.get(run)) is teacher.settle().session.stored_run(run, "")
    assert "private upload" in stranger.open("explore", **explore).errors
    teacher.click(f"detach-{identity}")
    assert "private upload" in ada.open("explore", **explore).errors and not room.teacher.attachments()


def test_a_lesson_is_made_in_the_app_and_is_a_lectures_file(room, teacher, tmp_path, monkeypatch):
    teacher.open("explore", view="neighbours", vectors="animals:skipgram", word="owl").click(
        "Add this page as a step"
    )
    teacher.open("skipgram", stage=4).click("Add this page as a step")
    teacher.open("classroom", view="lesson").click("lesson-up-2").click("lesson-edit-2")
    fill(teacher, step_title='Birds, "鸟"', step_kind="neighbours", step_neighbours_k="1")
    assert "needs a question" in teacher.click("step-save").errors
    fill(teacher, step_question="Nearest?").click("step-save").click("lesson-remove-1").click("lesson-undo")
    (tmp_path / "mine.toml").write_text(text := lesson.written(lesson.steps_of(room.teacher)), "utf-8")
    first, second = tomllib.loads(text)["step"]
    assert first == {"title": "Skip-gram", "minutes": 3, "page": "skipgram", "state": {"stage": 4}}
    assert second["title"] == 'Birds, "鸟"' and second["answer"] == OWLS.answer
    monkeypatch.setenv("EMBEDCORE_WALKTHROUGH", str(tmp_path / "mine.toml"))
    assert "**hawk**" in Visitor().open("files", stop=2, revealed=2).text
    assert "step-answer" not in buttons(Visitor().open("files", stop=1))


@pytest.mark.parametrize("lecture", LECTURES)
def test_a_built_in_lecture_is_copied_whole_and_keeps_its_chinese(room, ada, lecture):
    lesson.save(room.teacher, load_steps(lecture))
    assert lesson.steps_of(room.teacher) == load_steps(lecture)
    original = tomllib.loads(LECTURES[lecture].built_in.read_text("utf-8"))
    assert tomllib.loads(room.teacher.content("lesson").decode()) == original
    assert load_steps(lecture)[0].question not in ada.open("files", lecture=0, stop=1, lang="zh").text


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ('kind = "objective", epochs = 100000000', "epochs"),
        ('kind = "senses", word = 3', "word"),
        ('kind = "cosine", words = [1, 2]', "words"),
        ('kind = "number", right = nan', "right"),
        ('kind = "oracle"', "oracle"),
    ],
)
def test_an_uploaded_lesson_cannot_ask_for_unbounded_or_impossible_work(room, answer, cause):
    steps = read_steps(
        f'[[step]]\ntitle = "A"\nminutes = 1\npage = "home"\nanswer = {{ {answer} }}', "a.toml"
    )
    with pytest.raises(InputError, match=cause):
        lesson.save(room.teacher, steps)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_lesson_is_uploaded_as_editors_save_it(room, teacher, encoding):
    data = lesson.written([OWLS]).replace("\n", "\r\n").encode(encoding)
    teacher.open("classroom", view="lesson").app.file_uploader[0].set_value(("a.toml", data, "text/plain"))
    assert teacher.settle().errors == "" and lesson.steps_of(room.teacher) == [OWLS]


def test_a_damaged_database_stops_only_the_classroom(visitor, tmp_path):
    (tmp_path / FILE_NAME).write_bytes(b"no database" * 100)
    assert visitor.open("files").errors == "" and "not a database" in visitor.open("classroom").errors
