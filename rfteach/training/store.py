"""The run database: one SQLite file, and the locks by which a worker shows that it lives."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

APPLICATION, VERSION = int.from_bytes(b"rfte"), 1
_SCHEMA = [
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY, status TEXT NOT NULL, source TEXT NOT NULL, target TEXT NOT NULL,
        options TEXT NOT NULL, data_hash TEXT NOT NULL, submitted TEXT NOT NULL,
        attempts INTEGER NOT NULL DEFAULT 0, reason TEXT, evidence TEXT)""",
    "CREATE TABLE tables (run INTEGER PRIMARY KEY, kind TEXT NOT NULL, content BLOB NOT NULL)",
    "CREATE TABLE models (run INTEGER PRIMARY KEY, content BLOB NOT NULL)",
    f"PRAGMA application_id = {APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
]


@contextmanager
def transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All that is done inside happens, or none of it. Only writing creates the file."""
    new = not path.exists() or not path.stat().st_size
    place = ":memory:" if new and not write else path
    try:
        with closing(sqlite3.connect(place, timeout=60, isolation_level=None)) as db, db:
            db.row_factory = sqlite3.Row
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _prepare(db, path)
            yield db
    except sqlite3.DatabaseError as error:
        raise ValueError(f"Cannot use {str(path)!r} as a run database: {error}") from None


def _prepare(db: sqlite3.Connection, path: Path) -> None:
    if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        for statement in _SCHEMA:
            db.execute(statement)
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
        raise ValueError(f"{str(path)!r} is another program's database")
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
        raise ValueError(f"{str(path)!r} has the newer format {version}. Upgrade rfteach")


def lock_file(path: Path, run: int) -> Path:
    """The empty file that is locked while this run trains."""
    return path.with_name(f"{path.name}-{run}.lock")


def try_lock(path: Path, run: int) -> sqlite3.Connection | None:
    """The run's lock, held until it is closed or its process dies; None if another has it.

    The system frees a dead process's locks at once, so no heartbeat or timeout is needed.
    """
    lock = sqlite3.connect(lock_file(path, run), timeout=0, isolation_level=None)
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        lock.close()
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return None
    return lock
