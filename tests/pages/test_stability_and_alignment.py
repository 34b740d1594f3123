import re

import numpy as np

import embedcore as ec
from embedcore.evaluation.intervals import wilson
from tests.core.test_procrustes import FOREIGN, PAIRS, SOURCE, TURNED, WORDS
from tests.core.test_stability import CORPUS


def test_how_sure_says_when_it_cannot(visitor):
    session = visitor.open("explore", view="sure", vectors="animals:count").session
    assert "too few documents" in visitor.notices
    assert (
        "without their text"
        in visitor.open("explore", view="sure", vectors=session.add_vectors(SOURCE, "v")).notices
    )
    words = np.random.default_rng(0).integers(300, size=(3, 400, 10))
    books = [" ".join(" ".join(f"w{n}" for n in row) + "." for row in book) for book in words]
    few = session.add_corpus(ec.Corpus.from_texts(books))
    assert "only 3 independent units" in visitor.open("explore", view="sure", vectors=f"{few}:ppmi").notices
    assert "blocks of 1,000 tokens" in visitor.set(blocks=True).text and visitor.rows("staying")


def test_long_retraining_waits_for_a_click_and_then_serves_every_word(foreigner, monkeypatch):
    monkeypatch.setattr("embedui.session.long_jobs.AUTOSTART_SECONDS", 0)
    run = foreigner.open("files").session.add_corpus(CORPUS) + ":ppmi"
    foreigner.open("explore", view="sure", vectors=run, word="tea", rounds=10**9)
    assert foreigner.rows("neighbours") and not foreigner.untranslated
    rows = {row[0]: row[1:] for row in foreigner.click("retrain").rows("staying")}
    assert rows["coffee"][1] == "10" and int(rows["cocoa"][1]) < 10
    assert not foreigner.untranslated and not foreigner.ill_written_numbers
    text = foreigner.set(word="cocoa").set(other="coffee").text.replace("\xa0", " ")
    assert f"In {10 - int(rows['cocoa'][1])} of the retrainings the word fell under" in text
    steady = sum(int(row[2]) >= 8 for row in foreigner.rows("staying"))
    assert f"**{steady} of {len(foreigner.rows('staying'))}**" in text
    assert "absent" in foreigner.set(word="absent").errors


def test_a_hosted_server_refuses_long_retraining_before_the_click(visitor, monkeypatch):
    run = visitor.open("files").session.add_corpus(CORPUS) + ":ppmi"
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    monkeypatch.setattr("embedcore.methods.estimate.estimate_seconds", lambda plan: 20)
    visitor.open("explore", view="sure", vectors=run)
    assert "Use fewer retrainings" in visitor.errors and "retrain" not in [b.key for b in visitor.app.button]


def percentages(cell):
    return [int(number) / 100 for number in re.findall(r"(\d+)%", cell)]


def test_it_opens_on_a_dictionary_that_translates_held_out_words(visitor):
    visitor.open("bilingual", view="dictionary", epochs=1)
    unturned, turned, _ = (percentages(row[1]) for row in visitor.rows("precision"))
    words = int(re.search(r"(\d+) words are scored", visitor.text)[1])
    assert turned[0] > 0.5 > 2 * unturned[2] and words > 300
    assert np.allclose(turned[1:], wilson(turned[0] * words, words), atol=0.011)
    assert "improves the translation of held-out words" in visitor.text


def test_a_visitors_dictionary_joins_their_own_vectors(foreigner):
    session = foreigner.open("files").session
    sides = {
        "source": session.add_vectors(SOURCE, "源"),
        "target": session.add_vectors(ec.Vectors(FOREIGN, TURNED), "的"),
    }
    assert foreigner.open("bilingual", view="dictionary", **sides).notices and not foreigner.errors
    foreigner.upload("词典.txt", "\n".join(map(" ".join, PAIRS[:40])))
    assert not foreigner.untranslated
    again = foreigner.other_tab().open("bilingual", **foreigner.query)
    assert [row[1][:4] for row in again.rows("precision")][1:] == ["100%"]
    assert again.set(asked="w150").rows("translations")[0] == ["词150", "1.000"]
    assert "40 pairs" in again.open("files", view="shelf").text


def test_contrast_turns_vectors_without_their_text_and_claims_no_test(foreigner):
    wider = np.pad(TURNED, ((0, 0), (0, 2)))
    wider[7] *= -1
    session = foreigner.open("files").session
    first, second = (session.add_vectors(ec.Vectors(WORDS, rows), "v") for rows in (SOURCE.matrix, wider))
    for turned, onto in [(first, second), (second, first)]:
        foreigner.open("contrast", view="vectors", turned=turned, onto=onto, save_turned=1)
        assert [row[1] for row in foreigner.rows("moved")[:2]] == ["−1.00", "1.00"]
        assert foreigner.rows("moved")[0][0] == "w7" and "w7" in foreigner.figure("after")
        assert "no\xa0significance\xa0test" in foreigner.text and not foreigner.untranslated
    assert [row[0] for row in foreigner.set(drawn="w3, w7, absent").rows("moved")] == ["w7", "w3"]
    assert "sparse" in foreigner.open("contrast", view="vectors", turned="animals:ppmi", onto=first).notices
    assert (
        "too\xa0few" in foreigner.open("contrast", view="vectors", turned="animals:svd", onto=first).notices
    )
