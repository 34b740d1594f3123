"""The files inside folders and zip archives."""

import contextlib
import io
import os
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

from embedcore.errors import InputError
from embedcore.files.kinds import refuse_foreign_zip
from embedcore.files.source import File, Source, Upload, cannot_read, check_size, open_source
from embedcore.messages import msg_n

HIDDEN = re.compile(r"(^|[/\\])(\.(?!\.?[/\\])|__MACOSX|~\$|Thumbs\.db$|desktop\.ini$)")


def is_zip(file: File) -> bool:
    return file.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_workbook(file: File) -> bool:
    if not is_zip(file):
        return False
    with _archive(file) as archive:
        return "xl/workbook.xml" in archive.namelist()


def is_folder(source: Source) -> bool:
    # os.path does not raise where a path is too long or lacks permission.
    return isinstance(source, str | os.PathLike) and os.path.isdir(os.path.expanduser(source))  # noqa: PTH111, PTH112


@contextlib.contextmanager
def _archive(file: File) -> Iterator[zipfile.ZipFile]:
    with file.opened() as stream, zipfile.ZipFile(io.BytesIO(file.read()) if file.is_packed else stream) as z:
        yield z


def unpacked_bytes(file: File) -> int:
    """What a zip archive declares. zipfile never yields more than that, so a false size does no harm."""
    with _archive(file) as archive:
        return sum(member.file_size for member in archive.infolist())


@contextlib.contextmanager
def files_in(source: Source) -> Iterator[list[File]]:
    """The visible files of a folder or a zip archive in order of name, or else the one file itself."""
    with contextlib.ExitStack() as stack:
        if not isinstance(source, Upload) and is_folder(source):
            files = _folder_files(Path(source).expanduser())
        else:
            files = [open_source(source)]
            if is_zip(files[0]) and not is_workbook(files[0]):
                files = _zip_files(files[0].name, stack.enter_context(_archive(files[0])))
        yield files


@contextlib.contextmanager
def only_file(source: Source) -> Iterator[File]:
    """The file itself, or the single file of a zip archive."""
    if is_folder(source):
        raise InputError("{path} is a folder, not a file.", path=source)
    with files_in(source) as files:
        if len(files) > 1:
            raise InputError(
                msg_n(
                    "The zip archive holds {count:,} file, {names}. Unpack it.",
                    "The zip archive holds {count:,} files, including {names}. Unpack it and choose one.",
                    len(files),
                    names=[file.name for file in files[:4]],
                )
            )
        yield files[0]


def folder_paths(folder: Path) -> list[Path]:
    """The visible files at any depth, in order of name."""

    def refuse(error: OSError) -> None:
        raise cannot_read(error.filename, error) from error

    paths: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not HIDDEN.search(name)]
        paths += [Path(parent, name) for name in names if not HIDDEN.search(name)]
    return [path for path in sorted(paths) if path.is_file()]


def _folder_files(folder: Path) -> list[File]:
    if not (paths := folder_paths(folder)):
        raise InputError("The folder {folder} is empty, or has only hidden files.", folder=folder)
    return [open_source(path) for path in paths]


def _zip_files(name: str, archive: zipfile.ZipFile) -> list[File]:
    refuse_foreign_zip(name, archive.namelist())
    members = [m for m in archive.infolist() if not m.is_dir() and not HIDDEN.search(m.filename)]
    if not members:
        raise InputError("The zip archive {name} is empty, or has only hidden files.", name=name)
    if any(member.flag_bits & 1 for member in members):
        raise InputError("{name} is encrypted with a password. Unpack it first.", name=name)
    check_size(name, sum(member.file_size for member in members))
    return [
        File(f"{name}/{member.filename}", partial(_open_member, archive, member), member.file_size, True)
        for member in sorted(members, key=lambda member: member.filename)
    ]


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # zipfile inflates the other methods without bound, whatever size was declared.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            "{name} is zipped by a method other than Deflate. Unpack it first.", name=member.filename
        )
    return archive.open(member)
