"""The files inside folders, and zip and tar archives."""

import contextlib
import io
import os
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, cast

from embedcore.errors import InputError
from embedcore.io.signatures import TAR, UnreadableFile, has_signature, refuse_unsupported_zip
from embedcore.io.source import File, Source, Upload, cannot_read, check_size, open_source
from embedcore.messages import msg_n
from embedcore.resources.limits import limits, profile

HIDDEN = re.compile(r"(^|[/\\])(\.(?!\.?[/\\])|__MACOSX|~\$|Thumbs\.db$|desktop\.ini$)")


def is_zip(file: File) -> bool:
    return file.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_tar(file: File) -> bool:
    # The oldest format has no signature.
    return has_signature(TAR, file.head) or (file.suffix in (".tar", ".tgz") and file.head[99:100] == b"\0")


def is_workbook(file: File) -> bool:
    return _zip_holds(file, r"xl/workbook\.xml")


def is_word_document(file: File) -> bool:
    return _zip_holds(file, r"word/document\d*\.xml")  # Word on the web numbers it


def is_archive(file: File) -> bool:
    return is_tar(file) or (is_zip(file) and not is_workbook(file) and not is_word_document(file))


def _zip_holds(file: File, pattern: str) -> bool:
    if not is_zip(file):
        return False
    with _archive(file) as archive:
        return any(re.fullmatch(pattern, member) for member in archive.namelist())


def is_folder(source: Source) -> bool:
    # os.path does not raise where a path is too long or lacks permission.
    return isinstance(source, str | os.PathLike) and os.path.isdir(os.path.expanduser(source))  # noqa: PTH111, PTH112


@contextlib.contextmanager
def _archive(file: File) -> Iterator[zipfile.ZipFile]:
    with file.opened() as stream:
        with _as_damage():
            archive = zipfile.ZipFile(io.BytesIO(file.read()) if file.is_packed else stream)
        with archive:
            yield archive


@contextlib.contextmanager
def _as_damage() -> Iterator[None]:
    """zipfile raises these where an offset, a name or a version in a header is damaged."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, NotImplementedError, RuntimeError) as error:
        raise zipfile.BadZipFile(str(error)) from error


def unpacked_bytes(file: File) -> int:
    """What a zip archive declares. zipfile never yields more than that, so a false size does no harm."""
    with _archive(file) as archive:
        for member in archive.infolist():
            _require_deflate(file.name, member)
        return sum(member.file_size for member in archive.infolist())


@contextlib.contextmanager
def files_in(source: Source, unpacks: Callable[[File], bool] = is_archive) -> Iterator[list[File]]:
    """The visible files of a folder or an archive in order of name, or else the one file itself."""
    with contextlib.ExitStack() as stack:
        if not isinstance(source, Upload) and is_folder(source):
            files = _folder_files(Path(source).expanduser())
        else:
            files = [open_source(source)]
            if unpacks(files[0]):
                files = stack.enter_context(members_of(files[0]))
        yield files


@contextlib.contextmanager
def members_of(archive: File) -> Iterator[list[File]]:
    """The visible files of a zip or tar archive, in order of name."""
    if is_tar(archive):
        with _tar(archive) as tar:
            yield _tar_files(archive.name, tar)
    else:
        with _archive(archive) as zipped:
            yield _zip_files(archive.name, zipped)


@contextlib.contextmanager
def single_file(source: Source) -> Iterator[File]:
    """The file itself, or the single file of an archive."""
    if is_folder(source):
        raise InputError("{path} is a folder, not a file.", path=source)
    with files_in(source) as files:
        if len(files) > 1:
            raise InputError(
                msg_n(
                    "The archive holds {count:,} file, {names}. Unpack it.",
                    "The archive holds {count:,} files, including {names}. Unpack it and choose one.",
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
    return [replace(open_source(path), name=path.relative_to(folder).as_posix()) for path in paths]


def check_file_count(name: str, count: int) -> None:
    """Empty files cost time and memory, but count nothing towards the limit on size."""
    if count > (limit := limits().archive_files):
        raise InputError(
            "{name} holds too many files: the limit is {limit:,}. Use a part of it.", name=name, limit=limit
        )


def _zip_files(name: str, archive: zipfile.ZipFile) -> list[File]:
    check_file_count(name, len(archive.infolist()))
    refuse_unsupported_zip(name, archive.namelist())
    members = [m for m in archive.infolist() if not m.is_dir() and not HIDDEN.search(m.filename)]
    if not members:
        raise UnreadableFile("The zip archive {name} is empty, or has only hidden files.", name=name)
    if any(member.flag_bits & 1 for member in members):
        raise UnreadableFile("{name} is encrypted with a password. Unpack it first.", name=name)
    check_size(name, sum(member.file_size for member in members))
    return [
        File(f"{name}/{member.filename}", partial(_open_member, archive, member), member.file_size, True)
        for member in sorted(members, key=lambda member: member.filename)
    ]


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    _require_deflate(member.filename, member)
    with _as_damage():
        return archive.open(member)


def _require_deflate(name: str, member: zipfile.ZipInfo) -> None:
    # zipfile inflates the other methods without bound, whatever size was declared.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("{name} is zipped by a method other than Deflate. Unpack it first.", name=name)


@contextlib.contextmanager
def _tar(file: File) -> Iterator[tarfile.TarFile]:
    check_size(file.name, file.size)
    with contextlib.ExitStack() as stack:
        stream = stack.enter_context(file.opened())
        if file.is_packed:  # every step back in a compressed stream would start it again
            if profile() == "hosted":  # a visitor's data never reaches the disk
                copy: IO[bytes] = io.BytesIO()
            else:
                copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, copy)
            stream = copy
            stream.seek(0)
        tar = stack.enter_context(tarfile.open(fileobj=stream, mode="r:", errors="replace"))
        for count, _ in enumerate(tar, 1):
            check_file_count(file.name, count)
        stream.seek(tar.offset)
        if any(stream.read(tarfile.BLOCKSIZE)):  # tarfile takes a broken header for the end
            raise InputError("{name} is a tar archive that is damaged or cut off.", name=file.name)
        yield tar


def _tar_files(name: str, tar: tarfile.TarFile) -> list[File]:
    members = {m.name.removeprefix("./"): m for m in tar if m.isfile() and not HIDDEN.search(m.name)}
    if not members:
        raise UnreadableFile(
            "The tar archive {name} is empty, or has only hidden files and links.", name=name
        )
    check_size(name, sum(member.size for member in members.values()))
    return [
        File(f"{name}/{path}", partial(_open_tar_member, tar, members[path]), members[path].size, True)
        for path in sorted(members)
    ]


def _open_tar_member(tar: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    return cast(IO[bytes], tar.extractfile(member))


DOCUMENTATION = re.compile(
    r"(?i)(^|[/\\])(read_?me|licen[cs]e|copying|copyright|notice|citation|changelog)([-_.][^/\\]*)?$"
    r"|\.(md|rst|log|bib|cff|ya?ml|py|sh|md5|sha256)$"
)


def without_documentation(files: Iterable[File]) -> list[File]:
    """Without any README, licence or log, unless there is nothing else."""
    files = list(files)
    return [file for file in files if not DOCUMENTATION.search(file.name)] or files
