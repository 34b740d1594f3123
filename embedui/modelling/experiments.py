"""Experiments that take real training: corrupting sentences, word order, and cost."""

from typing import TYPE_CHECKING, Any

import streamlit as st

from embedcore.analysis import evaluation, syntax
from embedcore.text.catalogue import CATALOGUE
from embedcore.text.tokenise import tokenise
from embedcore.training.estimate import estimate_seconds
from embedcore.training.plan import Plan
from embedui import markup, runs, shell, url
from embedui.comparing.scores import need_answers, need_pair_score, score_text
from embedui.figures import charts
from embedui.figures.colours import GRADIENT
from embedui.figures.tables import facts
from embedui.jobs import Job
from embedui.literal import plain
from embedui.modelling.same_window import VARIANTS
from embedui.pickers import Choice, corpus_examples, pick_corpus
from embedui.runs import Recipe
from embedui.shelf import shelf
from embedui.stepping.formulas import num, term
from embedui.waiting import Request, compute, need

if TYPE_CHECKING:
    from embedcore.analysis.model_study import Scorer

SENTENCES = {
    "animals": ("the cat sleeps in the house", "the hay sleeps in the house"),
    "glosses": ("a large body of water", "a large quickly of water"),
}
SYNTACTIC = {
    name: questions for name, questions in evaluation.builtin_analogies().items() if name.startswith("gram")
}
TIMED = {
    "Skip-gram, full softmax": ("skipgram", {"loss": "softmax"}),
    "CBOW, full softmax": ("cbow", {"loss": "softmax"}),
    **{name: (method, {"positional": positional}) for name, (method, positional) in VARIANTS.items()},
}


def _need_scorer(plan: Plan, corrupted: bool) -> "Scorer":
    def work(job: Job) -> "Scorer":
        from embedcore.analysis.model_study import train_scorer  # it loads torch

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
    from embedcore.analysis.model_study import sentence_scores

    vectors, losses = scorer.ranker.vectors, scorer.ranker.vectors.origin.losses
    with shell.section():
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
            rf"\small \text{{hinge}} = \max(0,\, 1 - ({num(g_s, 2)} - {term(g_z, 2)})) = {num(max(0, 1 - g_s + g_z), 2)}"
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
            f"Its loss fell to {losses[-1]:.3f}, yet it ranks {scorer.accuracy:.0%} of {windows} rightly, where a coin gets 50%. It learned to score anything highly, whatever the input."
        )
        return
    score = need_pair_score(vectors, evaluation.builtin_pairs("wordsim353"), [])
    neighbours = (
        "Choose `glosses` to score its vectors too."
        if score["reason"]
        else f"Its vectors score {score_text(score)} on WordSim-353."
    )
    st.write(
        f"It ranks {scorer.accuracy:.0%} of {windows} above a corruption. Good ranking need not mean good neighbours: telling a noun from a verb is often enough. {neighbours}"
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
        with column, shell.section():
            _scorer_column(plan, corrupted, true, false)


def word_order() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        method = url.switch("Model", "family", {"skipgram": "Skip-gram", "cbow": "CBOW"})
        word = url.text("Word", "word", "quickly", width=200)
    positional = Recipe("glosses", method, {"positional": True}).within_a_minute()
    plain_twin = Recipe("glosses", method, {"window": 2}, positional.tokens)
    st.write(
        "A position-specific model has separate weights for each offset (Ling et al., 2015), so *before* and *after* are different "
        f"contexts. Both models here have a window of 2, on {plain(positional.text().name)}."
    )
    choices = {"plain": Choice(str(plain_twin)), "position-specific": Choice(str(positional))}
    models = {name: choice.vectors() for name, choice in choices.items()}
    shelf().add_run(str(positional))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        measures: dict[str, list[Any]] = {
            "measure": [
                "neighbours with the word's part of speech",
                "syntactic analogies",
                "WordSim-353",
                "SimLex-999",
            ]
        }
        for name, vectors in models.items():
            measures[name] = [
                compute("Tagging neighbours", syntax.part_of_speech_agreement, vectors),
                need_answers(vectors, SYNTACTIC, "3cosadd", []).score()["score"],
                *(
                    need_pair_score(vectors, evaluation.builtin_pairs(pairs), [])["score"]
                    for pairs in evaluation.SIMILARITY_SETS
                ),
            ]
        changes = [
            None if None in pair else pair[1] - pair[0]
            for pair in zip(*(measures[name] for name in models), strict=True)
        ]
        markup.table(measures | {"change": changes}, "measures")
        better, worse = (
            [
                name
                for name, change in zip(measures["measure"], changes, strict=True)
                if sign * (change or 0) > 0
            ]
            for sign in (1, -1)
        )
        st.write(
            f"Knowing positions helps with: {', '.join(better) or 'none of these'}. It hurts: {', '.join(worse) or 'none of these'}. Each offset's weights see only a quarter of the text."
        )
    for column, (name, vectors) in zip(right.columns(2), models.items(), strict=True):
        with column, shell.section():
            choices[name].row(vectors, word)
            nearest = [found for found, _ in vectors.neighbours(word)]
            own, *parts = compute("Tagging neighbours", syntax.parts_of_speech, [word, *nearest])
            markup.table(
                {name: nearest, "part": parts},
                f"nearest-{name}",
                colours={i: GRADIENT for i, part in enumerate(parts) if part and part == own},
            )


def cost() -> None:
    corpus = runs.need_corpus("glosses")
    plans = [
        runs.plan_for(corpus, method, {"window": 2, "dim": 100, "device": "cpu"} | given)
        for method, given in TIMED.values()
    ]

    def work(job: Job) -> list[float]:
        from embedcore.analysis.model_study import measured_speed  # it loads torch

        return [
            measured_speed(plan, lambda done=i, name=name: job.report(done / len(plans), name))
            for i, (name, plan) in enumerate(zip(TIMED, plans, strict=True))
        ]  # type: ignore[misc]

    st.write(
        f"Each model really trains for a moment on `glosses`, on this machine: {len(plans[0].vocabulary):,} words, 100 dimensions, a window of 2, one thread."
    )
    speeds = need(Request("Timing", ("cost", [plan.key for plan in plans]), work, "long"))
    epochs = [runs.duration(corpus.token_count / speed) for speed in speeds]
    paths = ["compiled kernel" if plan.kernel else "torch autograd" for plan in plans]
    markup.table(
        {
            "model": list(TIMED),
            "trained by": paths,
            "tokens a second": [round(speed) for speed in speeds],
            "one epoch": epochs,
        },
        "costs",
        bars=["tokens a second"],
    )
    st.write(
        f"The full softmax scores every word for every window. Negative sampling scores six, and with a compiled kernel skip-gram is "
        f"**{speeds[2] / speeds[0]:,.0f} times** as fast. CBOW makes one prediction for a window, and runs {speeds[3] / speeds[2]:.1f} times as fast as skip-gram."
    )
