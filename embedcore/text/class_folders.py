"""One folder for each class and one file for each text, as the IMDB and 20 Newsgroups downloads have."""

import re
from collections.abc import Sequence

from embedcore.errors import InputError
from embedcore.io.archives import DOCUMENTATION
from embedcore.io.decoding import Decoder
from embedcore.io.signatures import UnreadableFile
from embedcore.io.source import File, check_size, require_memory_to_read, warn
from embedcore.io.table import table_suffixes
from embedcore.messages import msg, msg_n
from embedcore.text.formats.mail import is_mail, read_mail
from embedcore.text.two_columns import normalise_cell

Placed = tuple[Sequence[str], File]  # the folders above a file, and the file
SPLIT = re.compile(r"(?i)(.*[-_ ])?(train(ing)?|test(ing)?|dev|val(id(ation)?)?)([-_ ]?(set|data))?")
UNLABELLED = ("unsup", "unlabeled", "unlabelled")


def read_class_folders(
    name: str, files: list[File], encoding: str | None
) -> tuple[list[str], list[str], str]:
    """The texts, their labels, and the encoding of the first."""
    classed = _classed(name, [(re.split(r"[/\\]", file.name)[:-1], file) for file in files])
    size = sum(file.size for _, file in classed)
    check_size(name, size)
    require_memory_to_read(name, 4 * size)
    texts, labels, unread = [], [], []
    used = note = None
    decoder = Decoder(encoding)
    for label, file in classed:
        try:
            if is_mail(file):  # its headers may name its class
                mail = read_mail(file, decoder)
                text, note = normalise_cell(" ".join(row[-1] for _, row in mail.rows())), note or mail.note
            else:
                decoded = decoder.decode(file)
                text, used = normalise_cell("".join(decoded.lines())), used or decoded.encoding
        except UnreadableFile as refusal:
            unread.append(refusal.message)
            continue
        if text:
            texts.append(text)
            labels.append(normalise_cell(label))
        else:
            unread.append(msg("{name} is empty.", name=file.name))
    if not texts:
        raise InputError("{name} has no file with readable text. {cause}", name=name, cause=unread[0])
    decoder.report()
    if note:
        warn(note)
    if unread:
        warn(
            msg_n(
                "{name}: skipped {count:,} file without readable text. {cause}",
                "{name}: skipped {count:,} files without readable text. The first: {cause}",
                len(unread),
                name=name,
                cause=unread[0],
            )
        )
    return texts, labels, used or "utf-8"


def _classed(name: str, placed: list[Placed]) -> list[tuple[str, File]]:
    """The classes are the first level at which the folders branch, unless they branch into train and test."""
    depth = 0
    while len(folders := _folders_at(placed, depth)) == 1:
        depth += 1
    splits = folders if all(map(SPLIT.fullmatch, folders)) else []
    if splits:
        depth += 1
    classes = set(_folders_at(placed, depth)) - set(UNLABELLED)
    classed = [(path[depth], file) for path, file in placed if len(path) > depth and path[depth] in classes]
    suffixes = table_suffixes()
    tables = [file for _, file in classed if file.suffix in suffixes]
    if len(classes) < 2 or 2 * len(tables) >= len(classed):
        raise InputError(
            "{name} holds {count:,} files, including {names}. Give one table, or a folder for each of two "
            "or more classes with a file for each text.",
            name=name,
            count=len(placed),
            names=[file.name for _, file in placed[:4]],
        )
    if splits:
        warn(
            msg(
                "{name}: the texts under {splits} were read as one set. To keep them apart, give each "
                "folder alone.",
                name=name,
                splits=splits,
            )
        )
    taken = {file for _, file in classed}
    if left := [file.name for _, file in placed if file not in taken and not DOCUMENTATION.search(file.name)]:
        warn(
            msg_n(
                "{name}: skipped {count:,} file that is in no class, {example}.",
                "{name}: skipped {count:,} files that are in no class, such as {example}.",
                len(left),
                name=name,
                example=left[0],
            )
        )
    return classed


def _folders_at(placed: list[Placed], depth: int) -> list[str]:
    return sorted({path[depth] for path, _ in placed if len(path) > depth})
