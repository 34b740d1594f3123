"""Lexicon expansion: a word list grows as the visitor accepts and rejects suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from embedcore.errors import InputError
from embedcore.evaluation.lexicon_expansion import Suggestion, suggestions
from embedcore.messages import msg
from embedcore.text.word_lists import WordList, read_word_list
from embedcore.workspace import fingerprints
from embedcore.workspace.item import MAX_NAME
from embedui.figures.numbers import fixed
from embedui.frame import toasts, url
from embedui.frame.downloads import Download
from embedui.frame.escaping import plain
from embedui.frame.language import tr, tr_n
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.session.session_workspace import get_session
from embedui.views.explore import examples
from embedui.views.explore.context import ExploreContext
from embedui.widgets import uploads, word_lists
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem
from embedui.widgets.pickers import known_words, select_fitted, split_words
from embedui.widgets.word_lists import KIND

NEW, PARAMETER = "new", "list"
SEEDS = (
    "violin piano flute",
    "cow sheep horse",
    "king queen prince",
    "父亲 母亲 儿子",
    "猫 狗",
)  # not translated
SUGGESTED = 16
_UNDO = "list-undo"  # the id of the list that this tab last changed, and the change that undoes that
MAX_IN_BOX = 5000  # a browser is slow to edit more


@dataclass(frozen=True)
class _EditedList:
    """A stored word list, or seed words that are stored at their first change."""

    identity: str | None
    held: WordList

    def change(self, **words: Sequence[str]) -> None:
        workspace = get_session().workspace
        try:
            # Two controls may both report in the run that first stores the seeds.
            if workspace.get(identity := self.identity or url.get(PARAMETER)):
                fingerprints.revise(workspace, identity, lambda latest: latest.changed(**words))
            else:
                _store(self.held.changed(**words), tr("Like {words}", words=list(self.held.words[:2])))
                url.put(seeds=None)
                url.typed_texts().pop("seeds", None)
        except InputError as error:
            return toasts.toast(error.message, lasting=True)
        if touched := {word for some in words.values() for word in some}:
            st.session_state[_UNDO] = self.identity or url.get(PARAMETER), self._as_now(touched)

    def _as_now(self, words: set[str]) -> dict[str, list[str]]:
        """The change that would put these words back where this list has them."""
        accept, reject = (
            [word for word in own if word in words] for own in (self.held.words, self.held.rejected)
        )
        return {"accept": accept, "reject": reject, "forget": list(words)}

    def undo(self) -> None:
        if last := st.session_state.get(_UNDO):
            self.change(**last[1])
            del st.session_state[_UNDO]


def _store(held: WordList, name: str) -> None:
    item = fingerprints.add(get_session().workspace, KIND, held, name[:MAX_NAME])
    url.put(**{PARAMETER: item.id})


def show_lexicon_expansion(context: ExploreContext) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        lists = {NEW: msg("A new list")} | word_lists.options([url.get(PARAMETER)])
        identity = select_fitted(tr("List"), PARAMETER, lists, width=220, room=320)
        controls = st.container(horizontal=True, vertical_alignment="bottom")
        with st.popover(tr("Upload"), icon=":material/upload:"):
            files = uploads.pick_files(
                tr("A text file with one word on each line, or with words separated by commas"),
                uploads.picker_key(KIND),
            )
    with section():
        _take_upload(files)
    with controls:
        opened = _seeds(context) if identity == NEW else _stored(identity)
    left, right = st.columns([2, 1], gap="medium")
    with right:
        _members(context, opened)
    with left, st.container(key="no-repeat-suggestions"), section():
        _suggest(context, opened)


def _take_upload(files: list[uploads.Received]) -> None:
    if files:
        upload = files[0].upload
        with uploads.released_if_refused(files):
            held = uploads.read(msg("Reading your word list"), lambda: read_word_list(upload), files)
        _store(held, upload.name)
        uploads.clear_picker(KIND)
        st.rerun()


def _seeds(context: ExploreContext) -> _EditedList:
    (default,) = next(examples.known_examples(SEEDS, context.vectors), [context.fallback_words[:2]])
    seeds = split_words(url.text(tr("Seed words"), "seeds", examples.as_typed(default)))
    opened = _EditedList(None, WordList(tuple(seeds)))
    # Not a callback, which would miss seeds typed just ahead of the click.
    if st.button(tr("Keep"), icon=":material/bookmark_add:", disabled=not seeds) and seeds:
        opened.change()
        st.rerun()
    return opened


def _stored(identity: str) -> _EditedList:
    held, name = word_lists.need_list(identity), get_session().name_of(identity)
    key = f"list-name-{identity}-{name}"

    def rename() -> None:
        get_session().workspace.update(identity, st.session_state[key].strip() or None)

    st.text_input(tr("Name"), name, key=key, on_change=toasts.attempt, args=(rename,))
    download_button(
        tr("Download"), Download(f"{file_stem(name)}.txt", held.to_text), icon=":material/download:"
    )
    return _EditedList(identity, held)


def _members(context: ExploreContext, opened: _EditedList) -> None:
    held = opened.held
    if opened.identity:
        count = len(held.words)
        _edit_box(
            tr_n("{count:,} word in the list", "{count:,} words in the list", count), opened, "accept", 230
        )
    else:
        st.write(
            tr(
                "Accept the suggestions that belong with the seed words, and reject the others. Each "
                "choice updates the suggestions, and your first choice saves the list in your "
                "workspace."
            )
        )
    context.chosen.extend(known_words(list(held.words), context.vectors)[-3:])
    if held.rejected:
        with st.expander(tr("Rejected words")):
            label = tr("Delete a word here to let it be suggested again")
            _edit_box(label, opened, "reject", 120)
    if identity := opened.identity:
        with st.container(horizontal=True, vertical_alignment="center"):
            can_undo = st.session_state.get(_UNDO, [None])[0] == identity
            st.button(
                tr("Undo"), "undo-answer", on_click=opened.undo, disabled=not can_undo, icon=":material/undo:"
            )
            link("map", vectors=context.ref.id, scope="list", list=identity)
            link("explore", tr("Axes"), vectors=context.ref.id, view="axes", plot=identity)
    st.caption(
        tr(
            "To use a saved list on Axes, Bias, Map or Contrast, choose it from the menu beside a box of"
            " words."
        )
    )


def _edit_box(label: str, opened: _EditedList, verdict: str, height: int) -> None:
    """An edit counts as the words put in and taken out, so it undoes no change made elsewhere meanwhile."""
    words = opened.held.words if verdict == "accept" else opened.held.rejected
    before = examples.as_typed(words[-MAX_IN_BOX:])
    key = f"list-{verdict}-{opened.identity}-{hash(before)}"

    def edited() -> None:
        old, new = split_words(before), split_words(st.session_state[key])
        known = set(old)
        opened.change(**{verdict: [word for word in new if word not in known]}, forget=list(known - set(new)))

    st.text_area(label, before, height, key=key, on_change=edited)
    if len(words) > MAX_IN_BOX:
        st.caption(
            tr("This box shows only the last {most:,} words. The saved list has them all.", most=MAX_IN_BOX)
        )


def _suggest(context: ExploreContext, opened: _EditedList) -> None:
    if not (found := suggestions(context.vectors, opened.held, SUGGESTED)):
        st.info(tr("No other word has a cosine above 0 to the list, so there is nothing to suggest."))
        return
    half = (len(found) + 1) // 2
    for column, part in zip(st.columns(2, gap="medium"), (found[:half], found[half:]), strict=True):
        with column:
            for suggestion in part:
                _row(suggestion, opened)
    words = [suggestion.word for suggestion in found]
    with st.container(horizontal=True):
        for verdict, label in (("accept", tr("Accept all these")), ("reject", tr("Reject all these"))):
            # By its words, so that a click which arrives late answers for none that came after them.
            key = f"all-{verdict}-{hash(tuple(words))}"
            st.button(label, key, on_click=opened.change, kwargs={verdict: words})
    st.caption(
        tr(
            "Suggestions are ranked by cosine similarity to the list's mean vector, minus up to half "
            "the mean vector of the rejected words (Rocchio's rule). Beside each suggestion is its "
            "nearest word in the list, and their cosine."
        )
    )


def _row(suggestion: Suggestion, opened: _EditedList) -> None:
    word = suggestion.word
    name = word.encode(errors="replace").hex()  # by word, so that a quick second click hits what it aimed at
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"item-suggested-{name}"):
        st.markdown(
            tr(
                "**{word}** &nbsp; :gray[:small[{like} {cosine}]]",
                word=plain(word),
                like=plain(suggestion.like),
                cosine=fixed(suggestion.cosine, 2),
            ),
            width="stretch",
        )
        for verdict, label in (("accept", tr(":green[Accept]")), ("reject", tr(":gray[Reject]"))):
            st.button(
                label, f"{verdict}-{name}", on_click=opened.change, kwargs={verdict: [word]}, type="tertiary"
            )
