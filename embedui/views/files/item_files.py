"""An item of the shelf as files to download. Each is only made when its button is clicked."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

import streamlit as st

from embedcore.files.safe_csv import to_csv
from embedcore.text.archive import Archive
from embedcore.text.corpus import Corpus
from embedcore.workspace.item import Item
from embedcore.workspace.run_id import corpus_in
from embedui.frame.language import tr
from embedui.frame.literal import plain
from embedui.frame.navigation import link
from embedui.views.files.project_file import export_button
from embedui.widgets.exports import file_stem, vector_downloads
from embedui.work.choices import Choice
from embedui.work.shelf import shelf


def offer_files(item: Item, label: str) -> None:
    own = shelf()
    if item.kind in ("vectors", "run"):
        vector_downloads(Choice(item.id).vectors(), "shelf", name=label)
        link("files", tr("Details"), view="vectors", vectors=item.id)
    elif item.kind == "corpus":
        corpus, stem = own.corpora[item.id], file_stem(label)
        if originals := corpus.originals:
            _button(tr("Text as read"), lambda: documents_csv(originals.archive), f"{stem}.csv")
        _button(tr("Tokens"), partial(token_lines, corpus), f"{stem}_tokens.txt")
        runs = [run for run in own.workspace.items("run") if corpus_in(run.id) == item.id]
        export_button(tr("With its runs, as a project"), label, [item, *runs])
    elif item.kind == "word_list":
        _button(tr("One word a line"), own.workspace.load(item).to_text, f"{file_stem(label)}.txt")
    elif item.kind == "figure":
        own.workspace.load(item)
        export_button(tr("As a project"), label, [item])
    else:
        for place, upload in enumerate(own.workspace.load(item)):
            name = PurePosixPath(upload.name).name
            _button(plain(name), partial(bytes, upload.data), name, key=f"download-{place}")


def _button(label: str, content: Callable[[], bytes], name: str, key: str | None = None) -> None:
    st.download_button(label, content, name, key=key, on_click="ignore", icon=":material/download:")


def documents_csv(archive: Archive) -> bytes:
    """A row for each document, uncleaned, with the other columns of its table."""
    texts: list[list[str]] = [[] for _ in range(archive.document_count)]
    for number, document in enumerate(archive.document_of):
        texts[document].append(archive.passage(number).text)
    numbers = range(len(texts))
    columns = {"file": list(map(archive.file, numbers)), "text": ["\n\n".join(parts) for parts in texts]}
    fields = list(map(archive.fields, numbers))
    for name in dict.fromkeys(name for held in fields for name in held):
        heading = f"{name} (column)" if name in columns else name  # not translated
        columns[heading] = [held.get(name, "") for held in fields]
    return to_csv(columns)


def token_lines(corpus: Corpus) -> bytes:
    """One sentence a line, as training sees it."""
    lines = io.BytesIO()
    lines.writelines(f"{' '.join(sentence)}\n".encode(errors="replace") for sentence in corpus.sentences())
    return lines.getvalue()
