"""The papers that come with data in an archive or a folder: a README, a licence, a log."""

import re
from collections.abc import Iterable

from embedcore.files.source import File

NOTE = re.compile(
    r"(?i)(^|[/\\])(read_?me|licen[cs]e|copying|copyright|notice|citation|changelog)([-_.][^/\\]*)?$"
    r"|\.(md|rst|log|bib|cff|ya?ml|py|sh|md5|sha256)$"
)


def without_notes(files: Iterable[File]) -> list[File]:
    """All the files, if there is nothing else."""
    files = list(files)
    return [file for file in files if not NOTE.search(file.name)] or files
