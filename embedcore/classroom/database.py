"""The SQLite file of all classes. docs/classroom.md describes its tables."""

import contextlib
import sqlite3
import threading
from collections.abc import Iterator
from pathlib import Path

from embedcore.errors import InputError
from embedcore.resources.limits import format_bytes, limits

FORMAT = 1  # the file's `user_version`
SCHEMA = f"""
BEGIN;
CREATE TABLE classes (
    code TEXT PRIMARY KEY, phrase TEXT NOT NULL UNIQUE, state TEXT NOT NULL, used REAL NOT NULL
);
CREATE TABLE students (
    id INTEGER PRIMARY KEY AUTOINCREMENT, class TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    name TEXT NOT NULL, folded TEXT NOT NULL, personal_code TEXT NOT NULL, UNIQUE (class, folded)
);
CREATE TABLE browsers (
    digest TEXT NOT NULL, class TEXT NOT NULL REFERENCES classes ON DELETE CASCADE,
    student INTEGER REFERENCES students ON DELETE CASCADE, chosen INTEGER NOT NULL,
    PRIMARY KEY (digest, class)
);
CREATE INDEX browsers_by_class ON browsers (class, student);
CREATE TABLE questions (
    class TEXT NOT NULL REFERENCES classes ON DELETE CASCADE, number INTEGER NOT NULL, poll TEXT NOT NULL,
    PRIMARY KEY (class, number)
);
CREATE TABLE answers (
    class TEXT NOT NULL REFERENCES classes ON DELETE CASCADE, question INTEGER NOT NULL,
    round INTEGER NOT NULL, student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    value TEXT NOT NULL, time REAL NOT NULL, PRIMARY KEY (class, question, round, student)
) WITHOUT ROWID;
CREATE INDEX answers_by_student ON answers (student);
CREATE TABLE attachments (
    class TEXT NOT NULL REFERENCES classes ON DELETE CASCADE, id TEXT NOT NULL, kind TEXT NOT NULL,
    title TEXT NOT NULL, about TEXT NOT NULL, size INTEGER NOT NULL, checksum TEXT NOT NULL,
    content BLOB NOT NULL, PRIMARY KEY (class, id)
);
CREATE TABLE hand_ins (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE, attachment TEXT NOT NULL,
    content TEXT NOT NULL, time REAL NOT NULL, PRIMARY KEY (student, attachment)
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""  # not translated


class StorageError(InputError):
    """The file could not be read or written. Unlike other refusals, trying again may help."""


class Database:
    """One connection for all threads. The file is made by the first write."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def rows(self, query: str, *values: object) -> list[tuple]:
        with self.lock, self._explaining():
            if not (self._connection or self.path.exists()):
                return []
            return self._connected().execute(query, values).fetchall()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """When the block has ended, its changes are on the disk."""
        with self.lock, self._explaining(), self._connected() as connection:
            yield connection

    def write(self, statement: str, *values: object) -> None:
        with self.transaction() as connection:
            connection.execute(statement, values)

    def erase_deleted(self) -> None:
        """Deleted rows are overwritten in the file, but the write-ahead log has copies until it is cut."""
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self.lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.path.touch(0o600)
            with contextlib.ExitStack() as on_failure:
                connection = sqlite3.connect(self.path, check_same_thread=False)
                on_failure.callback(connection.close)
                self._prepare(connection)
                on_failure.pop_all()
            self._connection = connection
        return self._connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        (version,), (page,) = (
            connection.execute(f"PRAGMA {name}").fetchone() for name in ("user_version", "page_size")
        )
        if version > FORMAT:
            raise StorageError("A newer version has stored the classes on this server. Upgrade embedcore.")
        settings = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")
        for setting in (*settings, f"max_page_count = {limits().classes_bytes // page}"):
            connection.execute(f"PRAGMA {setting}")
        if not version:
            connection.executescript(SCHEMA)

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise StorageError(
                    "Nothing was saved: the disk is full, or this server's classes have reached their limit "
                    "of {limit}.",
                    limit=format_bytes(limits().classes_bytes),
                ) from error
            cause = getattr(error, "strerror", None) or str(error)
            raise StorageError("The classes' database cannot be used: {cause}.", cause=cause) from error
