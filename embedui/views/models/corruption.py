"""The C&W scorer on a true and a corrupted sentence, trained with and without corruptions."""

from typing import TYPE_CHECKING

import streamlit as st

from embedcore.datasets.catalogue import CATALOGUE
from embedcore.errors import InputError
from embedcore.evaluation import intrinsic
from embedcore.messages import msg, sentences
from embedcore.methods.base import Plan
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.run_spec import RunSpec
from embedui.figures import charts
from embedui.figures.formulas import num, term
from embedui.figures.numbers import fixed
from embedui.figures.tables import facts, side_by_side
from embedui.figures.text import note, sentence, window_roles
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain, tex
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.model_studies import fit_scorer
from embedui.queries.scores import score_word_pairs
from embedui.session import runs
from embedui.session.vectors_ref import corpus_examples
from embedui.views.models.captions import about_scored_windows, about_scorer, about_uncontrasted
from embedui.views.models.sentence_pair import SentencePair, default_sentence, with_a_word_replaced, words_of
from embedui.widgets import markup
from embedui.widgets.pickers import pick_corpus
from embedui.widgets.scores import score_text

if TYPE_CHECKING:
    from embedcore.experiments.window_models import Scorer


SENTENCES = {  # not translated
    "animals": ("the cat sleeps in the house", "the hay sleeps in the house"),
    "animals_zh": ("猫 在 屋里 睡觉", "猫 在 追 睡觉"),
    "glosses": ("a large body of water", "a large quickly of water"),
}


def _scores(scorer: "Scorer", pair: SentencePair, key: str) -> None:
    from embedcore.experiments.window_models import window_scores

    g_s, g_z = window_scores(scorer, pair.windows)
    values = {
        tr("true score g(s)"): fixed(g_s, 2),
        tr("corrupted score g(z)"): fixed(g_z, 2),
        tr("ranking accuracy"): f"{scorer.contest.accuracy:.0%}",
    }
    markup.show(facts(values), key, save=False)
    g_s, g_z = round(g_s, 2), round(g_z, 2)  # so that the line can be checked by hand
    st.latex(
        rf"\small {tex(tr('hinge loss'))} = \max(0,\, 1 - ({num(g_s, 2)} - {term(g_z, 2)})) = "
        rf"{num(max(0, round(1 - g_s + g_z, 2)), 2)}"
    )


def _about_vectors(vectors: Vectors) -> str:
    score = await_result(score_word_pairs(vectors, intrinsic.builtin_pairs("wordsim353"), []))
    if score["reason"]:
        return msg(
            "Evaluating its word vectors needs a larger English corpus, such as {corpus}.",
            corpus=plain(runs.corpus_label("glosses")),
        )
    return msg(
        "Its word vectors score {score} on the word similarity benchmark WordSim-353.",
        score=score_text(score),
    )


def _scorer_column(plan: Plan, corrupted: bool, pair: SentencePair) -> None:
    st.header(
        tr("Trained with corrupted windows") if corrupted else tr("Trained on true windows only"),
        anchor=False,
    )
    st.latex(r"J = \max(0,\, 1 - (g(s) - g(z)))" if corrupted else r"J = \max(0,\, 1 - g(s))")
    scorer = await_result(fit_scorer(plan, corrupted))
    vectors, losses = scorer.ranker.vectors, scorer.ranker.vectors.origin.losses
    with section():
        _scores(scorer, pair, f"scores-{corrupted}")
    name, epochs = tr("training loss"), list(range(1, len(losses) + 1))
    markup.chart(
        charts.lines({name: (epochs, losses)}, tr("epoch"), name, 150, margin_t=5),
        f"losses-{corrupted}",
        title=tr("Loss with corrupted windows") if corrupted else tr("Loss without corrupted windows"),
    )
    if corrupted:
        st.write(shown(sentences(about_scorer(scorer.contest, scorer.held_out), _about_vectors(vectors))))
    else:
        st.write(shown(about_uncontrasted(scorer.contest, scorer.held_out, losses[-1])))


def _typed_pair(name: str, plan: Plan) -> SentencePair:
    corpus = plan.corpus
    default, partner = SENTENCES.get(name) or (" ".join(default_sentence(corpus)), "")
    true = words_of(url.text(tr("The true sentence"), "true", default), corpus)
    if not partner or true != default.split():
        examples = [word for word in reversed(corpus_examples(name)) if word in plan.vocabulary.index]
        partner = " ".join(with_a_word_replaced(true, [*examples, *plan.vocabulary.words[:2]]))
    corrupted = words_of(url.text(tr("The corrupted sentence"), "corrupted", partner), corpus)
    return SentencePair(true, corrupted, plan.used_settings["window"])


def _show_windows(pair: SentencePair) -> None:
    true, corrupted = ([word or "–" for word in window] for window in pair.windows)
    roles = window_roles(pair.reach, pair.reach)
    changed = {i: "negative" for i, word in enumerate(corrupted) if word != true[i]}
    strips = side_by_side(
        note(msg("true window s")) + sentence(true, roles),
        note(msg("corrupted window z")) + sentence(corrupted, roles | changed),
    )
    left, right = st.columns(2, gap="large", vertical_alignment="center")
    with left:
        markup.show(strips, "windows", save=False)
    right.caption(shown(about_scored_windows(pair)))


def show_corruption() -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        name = pick_corpus("animals", resets=["true", "corrupted"], width=160)
    settings = {"epochs": 60} if runs.need_corpus(name).token_count < 2000 else {}
    spec = runs.within_a_minute(RunSpec(name, "cw", settings))
    plan = runs.plan_for(runs.training_corpus(spec), "cw", spec.settings)
    with controls:
        pair = _typed_pair(name, plan)
        both = url.toggle(
            tr("Also train without corruption"), "uncorrupted", name in CATALOGUE and CATALOGUE[name].lesson
        )
    if not pair.true or not pair.corrupted:
        raise InputError("Type both sentences.")
    _show_windows(pair)
    for column, corrupted in zip(st.columns(2, gap="large"), [True, False][: 1 + both], strict=False):
        with column, section():
            _scorer_column(plan, corrupted, pair)
