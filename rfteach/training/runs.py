"""Submit now, train later, recall when wanted: a queue of training runs in one file."""

import json
import os
import signal
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .evidence import Evidence
from .options import TrainOptions
from .store import check_fits, lock_file, sha256, transaction, try_lock

# Listing runs needs neither the engine nor scikit-learn, so methods import what they use.
if TYPE_CHECKING:
    from ..tables.table import Source
    from .model import Model

DATABASE = Path("rfteach-runs.db")
MOST_ATTEMPTS = 3
UNNAMED = "a table"
WAITING = "status IN ('queued', 'running')"


@dataclass(frozen=True, repr=False)
class Run:
    """A request to train, and what became of it.

    Attributes:
        id: Its number in the queue.
        status: "queued", "running", "succeeded", "failed" or "cancelled".
        source: The file's name, or "a table".
        target: The column to predict.
        options: The `TrainOptions` asked for.
        data_hash: A hash of the data, as they were read.
        submitted: When, in UTC.
        attempts: How many times a worker has begun it, unless it was stopped and put back.
        reason: Why it failed, or None.
        evidence: Its model's evidence once it has succeeded, or None.
    """

    id: int
    status: str
    source: str
    target: str
    options: TrainOptions
    data_hash: str
    submitted: str  # in UTC
    attempts: int
    reason: str | None
    evidence: Evidence | None

    def __repr__(self) -> str:
        outcome = f" ({self.reason})" if self.reason else ""
        if self.evidence:
            test = self.evidence.test
            name, score = ("ROC AUC", test.roc_auc) if self.evidence.classes else ("R²", test.r2)
            outcome = "" if score is None else f", test {name} {score:z.3f}"
        return f"Run {self.id}, {self.target!r} from {self.source}: {self.status}{outcome}"


class RunQueue:
    """Training runs in the SQLite file at `path`, which any number of processes may share.

    The default is "rfteach-runs.db", in the working folder.

    Example:
        >>> queue = rf.RunQueue("runs.db")
        >>> id = queue.submit(rf.datasets.load("penguins").table, "species")
        >>> [run.status for run in queue.work()]
        ['succeeded']
        >>> queue.recall(id).evidence.classes
        ['Adelie', 'Chinstrap', 'Gentoo']
    """

    def __init__(self, path: str | Path = DATABASE) -> None:
        self.path = Path(path).resolve()

    def submit(self, table: "Source", target: str, options: TrainOptions | None = None) -> int:
        """Check a request, queue it with its own copy of the data, and return the run's id.

        `table`, `target` and `options` are as for `train`. Nothing is trained yet.
        """
        from .examples import read_examples
        from .stored_tables import pack

        options = TrainOptions() if options is None else options
        kind, copy = pack(table)
        check_fits("table", copy.content)
        data = read_examples(copy if kind == "file" else table, target, options)
        source = copy.name or UNNAMED
        with transaction(self.path, write=True) as db:
            run = db.execute(
                "INSERT INTO runs (status, source, target, options, data_hash, submitted) "
                "VALUES ('queued', ?, ?, ?, ?, datetime('now'))",
                (source, data.target, json.dumps(asdict(options)), data.digest()),
            ).lastrowid
            stored = run, kind, copy.content, sha256(copy.content)
            db.execute("INSERT INTO tables VALUES (?, ?, ?, ?)", stored)
        assert run is not None
        return run

    def work(
        self,
        until_empty: bool = True,
        report: Callable[[Run], object] = lambda run: None,
        n_jobs: int | None = None,
    ) -> list[Run]:
        """Train the waiting runs, oldest first.

        Ctrl-C, SIGTERM or a fault of the machine (an OSError) stops it, and the run stays queued.

        Args:
            until_empty: Whether to return once no run is waiting. If not, wait for more.
            report: Called with each `Run` as it starts, and again as it ends.
            n_jobs: Workers for each forest, as for `train`.

        Returns:
            A list of the runs that it took, as they ended.
        """
        done = []
        with _sigterm_as_ctrl_c():
            while (taken := self._take()) or not until_empty:
                if not taken:
                    time.sleep(0.5)
                    continue
                run, lock = taken
                try:
                    report(self.run(run))
                    self._train(run, n_jobs)
                finally:
                    self._let_go(run, lock)
                done.append(self.run(run))
                report(done[-1])
        return done

    def runs(self) -> list[Run]:
        """A list of every `Run`, oldest first."""
        with transaction(self.path) as db:
            return [self._as_run(row) for row in db.execute("SELECT * FROM runs ORDER BY id")]

    def run(self, id: int) -> Run:
        """The `Run` with this `id`, as it stands now."""
        with transaction(self.path) as db:
            row = db.execute("SELECT * FROM runs WHERE id = ?", (str(id),)).fetchone()
            if row is None:
                raise ValueError(f"There is no run {id} in {self.path.name}")
            return self._as_run(row)

    def recall(self, id: int) -> "Model":
        """The `Model` of the run with this `id`, which must have succeeded."""
        from .model import from_bytes

        run = self.run(id)
        with transaction(self.path) as db:
            row = db.execute("SELECT content FROM models WHERE run = ?", (run.id,)).fetchone()
        if row is None:
            raise ValueError(f"There is no model to recall. {run}")
        return from_bytes(row[0], f"The model of run {id}")

    def cancel(self, id: int) -> None:
        """Withdraw the run with this `id`. If a worker has begun it, the result is thrown away."""
        run = self.run(id)
        with transaction(self.path, write=True) as db:
            if not _end(db, run.id, "cancelled"):
                raise ValueError(f"It is too late to cancel. {run}")

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.runs())) or f"There are no runs in {self.path.name}."

    def _take(self) -> tuple[int, sqlite3.Connection] | None:
        """The oldest run that no living worker holds. Workers come through here one at a time."""
        with transaction(self.path, write=True) as db:
            self._requeue(db)
            waiting = db.execute(f"SELECT id, attempts FROM runs WHERE {WAITING} ORDER BY id")
            for run, attempts in waiting.fetchall():
                if not (lock := try_lock(self.path, run)):
                    continue
                if attempts < MOST_ATTEMPTS:
                    start = "UPDATE runs SET status = 'running', attempts = attempts + 1"
                    db.execute(f"{start} WHERE id = ?", (run,))
                else:
                    reason = f"its worker died {attempts} times, perhaps for lack of memory"
                    _end(db, run, "failed", reason)
                return run, lock
        return None

    def _let_go(self, id: int, lock: sqlite3.Connection) -> None:
        """Remove the lock file, which a full disk allows, and if possible tell the database."""
        with closing(lock), suppress(OSError):
            if os.name == "nt":  # which removes no open file
                lock.close()
            lock_file(self.path, id).unlink()
            with transaction(self.path, write=True, patience=1) as db:
                self._requeue(db)

    def _requeue(self, db: sqlite3.Connection) -> None:
        """A run whose worker let go of it was not at fault, so that attempt does not count."""
        for (run,) in db.execute("SELECT id FROM runs WHERE status = 'running'").fetchall():
            if not lock_file(self.path, run).exists():
                undo = "UPDATE runs SET status = 'queued', attempts = max(0, attempts - 1)"
                db.execute(f"{undo} WHERE id = ?", (run,))

    def _train(self, id: int, n_jobs: int | None) -> None:
        from ..tables.table import File
        from .model_file import to_bytes
        from .procedure import train
        from .stored_tables import unpack

        if (run := self.run(id)).status != "running":
            return
        with transaction(self.path) as db:
            stored = db.execute("SELECT * FROM tables WHERE run = ?", (id,)).fetchone()
        try:
            if sha256(stored["content"]) != stored["sha256"]:
                raise ValueError("its stored table is damaged: the hash differs. Submit it again")
            copy = File(None if run.source == UNNAMED else run.source, stored["content"])
            model = train(unpack(stored["kind"], copy), run.target, run.options, n_jobs=n_jobs)
            check_fits("model", content := to_bytes(model))
        except OSError:  # the machine's fault, which would fail every run behind this one too
            raise
        except Exception as error:  # one bad run must not stop those behind it
            with transaction(self.path, write=True) as db:
                _end(db, id, "failed", str(error) or type(error).__name__)
            return
        with transaction(self.path, write=True) as db:
            if _end(db, id, "succeeded", evidence=model.evidence.to_json()):
                db.execute("INSERT INTO models VALUES (?, ?)", (id, content))
                learnt = model.evidence.data_hash  # a later release may read the table otherwise
                db.execute("UPDATE runs SET data_hash = ? WHERE id = ?", (learnt, id))

    def _as_run(self, row: sqlite3.Row) -> Run:
        fields: dict[str, Any] = dict(row)
        if row["status"] == "running" and not lock_file(self.path, row["id"]).exists():
            fields |= {"status": "queued", "attempts": max(0, row["attempts"] - 1)}
        try:
            fields["options"] = TrainOptions(**json.loads(row["options"]))
            fields["evidence"] = row["evidence"] and Evidence.from_dict(json.loads(row["evidence"]))
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"The record of run {row['id']} is damaged: {error}") from None
        return Run(**fields)


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    """Unless the program has its own handler, or this thread may not set one."""
    is_main = threading.current_thread() is threading.main_thread()
    ours = is_main and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    if ours:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        if ours:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _end(
    db: sqlite3.Connection,
    id: int,
    status: str,
    reason: str | None = None,
    evidence: str | None = None,
) -> bool:
    """Give a run its last status, unless it already has one."""
    update = f"UPDATE runs SET status = ?, reason = ?, evidence = ? WHERE id = ? AND {WAITING}"
    return db.execute(update, (status, reason, evidence, id)).rowcount == 1
