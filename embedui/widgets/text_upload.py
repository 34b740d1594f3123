"""Adding a corpus: text is pasted or uploaded, prepared, and stored in the workspace."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.io.source import Upload, collected_warnings, warn
from embedcore.io.table import NO_TEXT, TWO_TEXTS
from embedcore.messages import msg
from embedcore.record.provenance import Provenance
from embedcore.text.corpus import Corpus, renamed
from embedcore.text.formats import TEXT_FORMATS
from embedcore.text.loading import PASTED, LoadedText, pasted_text, read_text
from embedui.frame import drafts
from embedui.frame.language import shown, tr
from embedui.frame.sections import NotReady, section
from embedui.session import session_workspace
from embedui.widgets import preparation_panel, uploads
from embedui.widgets.buttons import commit_button
from embedui.widgets.corpus_preview import about_reading, show_corpus, show_first_rows
from embedui.widgets.notices import about_retention
from embedui.widgets.uploads import pick_encoding

# No Chinese in the English sample: its segmenter would take 40 MB on every server that shows this page.
SAMPLE = msg(
    "Paste your own text over this. A line may hold many sentences, and a sentence may run over many "
    "lines. The preview shows the tokens that training will see.\n\nChinese is segmented into words "
    "automatically."
)
PASTE_BOX = "pasted-text"


def _formats_help() -> str:
    *formats, last = dict.fromkeys(format.label for format in TEXT_FORMATS if format.label)
    return msg("{formats} or {last}, alone or in a zip, tar or gzip file.", formats=formats, last=last)


def add_text(on_added: Callable[[str], None]) -> None:
    """`on_added` gets the new corpus's id. The page then runs again."""
    inputs, preview = st.columns([1, 2], gap="medium")
    with inputs:
        files = uploads.pick_files(
            tr("Upload text, tables or documents"), "corpus-files", several=True, help=_formats_help()
        )
        source = st.container()
        listed = _pick_metadata(files)
        pasted = "" if files else _paste_box(source)
        key = uploads.key_of(files)
        name = uploads.ask_name(uploads.name_of(files) or PASTED, key)
        preparation = preparation_panel.options("own")
        st.caption(shown(about_retention()))

    def prepared() -> tuple[Corpus, Provenance]:
        if files:
            reading, provenance = _read_files(files, listed, source)
            if reading.column:
                show_first_rows(reading)
            return preparation_panel.need_prepared(reading.name, reading.archive, preparation), provenance
        if not pasted.strip():
            st.caption(tr("Paste or upload text to see a preview of its tokens."))
            raise NotReady
        return preparation_panel.need_prepared(PASTED, pasted_text(pasted), preparation), Provenance(
            is_pasted=True
        )

    def use(read: tuple[Corpus, Provenance]) -> None:
        corpus, provenance = read
        on_added(session_workspace.get_session().add_corpus(renamed(corpus, name or corpus.name), provenance))
        uploads.release([*files, *listed])
        if not files:
            drafts.forget(PASTE_BOX)
            drafts.forget(f"name-{key}")

    with preview, section():
        given = (
            [file.digest for file in (*files, *listed)],
            pasted,
            preparation,
            st.session_state.get(f"chosen-{key}"),
        )
        corpus, _ = commit_button(tr("Use this corpus"), "use-corpus", given, prepared, use)
        show_corpus(corpus)


def prepare_again(
    corpus: Corpus, provenance: Provenance, min_count: int | None, on_added: Callable[[str], None]
) -> None:
    """The corpus as it is, with the options that make another from its text."""
    if not (corpus.originals and corpus.preparation):
        return show_corpus(corpus, min_count)
    held, before = corpus.originals.held, replace(corpus.preparation, found={})
    inputs, preview = st.columns([1, 2], gap="medium")
    with inputs:
        preparation = preparation_panel.options(f"again-{corpus.text_digest}", before)
        st.caption(
            tr("Change an option to preprocess this text again. The corpus that you have stays as it is.")
        )
    with preview, section():
        if preparation != before:
            corpus = commit_button(
                tr("Use as a new corpus"),
                "use-again",
                preparation,
                partial(preparation_panel.need_prepared, corpus.name, held, preparation),
                lambda made: on_added(session_workspace.get_session().add_corpus(made, provenance)),
            )
        show_corpus(corpus, min_count)


def _paste_box(place: DeltaGenerator) -> str:
    return place.text_area(tr("Or paste text"), shown(SAMPLE), height=150, **drafts.widget(PASTE_BOX))


def _pick_metadata(files: Sequence[uploads.Received]) -> list[uploads.Received]:
    about = msg(
        "A table with a row for each file: its name in one column, and its date, author and so on in "
        "the others. A file named metadata.csv among your texts is used automatically."
    )
    return uploads.pick_files(tr("Metadata table (optional)"), "corpus-metadata", help=about) if files else []


def _read(
    sources: list[Upload], column: str | None, encoding: str | None, metadata: Upload | None
) -> tuple[LoadedText, bool]:
    """With whether the text column is unclear. The page asks where the library would warn."""
    with collected_warnings() as said:
        reading = read_text(sources, column, encoding, metadata)
    others = [message for message in said if message.template not in (TWO_TEXTS.template, NO_TEXT.template)]
    for message in others:
        warn(message)
    return reading, len(others) < len(said)


def _read_files(
    files: Sequence[uploads.Received], listed: Sequence[uploads.Received], controls: DeltaGenerator
) -> tuple[LoadedText, Provenance]:
    key = uploads.key_of(files)
    row = controls.container(horizontal=True)
    encoding = pick_encoding(row, **drafts.widget(f"encoding-{key}"))
    sources, chosen = [file.upload for file in files], f"chosen-{key}"
    metadata = listed[0].upload if listed else None
    column = st.session_state.setdefault(chosen, drafts.get(chosen))

    def choose() -> None:
        """Only a choice is passed on: a guess that came back as one would lose its warnings."""
        st.session_state[chosen] = st.session_state[f"column-{key}"]
        drafts.save(chosen, st.session_state[chosen])

    try:
        reading, is_unclear = uploads.read(
            msg("Reading the text"),
            partial(_read, sources, column, encoding, metadata),
            [*files, *listed],
            column,
            encoding,
            len(listed),
        )
        st.session_state[f"columns-{key}"] = (reading.columns, None if is_unclear else reading.column)
    finally:  # a refused column must not take away the means to choose another
        columns, used = st.session_state.get(f"columns-{key}", ([], None))
        if columns:
            row.selectbox(
                tr("Text column"),
                columns,
                columns.index(used) if used in columns else None,
                placeholder=tr("Choose a column"),
                key=f"column-{key}",
                on_change=choose,
            )
    if is_unclear:
        st.info(tr("Which column holds the text? Choose it under **Text column**."))
        show_first_rows(reading, is_chosen=False)
        raise NotReady
    controls.caption(shown(about_reading(reading)))
    provenance = Provenance.of_files([source.name for source in sources], column, encoding, reading)
    return reading, replace(provenance, metadata=metadata.name if metadata else None)
