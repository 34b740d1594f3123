"""The Train page's views, and naming a run."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.datasets.catalogue import CATALOGUE
from embedcore.errors import InputError
from embedcore.methods.base import Plan
from embedcore.methods.estimate import estimate_seconds
from embedcore.methods.registry import METHODS, SPECS
from embedcore.tasks.builtin import CHINESE_TASKS
from embedcore.workspace.item import checked_name
from embedcore.workspace.run_spec import RunSpec
from embedui.frame import drafts, lazy_containers, toasts, url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.session import page_defaults, runs
from embedui.session.current import current
from embedui.session.run_manager import get_run_manager
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef, corpus_examples
from embedui.views.train import monitor
from embedui.views.train.captions import about_estimate, about_name_given, about_name_kept, about_reuse
from embedui.views.train.form import settings_form
from embedui.widgets import sidebar, text_upload
from embedui.widgets.buttons import commit_button
from embedui.widgets.corpus_preview import show_corpus
from embedui.widgets.pickers import pick_corpus, typed_words, vector_options

MAX_WATCHED = 6
NAMES_USED, NAME_DRAFT = "run-names-used", "run-name"


def _name_key() -> str:
    return f"run-name-{st.session_state.get(NAMES_USED, 0)}"


def ask_name() -> str:
    """A name belongs to the workspace, and is never in the URL."""
    return st.text_input(
        tr("Name of the run"),
        placeholder=tr("Name this run (optional)"),
        label_visibility="collapsed",
        **drafts.widget(_name_key(), NAME_DRAFT),
    )


def typed_name() -> str:
    return checked_name(st.session_state.get(_name_key(), ""))


def clear_name() -> None:
    """Empty the field, so that the next run does not get the same name."""
    drafts.forget(NAME_DRAFT)
    if st.session_state.get(_name_key()):
        st.session_state[NAMES_USED] = st.session_state.get(NAMES_USED, 0) + 1


def _rename(spec: RunSpec, key: str) -> None:
    try:
        name = checked_name(st.session_state[key])
        if get_session().workspace.get(str(spec)):
            get_session().workspace.update(str(spec), name)
        elif name:  # naming a run that a link showed saves it
            get_run_manager().save(spec, name)
    except InputError as error:
        toasts.toast(error.message, lasting=True)


def rename_control(spec: RunSpec) -> None:
    name = get_session().name_of(str(spec))
    key = f"rename-{spec}-{name}"
    with lazy_containers.popover(
        tr("Rename"), "renaming", icon=":material/edit:", type="tertiary"
    ) as is_drawn:
        if not is_drawn:
            return
        st.text_input(
            tr("Name of the run"),
            name,
            key=key,
            placeholder=tr("empty: the run is named by its settings"),
            on_change=_rename,
            args=(spec, key),
            width=320,
        )


def use_corpus(name: str) -> None:
    url.put(corpus=name, view=None, whole=None, **dict.fromkeys(SPECS))
    _corpus_picked(name)


def _corpus_picked(name: str) -> None:
    """Replace the run on show, if it is of another corpus whose example words do not suit this one."""
    page_defaults.note_picked(name)
    if VectorsRef(url.get("run")).source != name and (
        name not in CATALOGUE or VectorsRef(name).needs_own_examples
    ):
        url.put(run=page_defaults.run_to_watch(current()) or None, snapshot=None)


def _plan(form: DeltaGenerator, corpus: str, method: str) -> tuple[RunSpec, Plan]:
    with form:
        spec = settings_form(corpus, method)
    plan = get_run_manager().plan(spec)
    plan.require_room()
    runs.require_within_limits(plan)
    return spec, plan


def _start(planned: tuple[RunSpec, Plan]) -> None:
    spec, plan = planned
    # Only of the visitor's own runs: what others have trained is not theirs to know.
    state, held, typed = get_run_manager().state_of(str(spec)), get_session().name_of(str(spec)), typed_name()
    # Whoever forgot to change a setting must not find their baseline under the next run's name.
    is_refused = bool(held and typed) and typed != held
    get_run_manager().start(spec, "" if is_refused else typed)
    if is_refused:
        toasts.toast(about_name_kept(held), lasting=True)
    elif typed and not held and state != "seen":
        toasts.toast(about_name_given(typed))
    elif state == "finished":
        toasts.toast(about_reuse(plan))
    if not is_refused:
        clear_name()
    url.put(run=spec, snapshot=None)


def controls() -> None:
    corpus = pick_corpus(resets=[*SPECS, "whole"], on_pick=_corpus_picked, room=320)
    labels = {name: method.label for name, method in METHODS.items()}
    method = url.select(tr("Method"), "method", labels, "skipgram", resets=["lr", "whole"])
    about = METHODS[method].about
    if corpus in CATALOGUE:
        about = tr("{method} Corpus: {corpus}.", method=about, corpus=CATALOGUE[corpus].about)
    st.caption(shown(about))
    form = st.container()
    is_named = bool(ask_name())
    _, plan = commit_button(
        tr("Train"),
        "start-run",
        dict(url.parameters()),
        partial(_plan, form, corpus, method),
        _start,
        # A class clicks together, so the page runs twice only if a control above shows something old.
        st.rerun if is_named or lazy_containers.any_opened() else sidebar.refresh_current_data,
        icon=":material/play_arrow:",
        shortcut="Right",
        width="stretch",
    )
    st.caption(shown(about_estimate(plan, estimate_seconds(plan))))


def _own_run() -> str | None:
    """The run that the address names, or else the one that the visitor is training."""
    if VectorsRef(linked := url.get("run")).is_run and linked in vector_options([linked]):
        return linked
    url.put(run=(unfinished := get_run_manager().unfinished))
    return unfinished


def _before_any_run(corpus: str) -> None:
    """On text of the visitor's own, or in Chinese, the built-in run's words would be out of place."""
    heading, watched = st.columns([3, 2], vertical_alignment="center")
    name = plain(runs.corpus_label(corpus))
    heading.markdown(
        tr(
            "**{corpus}**  \nPress **Train**, and watch how these words' nearest neighbours change.",
            corpus=name,
        )
    )
    with watched:
        _watched_words(corpus_examples(corpus))
    show_corpus(runs.need_corpus(corpus))


def _watched_words(examples: list[str]) -> list[str]:
    return typed_words(url.text(tr("Words to watch"), "watch", ", ".join(examples[:6:2])), MAX_WATCHED)


def _other_active_runs(watched: str | None) -> None:
    """A button for each, so that it can be watched or cancelled."""
    if others := [run for run in get_run_manager().active if run != watched]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(tr("Also training or in the queue:"), width="content")
            for run in others:
                show = partial(url.put, run=run, snapshot=None)
                st.button(plain(VectorsRef(run).label), f"watch-{run}", on_click=show)


def watch_run() -> None:
    own = _own_run()
    if not own and ((corpus := url.get("corpus")) in get_session().corpora or corpus in CHINESE_TASKS):
        return _before_any_run(corpus)
    choice = VectorsRef(own or runs.DEFAULT)
    heading, watched = st.columns([3, 2], vertical_alignment="center")
    assert choice.spec
    if own:
        with heading, st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(tr("**{run}**", run=plain(choice.label)))
            rename_control(choice.spec)
    elif current().vectors:
        heading.markdown(tr("**{run}**", run=plain(choice.label)))
    else:
        heading.markdown(
            tr("**{run}**  \nThis is the default run of the Map and Explore pages.", run=plain(choice.label))
        )
    with watched:
        words = _watched_words(choice.examples)
    if own:
        get_run_manager().watch(choice.spec)
    _other_active_runs(own)
    vectors = get_run_manager().vectors(choice.spec, bool(own), lambda live: monitor.show_live(live, words))
    monitor.show_finished(choice, vectors, words)


def train_and_watch() -> None:
    left, right = st.columns([1, 2.3], gap="medium")
    with left, section():
        controls()
    with right, section():
        watch_run()


def inspect_corpus() -> None:
    name = pick_corpus(resets=[*SPECS, "whole"], on_pick=_corpus_picked, width=300)
    if entry := CATALOGUE.get(name):
        st.caption(tr("{about}. Source: {credit}.", about=entry.about, credit=entry.credit))
    min_count = url.get_number("min_count", 0, 1, 1e9)
    text_upload.prepare_again(
        runs.need_corpus(name), get_session().provenance_of(name), min_count, use_corpus
    )


def add_text() -> None:
    text_upload.add_text(use_corpus)
