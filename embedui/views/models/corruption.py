"""The C&W scorer on a true and a corrupted sentence, trained with and without corruptions."""

from typing import TYPE_CHECKING

import streamlit as st

from embedcore.evaluation import intrinsic
from embedcore.methods.estimate import estimate_seconds
from embedcore.methods.plan import Plan
from embedcore.text.catalogue import CATALOGUE
from embedcore.text.tokenise import tokenise
from embedui.figures import charts
from embedui.figures.formulas import num, term
from embedui.figures.tables import facts
from embedui.frame import url
from embedui.frame.sections import section
from embedui.widgets import markup
from embedui.widgets.pickers import pick_corpus
from embedui.widgets.scores import score_text
from embedui.work import runs
from embedui.work.choices import corpus_examples
from embedui.work.jobs import Job
from embedui.work.runs import Recipe
from embedui.work.scores import need_pair_score
from embedui.work.waiting import Request, need

if TYPE_CHECKING:
    from embedcore.experiments.model_study import Scorer


SENTENCES = {
    "animals": ("the cat sleeps in the house", "the hay sleeps in the house"),
    "glosses": ("a large body of water", "a large quickly of water"),
}


def _need_scorer(plan: Plan, corrupted: bool) -> "Scorer":
    def work(job: Job) -> "Scorer":
        from embedcore.experiments.model_study import train_scorer  # it loads torch

        runs.require_within_limits(plan)
        return train_scorer(
            plan,
            corrupted,
            lambda progress: job.report(progress.fraction, f"{runs.duration(progress.seconds_left)} left"),
        )

    label = f"Training C&W {'with' if corrupted else 'without'} corruption on {plan.corpus.name}"
    return need(
        Request(
            label,
            ("scorer", plan.key, corrupted),
            work,
            "long" if estimate_seconds(plan) > runs.LONG_SECONDS else "short",
        )
    )


def _scorer_column(plan: Plan, corrupted: bool, true: list[str], false: list[str]) -> None:
    st.subheader(
        "Trained against corruptions" if corrupted else "With the corruption taken away", anchor=False
    )
    st.latex(r"J = \max(0,\, 1 - (g(s) - g(z)))" if corrupted else r"J = \max(0,\, 1 - g(s))")
    scorer = _need_scorer(plan, corrupted)
    from embedcore.experiments.model_study import sentence_scores

    vectors, losses = scorer.ranker.vectors, scorer.ranker.vectors.origin.losses
    with section():
        g_s, g_z = sentence_scores(scorer, true, false)
        markup.show(
            facts(
                {
                    "g(s), true": f"{g_s:.2f}",
                    "g(z), corrupted": f"{g_z:.2f}",
                    "windows ranked rightly": f"{scorer.accuracy:.0%}",
                }
            ),
            f"scores-{corrupted}",
            save=False,
        )
        st.latex(
            rf"\small \text{{hinge}} = \max(0,\, 1 - ({num(g_s, 2)} - {term(g_z, 2)})) = "
            rf"{num(max(0, 1 - g_s + g_z), 2)}"
        )
    markup.chart(
        charts.lines(
            {"its own loss": (list(range(1, len(losses) + 1)), losses)},
            "epoch",
            "its own loss",
            150,
            margin_t=5,
        ),
        f"losses-{corrupted}",
    )
    windows = "windows of held-out sentences" if scorer.held_out else "its own training windows"
    if not corrupted:
        st.write(
            f"Its loss fell to {losses[-1]:.3f}, yet it ranks {scorer.accuracy:.0%} of {windows} rightly, "
            "where a coin gets 50%. It learned to score anything highly, whatever the input."
        )
        return
    score = need_pair_score(vectors, intrinsic.builtin_pairs("wordsim353"), [])
    neighbours = (
        "Choose `glosses` to score its vectors too."
        if score["reason"]
        else f"Its vectors score {score_text(score)} on WordSim-353."
    )
    st.write(
        f"It ranks {scorer.accuracy:.0%} of {windows} above a corruption. Good ranking need not mean good "
        f"neighbours: telling a noun from a verb is often enough. {neighbours}"
    )


def corruption() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = pick_corpus("animals", resets=["true", "corrupted"], width=160)
        examples = corpus_examples(name)
        usual = SENTENCES.get(name) or (" ".join(runs.need_corpus(name).sentence(0)[:8]), "")
        true = tokenise(url.text("The true sentence", "true", usual[0]))[:50]
        false = tokenise(
            url.text(
                "The corrupted sentence",
                "corrupted",
                usual[1] or " ".join([*true[:1], examples[-1], *true[2:]]),
            )
        )[:50]
        both = url.toggle(
            "Take the corruption away", "uncorrupted", name in CATALOGUE and CATALOGUE[name].lesson
        )
    recipe = Recipe(
        name, "cw", {"epochs": 60} if runs.need_corpus(name).token_count < 2000 else {}
    ).within_a_minute()
    plan = runs.plan_for(recipe.text(), "cw", recipe.settings)
    for column, corrupted in zip(st.columns(2, gap="large"), [True, False][: 1 + both], strict=False):
        with column, section():
            _scorer_column(plan, corrupted, true, false)
