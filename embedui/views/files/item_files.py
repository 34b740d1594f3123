"""An item of the shelf as files to download. Each is only made when its button is clicked."""

import io
from functools import partial
from pathlib import PurePosixPath

import numpy as np

from embedcore.files.safe_csv import rows_to_csv
from embedcore.text.archive import Archive
from embedcore.text.corpus import Corpus
from embedcore.workspace.item import Item
from embedcore.workspace.run_spec import corpus_id_of
from embedui.frame.downloads import Download, file_cost
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.frame.navigation import link
from embedui.session.session_workspace import get_session
from embedui.session.vectors_ref import VectorsRef
from embedui.views.files.project_file import export_button
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem, vector_downloads


def offer_files(item: Item, label: str) -> None:
    own = get_session()
    if item.kind in ("vectors", "run"):
        vector_downloads(VectorsRef(item.id).vectors(), "shelf", name=label)
        link("files", tr("Details"), view="vectors", vectors=item.id)
    elif item.kind == "corpus":
        corpus, stem = own.corpora[item.id], file_stem(label)
        if originals := corpus.originals:
            _button(tr("Text as read"), documents_file(originals.archive, stem))
        _button(tr("Tokens"), tokens_file(corpus, stem))
        runs = [run for run in own.workspace.items("run") if corpus_id_of(run.id) == item.id]
        export_button(tr("With its runs, as a project"), label, own.workspace.with_sources([item, *runs]))
    elif item.kind == "word_list":
        _button(tr("One word a line"), Download(f"{file_stem(label)}.txt", own.workspace.load(item).to_text))
    elif item.kind == "figure":
        own.workspace.load(item)
        export_button(tr("As a project"), label, [item])
    else:
        for place, upload in enumerate(own.workspace.load(item)):
            name = PurePosixPath(upload.name).name
            _button(plain(name), Download(name, partial(bytes, upload.data)), key=f"download-{place}")


def _button(label: str, download: Download, key: str | None = None) -> None:
    download_button(label, download, key=key, icon=":material/download:")


def documents_file(archive: Archive, stem: str) -> Download:
    longest = int(archive.document_bytes().max(initial=0))  # a string may take four bytes a letter
    cost = file_cost(archive.nbytes, seconds_a_megabyte=0.15).plus(0, 14 * longest)
    return Download(f"{stem}.csv", partial(documents_csv, archive), cost)


def tokens_file(corpus: Corpus, stem: str) -> Download:
    cost = file_cost(corpus.spelled_bytes, seconds_a_megabyte=0.1)
    return Download(f"{stem}_tokens.txt", partial(token_lines, corpus), cost)


def documents_csv(archive: Archive) -> bytes:
    """A row for each document, uncleaned, with the other columns of its table."""
    documents, header = range(archive.document_count), ["file", "text"]
    for name in (names := archive.field_names(documents)):
        header.append(f"{name} (column)" if name in header else name)  # not translated
    starts = np.searchsorted(archive.document_of, np.arange(len(documents) + 1))

    def row(document: int) -> list[str]:
        text = "\n\n".join(archive.passage(i).text for i in range(*starts[document : document + 2]))
        fields = archive.fields(document)
        return [archive.file(document), text, *(fields.get(name, "") for name in names)]

    return rows_to_csv(header, map(row, documents))


def token_lines(corpus: Corpus) -> bytes:
    """One sentence a line, as training sees it."""
    lines = io.BytesIO()
    lines.writelines(f"{' '.join(sentence)}\n".encode(errors="replace") for sentence in corpus.sentences())
    return lines.getvalue()
