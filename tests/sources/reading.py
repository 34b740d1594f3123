"""What the Reader makes of a file, before anything is cleaned or cut into words."""

from embedcore.io import Upload
from embedcore.io.archives import files_in
from embedcore.text.documents import Rows
from embedcore.text.loading import DocumentReader


def documents(name, content, **options):
    reader = DocumentReader(**options)
    with files_in(Upload(name, content.encode() if isinstance(content, str) else content)) as files:
        each = (
            one
            for read in reader.read(files)
            for one in (read.documents() if isinstance(read, Rows) else [read])
        )
        found = [document._replace(passages=list(document.passages)) for document in each]
    reader.report()
    return found


def passages(name, content, **options):
    return [passage for document in documents(name, content, **options) for passage in document.passages]


def texts(name, content, **options):
    """Of the passages that cleaning keeps, each on one line."""
    kept = [p for p in passages(name, content, **options) if p.layout not in ("licence", "wrapper")]
    return [text for passage in kept if (text := " ".join(passage.text.split()))]


def placed(name, content, **options):
    return [(p.number, p.text.strip()) for p in passages(name, content, **options) if p.text.strip()]
