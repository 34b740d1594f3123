import re
import threading

import embedcore as ec
from embedcore.resources.cost import Cost
from embedui.session import runs
from embedui.views.home import live_map


def test_home_answers_with_the_librarys_neighbours(visitor):
    rows = visitor.open("home", vectors="animals:skipgram").set(word="owl").rows("neighbours")
    expected = ec.train(ec.load_corpus("animals")).neighbours("owl")
    assert [row[0] for row in rows] == [word for word, _ in expected]
    assert rows[0][1] == f"{expected[0][1]:.3f}"


def test_an_unknown_word_gets_the_reason_and_close_spellings(visitor):
    assert re.search("Close spellings: .*coffee.*never occurs", visitor.open("home", word="cofffee").errors)
    assert "below the minimum count of 5" in visitor.set(word="aardvark").errors


def news(visitor):
    return next(data["news"] for data in visitor.components if "news" in data)


def test_the_map_marks_the_tables_words_and_stays_the_same_for_another_word(visitor):
    (scene,) = visitor.open("home", word="coffee").scenes
    assert len(scene["packed"]) == len(scene["captions"]) == 11 and len(scene["regions"][0]) == 12
    for word in ("coffee", "violin"):
        assert visitor.set(word=word).scenes == [scene]
        told = news(visitor)
        words = scene["words"] + [guest for guest, _ in told["guests"]]
        assert len(set(words)) == len(words) and words[told["selected"]] == word
        assert [words[i] for i in told["neighbours"]] == [row[0] for row in visitor.rows("neighbours")]
    assert visitor.set(word="cofffee").scenes == [scene] and "selected" not in news(visitor)


def test_counted_vectors_have_a_still_map_and_one_hot_has_none(visitor):
    (scene,) = visitor.open("home", vectors="chinese:ppmi").scenes
    assert len(scene["packed"]) == 1 and scene["words"][news(visitor)["selected"]] == "猫"
    assert not visitor.open("home", vectors="animals:onehot").scenes
    assert "equally far" in visitor.notices and not visitor.errors


def test_a_run_in_progress_moves_the_map(visitor, monkeypatch):
    halfway, go_on, report = threading.Event(), threading.Event(), runs._ProgressReporter.__call__

    def pausing(watcher, progress):
        if progress.fraction > 0.5:
            report(watcher, progress)
            halfway.set()
            go_on.wait(60)

    monkeypatch.setattr(runs._ProgressReporter, "__call__", pausing)
    monkeypatch.setattr(runs.estimate, "cost_of", lambda plan: Cost(10, 0))  # a long run, in its own lane
    monkeypatch.setattr(live_map, "FRAME_WAIT_SECONDS", 10)
    visitor.page, visitor.app.query_params = "home", {"vectors": "royalty:skipgram:seed=41"}
    try:
        visitor.app.run()
        assert halfway.wait(60)
        visitor.app.run()
        (before,), frame = visitor.scenes, news(visitor)["frame"]
        assert visitor.rows("neighbours-so-far") and "isFinal" not in before
    finally:
        go_on.set()
    (after,) = visitor.settle().scenes
    assert (after["words"], after["packed"][0]) == (before["words"], before["packed"][0])
    assert frame not in (None, after["packed"][0], after["packed"][-1])


def test_the_three_doors(visitor):
    visitor.open("home", vectors="animals:svd")
    assert [heading.value for heading in visitor.app.header] == ["Learn", "Use my text", "Use Python"]
    assert {"start-home", "start-home-2"} <= {button.key for button in visitor.app.button}
    code = visitor.app.code[0].value.replace("glosses", "animals").replace("coffee", "owl")
    *steps, last = code.splitlines()
    exec("\n".join(steps), names := {})
    assert eval(last, names)[0][0] == "hawk"
