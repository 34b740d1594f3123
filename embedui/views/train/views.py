"""The Train page's views."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.methods.estimate import estimate_seconds
from embedcore.methods.plan import Plan
from embedcore.methods.registry import METHODS, SPECS
from embedcore.text.catalogue import CATALOGUE
from embedui.frame import news, url
from embedui.frame.language import shown, tr
from embedui.frame.literal import plain
from embedui.frame.sections import section
from embedui.views.train import monitor, naming
from embedui.views.train.form import settings_form
from embedui.views.train.sentences import about_estimate, about_name_given, about_name_kept, about_reuse
from embedui.widgets import own_text
from embedui.widgets.commit_button import commit_button
from embedui.widgets.pickers import pick_corpus, typed_words, vector_options
from embedui.work import own_runs, runs
from embedui.work.choices import Choice
from embedui.work.runs import Recipe
from embedui.work.shelf import shelf

MAX_WATCHED = 6


def use_corpus(name: str) -> None:
    url.put(corpus=name, view=None, whole=None, watch=None, **dict.fromkeys(SPECS))


def _plan(form: DeltaGenerator, corpus: str, method: str) -> tuple[Recipe, Plan]:
    with form:
        recipe = settings_form(corpus, method)
    plan = runs.plan_for(recipe.text(), method, recipe.settings)
    plan.require_room()
    runs.require_within_limits(plan)
    return recipe, plan


def _start(planned: tuple[Recipe, Plan]) -> None:
    recipe, plan = planned
    # Only of the visitor's own runs: what others have trained is not theirs to know.
    state, held, typed = shelf().state_of(str(recipe)), shelf().name_of(str(recipe)), naming.typed_name()
    # Whoever forgot to change a setting must not find their baseline under the next run's name.
    is_refused = bool(held and typed) and typed != held
    own_runs.start(recipe, "" if is_refused else typed)
    if is_refused:
        news.tell(about_name_kept(held, typed), lasting=True)
    elif typed and not held and state != "seen":
        news.tell(about_name_given(typed))
    elif state == "finished":
        news.tell(about_reuse(plan))
    if not is_refused:
        naming.clear_name()
    url.put(run=recipe, snapshot=None)


def controls() -> None:
    corpus = pick_corpus(resets=[*SPECS, "whole", "watch"])
    labels = {name: method.label for name, method in METHODS.items()}
    method = url.select(tr("Method"), "method", labels, "skipgram", resets=["lr", "whole"])
    about = METHODS[method].about
    if corpus in CATALOGUE:
        about = tr("{method} Text: {corpus}.", method=about, corpus=CATALOGUE[corpus].about)
    st.caption(shown(about))
    form = st.container()
    naming.ask_name()
    _, plan = commit_button(
        tr("Train"),
        "start-run",
        dict(url.parameters()),
        partial(_plan, form, corpus, method),
        _start,
        icon=":material/play_arrow:",
        shortcut="Right",
        width="stretch",
    )
    st.caption(shown(about_estimate(plan, estimate_seconds(plan))))


def _own_run() -> str | None:
    """The run that the address names, or else the one that the visitor has under way."""
    if ":" in (linked := url.get("run")) and linked in vector_options([linked]):
        return linked
    url.put(run=shelf().unfinished)
    return shelf().unfinished


def watch_run() -> None:
    own = _own_run()
    choice = Choice(own or runs.DEFAULT)
    heading, watched = st.columns([3, 2], vertical_alignment="center")
    assert choice.recipe
    if own:
        with heading, st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(tr("**{run}**", run=plain(choice.label)))
            naming.offer_renaming(choice.recipe)
    else:
        heading.markdown(tr("**{run}**  \nThe run that Map and Explore open on.", run=plain(choice.label)))
    with watched:
        typed = url.text(tr("Words to watch"), "watch", ", ".join(choice.examples[:6:2]))
        words = typed_words(typed, MAX_WATCHED)
    if own:
        own_runs.take_up(choice.recipe)
    vectors = choice.recipe.vectors(bool(own), lambda live: monitor.show_live(live, words))
    monitor.show_finished(choice, vectors, words)


def train_and_watch() -> None:
    left, right = st.columns([1, 2.3], gap="medium")
    with left, section():
        controls()
    with right, section():
        watch_run()


def look_at_corpus() -> None:
    name = pick_corpus(resets=[*SPECS, "whole", "watch"], width=300)
    if entry := CATALOGUE.get(name):
        st.caption(tr("{about}. Source: {credit}.", about=entry.about, credit=entry.credit))
    min_count = url.get_number("min_count", 0, 1, 1e9)
    own_text.prepare_again(runs.need_corpus(name), shelf().provenance_of(name), min_count, use_corpus)


def add_text() -> None:
    own_text.add_text(use_corpus)
