"""Jobs that read a visitor's files, and the downloads whose size depends on the data."""

import io
import zipfile
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
from streamlit.typing import UploadedFile

from embedcore.io import Upload
from embedcore.io.safe_csv import rows_to_csv
from embedcore.io.source import collected_warnings, reading_cost, upload_cost
from embedcore.maps.map_files import MAX_WITH_NEIGHBOURS
from embedcore.messages import Message, msg
from embedcore.record.script import Attachment
from embedcore.tasks.costs import split_cost, splitting_cost
from embedcore.tasks.parallel import Parallel, split_pairs
from embedcore.tasks.splits import split_at_random, split_by_sizes
from embedcore.tasks.task import Task
from embedcore.text.corpus import Corpus, original_sentences
from embedcore.text.documents import DocumentStore
from embedcore.text.labelled import Labelled
from embedcore.text.parallel import Pairs
from embedcore.text.preparation import Preparation
from embedcore.vectors.formats.saving import export, writable_formats, writers_for
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.base import Workspace
from embedcore.workspace.item import Item
from embedcore.workspace.project_file import write_project
from embedcore.workspace.project_import import ImportResult, import_project
from embedui.frame.downloads import Download, file_cost
from embedui.jobs.costs import neighbours_cost, originals_cost
from embedui.jobs.request import current_job, job

T = TypeVar("T")


@job(
    lambda label, *_: label,
    cost=lambda label, reader, files, size, _: reading_cost(size).then(*map(upload_cost, files)),
    key=lambda label, reader, files, size, content: (label, content),
)
def read_files(
    label: str, reader: Callable[[], T], files: list[Upload], size: int, content: object
) -> tuple[T, list[Message]]:
    """With the reader's warnings. `size` is the bytes that it reads apart from the files."""
    with collected_warnings() as said:
        return reader(), said


@job(
    msg("Splitting the table into training, validation and test sets"),
    cost=lambda table, *_: split_cost(len(table.texts), sum(map(len, table.texts))),
    key=lambda table, *rest: rest,
)
def split_labelled(
    table: Labelled, name: str, sizes: tuple[int, int, int] | None, preparation: Preparation, content: object
) -> Task:
    """`content` names the table's files and columns."""
    given = (name, table.texts, table.labels)
    split = (
        split_by_sizes(*given, sizes, preparation) if sizes else split_at_random(*given, None, preparation)
    )
    return split.task


@job(
    msg("Splitting the sentence pairs"),
    cost=lambda table, *_: splitting_cost(table.source, table.target),
    key=lambda table, *rest: rest,
)
def split_parallel(table: Pairs, name: str, preparation: Preparation, content: object) -> Parallel:
    languages = (table.source_column, table.target_column)
    return split_pairs(name, table.source, table.target, languages, preparation)


@job(
    msg("Opening the project"),
    cost=lambda workspace, file: reading_cost(file.size, 0.1),
    key=lambda workspace, file: (workspace.id, file.file_id),
)
def open_project(workspace: Workspace, file: UploadedFile) -> ImportResult:
    return import_project(workspace, io.BytesIO(file.getvalue()), file.name, current_job().report)


def _vector_bytes(vectors: Vectors, suffix: str) -> bytes:
    if not writable_formats()[suffix].sidecar:
        return export(vectors, suffix)[suffix]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for ending, writer in writers_for(vectors, suffix).items():
            with archive.open(f"vectors{ending}", "w") as member:
                member.writelines(writer(vectors))
    return buffer.getvalue()


def vector_file(vectors: Vectors, suffix: str, stem: str) -> Download:
    format = writable_formats()[suffix]
    name, make = f"{stem}{'.zip' if format.sidecar else suffix}", partial(_vector_bytes, vectors, suffix)
    labels = 10 * len(vectors) * len(vectors.origin.metadata)
    if format.lossless:
        cost = file_cost(format.size(vectors) + labels, copies=3.2, seconds_a_megabyte=0.01)
    else:
        size = format.size(vectors) + 150 * len(vectors) + labels
        cost = file_cost(size, copies=1.4 if format.sidecar else 2.2)
    # The digest leaves out the origin, and with it names and labels that may be the visitor's own.
    origin = id(vectors.origin) if format.lossless or labels else None
    return Download(name, make, cost, (vectors.digest, suffix, origin))


def _project_bytes(workspace: Workspace, items: Sequence[Item] | None) -> bytes:
    stream = io.BytesIO()
    write_project(workspace, stream, items)
    return stream.getvalue()


def project_file(workspace: Workspace, stem: str, items: Sequence[Item] | None = None) -> Download:
    sizes = [item.size for item in items or workspace.items()]
    cost = file_cost(sum(sizes)).plus(0, 3 * max(sizes, default=0))
    return Download(f"{stem}_project.zip", partial(_project_bytes, workspace, items), cost)


def documents_csv(archive: DocumentStore) -> bytes:
    """A row for each document, uncleaned, with the other columns of its table."""
    documents, header = range(archive.document_count), ["file", "text"]
    for name in (names := archive.header.names):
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


def documents_file(archive: DocumentStore, stem: str) -> Download:
    longest = int(archive.document_bytes().max(initial=0))  # a string may take four bytes a letter
    cost = file_cost(archive.nbytes, seconds_a_megabyte=0.15).plus(0, 14 * longest)
    return Download(f"{stem}.csv", partial(documents_csv, archive), cost)


def tokens_file(corpus: Corpus, stem: str) -> Download:
    cost = file_cost(corpus.spelled_bytes, seconds_a_megabyte=0.1)
    return Download(f"{stem}_tokens.txt", partial(token_lines, corpus), cost)


def sentences_file(corpus: Corpus, numbers: np.ndarray, stem: str) -> Download:
    tokens = int((corpus.offsets[numbers + 1] - corpus.offsets[numbers]).sum())
    size = (corpus.originals and corpus.originals.written_bytes(numbers)) or 12 * tokens
    cost = file_cost(size + 60 * len(numbers), seconds_a_megabyte=0.2)
    opening = originals_cost(corpus)
    cost = cost.plus(opening.seconds, opening.peak_bytes)
    return Download(f"{stem}_sentences.csv", partial(sentences_csv, corpus, numbers), cost)


def sentences_csv(corpus: Corpus, numbers: np.ndarray) -> bytes:
    """With the other columns of a table, under their own names unless those are taken."""
    originals, header = corpus.originals, ["sentence", "source"]
    names = originals.archive.header.names if originals else []
    for name in names:
        header.append(f"{name}_2" if name in header else name)
    rows = (
        [row.sentence, row.source, *(row.fields.get(name, "") for name in names)]
        for row in original_sentences(corpus, numbers)
    )
    return rows_to_csv(header, rows)


def attached_file(attached: Attachment) -> Download:
    return Download(attached.name, attached.content, file_cost(attached.size, copies=3.2))


def map_file(
    name: str, make: Callable[[], bytes], labels: Sequence[str], vectors: Vectors | None
) -> Download:
    """A map as one HTML file. A small one lists the neighbours of each of its words."""
    if vectors is not None and len(labels) <= MAX_WITH_NEIGHBOURS:
        return Download(name, make, neighbours_cost(len(labels), vectors).plus(0, 1000 * len(labels)))
    return Download(name, make, file_cost(len(labels) * (20 + 3 * max(map(len, labels[:200]))), copies=5))
