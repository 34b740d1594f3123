import re

import numpy as np
import pytest
from pytest import approx

from embedcore.datasets.catalogue import CATALOGUE, LESSONS
from embedcore.experiments.ngram_attribution import attribute_to_ngrams, sharing_an_ngram, unseen_examples
from embedcore.methods.estimate import cost_of
from embedcore.resources.limits import limits
from embedcore.trace.lesson import Lesson, LessonSettings, Pair
from embedcore.vectors.queries import rank_analogy
from embedcore.vectors.subwords import ngrams_of
from embedcore.workspace.run_spec import RunSpec
from embedui.figures.tables import ngram_grid
from embedui.frame.escaping import quoted
from embedui.session.runs import plan_for
from embedui.views.explore.captions import about_expected, about_failure
from embedui.views.models import subword_captions as say
from embedui.views.models.subwords import DEFAULT_RUN, STAGE_NAMES, Step, subword_stages
from tests.subword_runs import run_with_ngrams


@pytest.mark.parametrize("corpus", LESSONS)
def test_a_words_ngram_shares_add_up(run, corpus):
    vectors = run(corpus, "fasttext")
    held, unseen = vectors.origin.subwords, unseen_examples(vectors, CATALOGUE[corpus].examples)
    assert unseen and not any(word in vectors for word in unseen)
    for word in vectors.words[::3] + unseen:
        found, v = attribute_to_ngrams(vectors, word), vectors[word]
        ngrams = ngrams_of(word, held.shortest, held.longest)
        assert sorted([part.ngram for part in found.parts if part.ngram] + found.unseen) == sorted(ngrams)
        assert sum(part.share for part in found.parts) == approx(1)
        for part in found.parts:
            z = held.table[held.index[part.ngram] if part.ngram else vectors.index[word]]
            assert part.share == approx(z @ v / (v @ v) / len(found.parts), abs=1e-5)
            having = [w for w in vectors if part.ngram in ngrams_of(w, held.shortest, held.longest)]
            assert part.holders == (len(having) if part.ngram else 1)

        text, shown = say.about_parts(found), re.findall(r"<br>(−?[\d.]+)%", ngram_grid(found))
        values = [float(share.replace("−", "-")) for share in shown]
        assert len(values) == len(found.parts)
        if len(values) > 1:
            assert ("have the same share" in text) == (len(set(values)) == 1)
            assert ("is that of" in text) == (values.count(max(values)) == 1)
            assert len(set(values)) == 1 or f"{max(values)}%" in text
            assert ("negative share" in text) == (min(values) < 0)
        assert ("in no word of the vocabulary" in text) == bool(found.unseen)


def test_a_hosted_server_has_room_for_the_lessons_run(glosses, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    spec = RunSpec.parse(DEFAULT_RUN)
    assert cost_of(plan_for(glosses, spec.method, spec.settings)).peak_bytes <= limits().run_bytes


def test_neighbours_are_told_apart_by_spelling():
    vectors = run_with_ngrams()
    assert sharing_an_ngram(vectors, "kings", ["queen", "kingdom", "walking"]) == ["kingdom", "walking"]
    texts = [say.about_built_neighbours("kings", False, sharing, 3) for sharing in (0, 2, 3)]
    assert "No word listed" in texts[0] and "2 of the 3" in texts[1] and "Every word" in texts[2]
    assert "is in the vocabulary" in say.about_built_neighbours("king", True, 1, 3)


def test_a_built_word_is_never_called_an_answer():
    ranking = rank_analogy(run_with_ngrams(), "man", "king", "woman")
    assert f"would rank **{ranking.rank('queenly')}**" in about_expected("queenly", ranking)
    assert "cannot succeed" in about_failure("queenly", ranking, 0.5, from_text=True)


@pytest.mark.parametrize("lengths", [(1, 2), (3, 3), (3, 6), (5, 6)])
@pytest.mark.parametrize("corpus", ["banking", "chinese"])
def test_an_update_moves_just_the_words_that_it_names(corpora, corpus, lengths):
    for centre in range(3):
        lesson = Lesson(corpora[corpus], LessonSettings(picks=((0, Pair(centre, centre + 1)),)))
        step, drawn = Step(lesson, *lengths), subword_stages(lesson, *lengths)
        moves = step.shares @ (step.update.Z - step.Z)
        others = [lesson.words[word] for word in np.flatnonzero(moves.any(axis=1)) if word != step.centre]
        assert len(drawn) == len(STAGE_NAMES) and all(stage.picture() for stage in drawn)
        named = [word for word in lesson.words if word != step.word and quoted(word) in drawn[-1].notice]
        assert set(named) <= set(others) and len(named) == min(len(others), say.MAX_NAMED)
        assert moves[step.centre] == approx(-step.lr * step.update.trace.grad_v / len(step.rows), abs=1e-6)
