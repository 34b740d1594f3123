"""The Train page's views."""

import streamlit as st

from embedcore.methods.estimate import estimate_seconds
from embedcore.methods.registry import METHODS, SPECS
from embedcore.text.catalogue import CATALOGUE
from embedui.frame import url
from embedui.frame.literal import plain
from embedui.frame.sections import section
from embedui.views.train import monitor
from embedui.views.train.form import settings_form
from embedui.widgets import own_text
from embedui.widgets.pickers import pick_corpus, split_words, vector_options
from embedui.work import runs, waiting
from embedui.work.choices import Choice
from embedui.work.shelf import shelf


def use_corpus(name: str) -> None:
    url.put(corpus=name, view=None, **dict.fromkeys(SPECS))


def controls() -> None:
    corpus = pick_corpus(resets=[*SPECS, "whole", "watch"])
    labels = {name: method.label for name, method in METHODS.items()}
    method = url.select("Method", "method", labels, "skipgram", resets=["lr", "whole"])
    st.caption(METHODS[method].about + (f" Text: {CATALOGUE[corpus].about}." if corpus in CATALOGUE else ""))
    recipe = settings_form(corpus, method)
    plan = runs.plan_for(recipe.text(), method, recipe.settings)
    plan.require_room()
    runs.require_within_limits(plan)
    if st.button("Train", type="primary", icon=":material/play_arrow:", width="stretch"):
        request = recipe.request()
        waiting.resume(request)
        if waiting.submit(request, lasting=True).result is not None:
            st.toast("This very run was trained before, so it is reused. Change the seed to watch a new one.")
        shelf().add_run(str(recipe))
        url.put(run=recipe, snapshot=None)
    st.caption(
        f"Estimated time: **about {runs.duration(estimate_seconds(plan))}** for {plan.corpus.token_count:,} "
        f"tokens and {len(plan.vocabulary):,} words."
    )


def watch_run() -> None:
    started = ":" in url.get("run") and url.get("run") in vector_options([url.get("run")])
    choice = Choice(url.get("run") if started else runs.DEFAULT)
    heading, watched = st.columns([3, 2], vertical_alignment="center")
    heading.markdown(
        f"**{plain(choice.label)}**" + ("" if started else "  \nThe run that the other pages open on.")
    )
    with watched:
        words = split_words(url.text("Words to watch", "watch", ", ".join(choice.examples[:6:2])))
    assert choice.recipe
    request = choice.recipe.request()
    if waiting.is_cancelled(request):
        shelf().remove(choice.id)
    vectors = waiting.need(request, lasting=True, live=lambda live: monitor.show_live(live, words))
    if started:
        shelf().add_run(choice.id)
    monitor.show_finished(choice, vectors, words)


def train_and_watch() -> None:
    left, right = st.columns([1, 2.3], gap="medium")
    with left, section():
        controls()
    with right, section():
        watch_run()


def look_at_corpus() -> None:
    name = pick_corpus(resets=[*SPECS, "whole"], width=300)
    if name in CATALOGUE:
        st.caption(f"{CATALOGUE[name].about}. Source: {CATALOGUE[name].credit}.")
    own_text.show_corpus(runs.need_corpus(name), url.get_number("min_count", 0, 1, 1e9))


def add_text() -> None:
    own_text.add_text(use_corpus)
