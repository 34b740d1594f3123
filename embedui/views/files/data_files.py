"""Importing and exporting vectors, and the catalogue of course data to download."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from embedcore.datasets import downloads
from embedcore.datasets.catalogue import CATALOGUE
from embedcore.datasets.downloads import DOWNLOADS
from embedcore.io import Source
from embedcore.messages import msg
from embedcore.resources.limits import format_bytes, limits
from embedcore.tasks.builtin import PAIRS, TASKS
from embedcore.vectors.loading import load_vectors
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.tables import strips
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.navigation import link
from embedui.frame.sections import section
from embedui.queries.remote_data import require_download
from embedui.session.records import record_of
from embedui.session.session_workspace import get_session
from embedui.views.files.captions import about_settings, about_vectors
from embedui.widgets import markup, uploads
from embedui.widgets.buttons import commit_button
from embedui.widgets.exports import vector_downloads
from embedui.widgets.notices import note_truncation
from embedui.widgets.pickers import pick_vectors
from embedui.widgets.record_panel import record_panel

TITLES = {
    "sentence_polarity": msg("Film review sentences"),
    "comtrans": msg("Europarl sentence pairs"),
    "senseval": msg("Senseval word senses"),
    "wordsim240": "WordSim-240",
    "wordsim297": "WordSim-297",
    "chinese_analogies": msg("Chinese analogies"),
}


def _describe(vectors: Vectors, key: str) -> None:
    st.write(shown(about_vectors(vectors)))
    markup.show(
        strips({word: vectors.vector(word) for word in vectors.words[:6]}),
        f"{key}-strips",
        title=tr("The vectors of the first words in the vocabulary"),
    )
    if settings := about_settings(vectors.origin.settings):
        st.caption(shown(settings))
    if losses := vectors.origin.losses:
        name = tr("mean loss")
        curve = {name: (list(range(1, len(losses) + 1)), losses)}
        markup.chart(
            charts.lines(curve, tr("epoch"), name, 170), f"{key}-losses", title=tr("Loss during training")
        )


def _ask_first_words(default: int = 0) -> int | None:
    label = tr("Read only the first N words (0 reads all)")
    return url.number(label, "first", default, 0, 10**9, step=10_000, width=280) or None


def _offer_file(
    name: str,
    reader: Callable[[], Vectors],
    files: Sequence[uploads.Received],
    first: int | None,
    size: int = 0,
) -> None:
    """Read the vectors, show them, and let a button add them to the workspace. `size`: see `uploads.read`."""

    label = uploads.ask_name(name, uploads.key_of(files) or name) or name

    def use(read: Vectors) -> None:
        url.put(view="shelf", added=get_session().add_vectors(read, label))
        uploads.release(files)

    vectors = commit_button(
        tr("Use these vectors"),
        "use-vectors",
        (name, [file.digest for file in files], first),
        partial(uploads.read, msg("Reading the vectors"), reader, files, name, first, size=size),
        use,
    )
    note_truncation(vectors, name)
    _describe(vectors, "imported")


def show_vector_files() -> None:
    left, right = st.columns(2, gap="large")
    with left, section():
        st.header(tr("Import vectors"), anchor=False)
        files = uploads.pick_files(
            tr(
                "A file of vectors: word2vec, GloVe, fastText .vec, CSV, NumPy, Embedding Projector or a"
                " saved run. It may be zipped."
            ),
            "vector-file",
        )
        with st.expander(tr("Add the words of a Projector tensor or a NumPy matrix")):
            labels = uploads.pick_files(tr("The metadata file, with one word on each line"), "label-file")
        first = _ask_first_words()
        if files:
            metadata: Source | None = labels[0].upload if labels else None
            reader = partial(load_vectors, files[0].upload, metadata, first)
            _offer_file(files[0].upload.name, reader, files + labels, first)
    with right, section():
        st.header(tr("Export vectors"), anchor=False)
        row = st.container(horizontal=True, vertical_alignment="bottom")
        with row:
            ref = pick_vectors(room=380)
        vectors = ref.vectors()
        with row:
            vector_downloads(vectors, name=ref.label)
        _describe(vectors, "exported")
        record_panel(partial(record_of, ref.id))


def _title(name: str) -> str:
    """Pretrained vectors are known by their published ids."""
    return CATALOGUE[name].title if name in CATALOGUE else TITLES.get(name, name)


def show_catalogue() -> None:
    for name, entry in DOWNLOADS.items():
        about, licence, action = st.columns([5, 4, 3], vertical_alignment="center")
        size, title = format_bytes(entry.size), _title(name)
        about.markdown(
            tr("**{name}** · {size}  \n{about}", name=plain(title), size=size, about=plain(entry.about))
        )
        facts = {"licence": plain(entry.licence), "checksum": plain(entry.checksum)}
        licence.caption(tr("Licence: {licence}  \nChecksum: {checksum}", **facts))
        below = st.container()
        with action, section():
            require_download(name, failures=below)
            _ready(name)
        if name == url.get("load") and entry.kind == "vectors" and downloads.is_present(name):
            with below, section():
                _load(name)


def _ready(name: str) -> None:
    kind = DOWNLOADS[name].kind
    if kind == "corpus":
        link("train", tr("Train on this corpus"), corpus=name)
    elif kind == "vectors":
        st.button(tr("Load these vectors"), key=f"load-{name}", on_click=partial(url.put, load=name))
    elif kind == "benchmark":
        link("evaluate", tr("Score Chinese vectors on this benchmark"))
    elif kind == "senses":
        link("context", tr("Use this data set"), view="measured", data="line")
    else:
        page, entries = ("tasks", TASKS) if kind == "labelled" else ("bilingual", PAIRS)
        data = next(key for key, used in entries.items() if used.download == name)
        link(page, tr("Use this data set"), data=data)


def _load(name: str) -> None:
    if most := limits().download_words:
        st.markdown(
            tr(
                "This server loads only the first {count:,} words, unless you set another number that fits "
                "its memory. On your own computer the app loads every word.",
                count=most,
            )
        )
    first = _ask_first_words(most or 0)
    size = min(downloads.DOWNLOADS[name].size, 400 * (first or 10**9))
    _offer_file(name, lambda: load_vectors(downloads.fetch(name), limit=first), [], first, size)
