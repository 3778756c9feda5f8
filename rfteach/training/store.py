"""The run database: one SQLite file, and the locks by which a worker shows that it lives."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

APPLICATION, VERSION = int.from_bytes(b"rfte"), 2
PATIENCE = 60  # seconds to wait for another process to let go of the database
MOST_BYTES = 999_000_000  # SQLite allows a row 1,000 MB
_SCHEMA = [
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY, status TEXT NOT NULL, source TEXT NOT NULL, target TEXT NOT NULL,
        options TEXT NOT NULL, data_hash TEXT NOT NULL, submitted TEXT NOT NULL,
        attempts INTEGER NOT NULL DEFAULT 0, reason TEXT, evidence TEXT)""",
    """CREATE TABLE tables (
        run INTEGER PRIMARY KEY, kind TEXT NOT NULL, content BLOB NOT NULL, sha256 TEXT)""",
    "CREATE TABLE models (run INTEGER PRIMARY KEY, content BLOB NOT NULL)",
    f"PRAGMA application_id = {APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
]


@contextmanager
def transaction(
    path: Path, write: bool = False, patience: float | None = None
) -> Iterator[sqlite3.Connection]:
    """All that is done inside happens, or none of it. Only writing creates or upgrades the file.

    A fault of the machine, such as a full disk or a busy database, is an OSError.
    """
    new = not path.exists() or not path.stat().st_size
    place, seconds = ":memory:" if new and not write else path, patience or PATIENCE
    try:
        with closing(sqlite3.connect(place, timeout=seconds, isolation_level=None)) as db, db:
            db.row_factory = sqlite3.Row
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _prepare(db, path, write)
            yield db
    except sqlite3.OperationalError as error:
        raise OSError(f"Cannot use {str(path)!r} just now: {error}") from None
    except sqlite3.DatabaseError as error:
        raise ValueError(f"Cannot use {str(path)!r} as a run database: {error}") from None


def _prepare(db: sqlite3.Connection, path: Path, write: bool) -> None:
    if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        for statement in _SCHEMA:
            db.execute(statement)
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
        raise ValueError(f"{str(path)!r} is another program's database")
    if (version := db.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
        raise ValueError(f"{str(path)!r} has the newer format {version}. Upgrade rfteach")
    if write and version == 1:
        db.create_function("sha256", 1, sha256)
        db.execute("ALTER TABLE tables ADD COLUMN sha256 TEXT")
        db.execute("UPDATE tables SET sha256 = sha256(content)")
        db.execute(f"PRAGMA user_version = {VERSION}")


def sha256(content: bytes) -> str:
    """What a stored table is checked against."""
    return hashlib.sha256(content).hexdigest()


def check_fits(what: str, content: bytes) -> None:
    """Refuse a value that SQLite cannot hold."""
    if len(content) > MOST_BYTES:
        raise ValueError(
            f"The {what} takes {len(content) / 1e6:,.0f} MB, and a run database holds at most "
            f"{MOST_BYTES / 1e6:,.0f} MB in one piece. Use `train`, and save the model as a file"
        )


def lock_file(path: Path, run: int) -> Path:
    """The empty file that is locked while this run trains. Only a worker that dies leaves it."""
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
