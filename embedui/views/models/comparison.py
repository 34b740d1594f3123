"""Skip-gram, CBOW and C&W compared: on one window, in one update, and in training speed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from embedcore.messages import msg, sentences
from embedcore.methods.registry import METHODS
from embedcore.trace.ranking import ranking_update
from embedui.figures.colours import GRADIENT
from embedui.figures.networks import diagrams
from embedui.figures.numbers import amount
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.jobs.disk_cache import is_public
from embedui.jobs.request import job
from embedui.queries.model_studies import dot_products, time_models, train_small_models
from embedui.session import runs
from embedui.stepper import skipgram_stages
from embedui.stepper.deck import step_through
from embedui.stepper.stage import Stage
from embedui.views.models import window_stages
from embedui.views.models.captions import (
    about_cbow_speed,
    about_sampling_speed,
    about_shuffle,
    about_tree_speed,
    is_order_sensitive,
)
from embedui.views.models.controls import WINDOW_SIZE, Window, pick_position, window_controls
from embedui.widgets import markup

FORMULAS = {
    "skipgram": r"J = -\textstyle\sum_j \log P(w_{t+j} \mid w_t)",
    "cbow": r"J = -\log P(w_t \mid h)",
    "cw": r"J = \max(0,\, 1 - (g(s) - g(z)))",
}
SYMBOLS = {
    "skipgram": msg("J is the loss, $w_t$ the centre word and v a word vector."),
    "cbow": msg("Continuous bag of words: h pools the context vectors."),
    "cw": msg("Collobert and Weston: s is the true window, and z a corrupted one."),
}
POOLINGS = {"mean": msg("mean"), "sum": msg("sum")}
LESSON_TRAINING = {"window": WINDOW_SIZE, "dim": 8, "loss": "softmax", "device": "cpu"}
VARIANTS: dict[str, tuple[str, bool]] = {
    METHODS["skipgram"].label: ("skipgram", False),
    METHODS["cbow"].label: ("cbow", False),
    msg("Position-specific skip-gram"): ("skipgram", True),
    msg("Position-specific CBOW"): ("cbow", True),
    METHODS["cw"].label: ("cw", False),
}


def _shuffled(ids: list[int | None], times: int) -> list[int | None]:
    """The context in another order, if it has one; the centre stays."""
    places, rng = (
        [i for i, word in enumerate(ids) if i != WINDOW_SIZE and word is not None],
        np.random.default_rng(times),
    )
    orders = (dict(zip(places, rng.permutation(places).tolist(), strict=True)) for _ in range(50))
    return next(
        (new for order in orders if (new := [ids[order.get(i, i)] for i in range(len(ids))]) != ids), ids
    )


@job(
    inline=True,
    key=lambda window, shuffled: (window.corpus, window.ids, shuffled),
    persist=lambda window, shuffled: is_public(window.corpus),
)
def _losses(window: Window, shuffled: list[int | None]) -> list[tuple[float, float]]:
    """Each variant, trained on the lesson, on the window as written and as shuffled."""
    default = LESSON_TRAINING | {"epochs": max(4000 // window.corpus.token_count, 5)}
    plans = [
        runs.plan_for(window.corpus, method, default | {"positional": positional})
        for method, positional in VARIANTS.values()
    ]

    models = await_result(train_small_models(plans))
    from embedcore.experiments.window_models import window_loss

    return [(window_loss(model, window.ids), window_loss(model, shuffled)) for model in models]


def _shuffle_test(window: Window) -> None:
    times = url.get_number("shuffle", 0, 0, 10**6)
    shuffled = _shuffled(window.ids, times)
    left, right = st.columns([2, 3], gap="medium")
    left.button(
        tr("Shuffle the context again"),
        on_click=lambda: url.put(shuffle=times + 1),
        disabled=shuffled == window.ids,
    )
    with right:
        losses = await_result(_losses(window, shuffled))
        written, mixed = zip(*losses, strict=True)
        noticed = list(map(is_order_sensitive, written, mixed))
        columns = {
            tr("model"): list(VARIANTS),
            tr("loss, original order"): written,
            tr("loss, shuffled"): mixed,
            tr("loss changed?"): [tr("yes") if is_sensitive else tr("no") for is_sensitive in noticed],
        }
        markup.table(
            columns,
            "shuffled",
            colours={i: GRADIENT for i, is_sensitive in enumerate(noticed) if is_sensitive},
            title=tr("Which models are sensitive to word order"),
        )
    missed = [
        name
        for (name, (method, positional)), is_sensitive in zip(VARIANTS.items(), noticed, strict=True)
        if (positional or method == "cw") and not is_sensitive
    ]
    left.write(shown(about_shuffle(window.names(window.ids), window.names(shuffled), missed)))


def show_three_models() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        window = window_controls()
        with st.container():
            window.show()
    drawn = diagrams(window.names(window.ids))
    for column, (method, formula) in zip(st.columns(3, gap="medium"), FORMULAS.items(), strict=True):
        with column:
            st.markdown(f"**{plain(METHODS[method].label)}**")
            markup.show(
                drawn[method],
                f"diagram-{method}",
                title=tr("{model} on one window", model=METHODS[method].label),
            )
            st.latex(formula)
            st.caption(shown(SYMBOLS[method]))
    _shuffle_test(window)


_ranking_update = job(msg("Scoring the windows"))(ranking_update)


def _stages(method: str, window: Window) -> list[Stage]:
    lesson = window.lesson
    if method == "skipgram":
        return skipgram_stages.stages(lesson, lesson.update(0))
    if method == "cbow":
        return window_stages.cbow_stages(window, url.get_choice("combine", POOLINGS, "mean"))
    others = _replacements(window)
    replacement = lesson.words.index(url.get_choice("replacement", others, others[0]))
    update = _ranking_update(lesson.update(0).before.V, window.ids, replacement, lesson.settings.lr)
    return window_stages.ranking_stages(window, replacement, await_result(update))


def _replacements(window: Window) -> list[str]:
    """Words outside the window first."""
    others = [word for word in range(len(window.lesson.words)) if word != window.centre]
    return [window.lesson.words[word] for word in sorted(others, key=lambda word: word in window.ids)]


def show_update() -> None:
    models: dict[str, tuple[Sequence[str], str]] = {
        "skipgram": (skipgram_stages.NAMES, skipgram_stages.SYMBOLS),
        "cbow": (window_stages.CBOW_NAMES, window_stages.CBOW_SYMBOLS),
        "cw": (window_stages.RANKING_NAMES, window_stages.RANKING_SYMBOLS),
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        moves = st.container(horizontal=True, width="content")
        method = url.switch(
            tr("Model"),
            "model",
            {name: METHODS[name].label for name in models},
            "cbow",
            ["stage"],
            label_visibility="collapsed",
        )
        window = window_controls()
        if method == "cbow":
            url.switch(tr("Pooling"), "combine", POOLINGS, label_visibility="collapsed")
        elif method == "cw":
            url.select(
                tr("Replace the centre word with"),
                "replacement",
                {word: tr("replace with {word}", word=word) for word in _replacements(window)},
                label_visibility="collapsed",
                width=220,
            )
    names, symbols = models[method]
    step_through(moves, names, _stages(method, window), symbols, pick_position, window.show)


TIMED: dict[str, tuple[str, dict[str, Any]]] = {
    msg("Skip-gram, full softmax"): ("skipgram", {"loss": "softmax"}),
    msg("Skip-gram, hierarchical softmax"): ("skipgram", {"loss": "hierarchical"}),
    msg("Skip-gram, negative sampling"): ("skipgram", {}),
    msg("CBOW, full softmax"): ("cbow", {"loss": "softmax"}),
    msg("CBOW, hierarchical softmax"): ("cbow", {"loss": "hierarchical"}),
    msg("CBOW, negative sampling"): ("cbow", {}),
    **{
        name: (method, {"positional": positional})
        for name, (method, positional) in VARIANTS.items()
        if positional or method == "cw"
    },
}


def show_speeds() -> None:
    corpus = runs.need_corpus("glosses")
    plans = [
        # With no subsampling, the tree's mean path is the one that Hierarchical softmax shows.
        runs.plan_for(corpus, method, {"window": 2, "dim": 100, "subsample": 0, "device": "cpu"} | given)
        for method, given in TIMED.values()
    ]

    st.write(
        tr(
            "Each model is timed on this machine while it trains briefly on the corpus {corpus}, with a"
            " vocabulary of {words:,} words, 100 dimensions, a window of 2 and one thread.",
            corpus=plain(runs.corpus_label("glosses")),
            words=len(plans[0].vocabulary),
        )
    )
    speeds = await_result(time_models(list(TIMED), plans))
    scored = [dot_products(plan) for plan in plans]
    epochs = [runs.duration(corpus.token_count / speed) for speed in speeds]
    paths = [tr("compiled code") if plan.has_kernel else tr("PyTorch autograd") for plan in plans]
    markup.table(
        {
            tr("model"): list(TIMED),
            tr("implementation"): paths,
            tr("dot products per prediction"): [amount(count) if count else None for count in scored],
            tr("tokens per second"): [round(speed) for speed in speeds],
            tr("time per epoch"): epochs,
        },
        "costs",
        bars=[tr("tokens per second")],
        written=[tr("dot products per prediction")],
        title=tr("Training speed of each model"),
    )
    softmax, tree, skipgram, _, _, cbow, *_ = speeds
    st.write(
        shown(
            sentences(
                about_sampling_speed(softmax, skipgram, round(scored[2])), about_cbow_speed(skipgram, cbow)
            )
        )
    )
    st.write(shown(about_tree_speed(softmax, tree, skipgram, scored[1])))
