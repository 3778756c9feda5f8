"""Submit now, train later, recall when wanted: a queue of training runs in one file."""

import json
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .evidence import Evidence
from .options import TrainOptions
from .store import lock_file, transaction, try_lock

# Listing runs needs neither the engine nor scikit-learn, so methods import what they use.
if TYPE_CHECKING:
    from .model import Model
    from .reading import Source

DATABASE = Path("rfteach-runs.db")
MOST_ATTEMPTS = 3
WAITING = "status IN ('queued', 'running')"


@dataclass(frozen=True, repr=False)
class Run:
    """A request and what became of it: queued, running, succeeded, failed or cancelled."""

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
    """Runs in the SQLite file at `path`, which any number of processes may share."""

    def __init__(self, path: str | Path = DATABASE) -> None:
        self.path = Path(path).resolve()

    def submit(self, table: "Source", target: str, options: TrainOptions | None = None) -> int:
        """Check the request and queue it with its own copy of the data. Nothing is trained."""
        from .examples import read_examples
        from .reading import pack

        options = TrainOptions() if options is None else options
        kind, content = pack(table)
        data = read_examples(content if kind == "file" else table, target, options)
        source = Path(table).name if isinstance(table, str | Path) else "a table"
        with transaction(self.path, write=True) as db:
            run = db.execute(
                "INSERT INTO runs (status, source, target, options, data_hash, submitted) "
                "VALUES ('queued', ?, ?, ?, ?, datetime('now'))",
                (source, data.target, json.dumps(asdict(options)), data.digest()),
            ).lastrowid
            db.execute("INSERT INTO tables VALUES (?, ?, ?)", (run, kind, content))
        assert run is not None
        return run

    def work(
        self,
        until_empty: bool = True,
        report: Callable[[Run], object] = lambda run: None,
        n_jobs: int | None = None,
    ) -> list[Run]:
        """Train the waiting runs, oldest first. `report` hears of each as it starts and ends."""
        done = []
        while (taken := self._take()) or not until_empty:
            if not taken:
                time.sleep(0.5)
                continue
            run, lock = taken
            with closing(lock):
                report(self.run(run))
                self._train(run, n_jobs)
            with suppress(OSError):
                lock_file(self.path, run).unlink()
            done.append(self.run(run))
            report(done[-1])
        return done

    def runs(self) -> list[Run]:
        """Every run, oldest first."""
        with transaction(self.path) as db:
            return [_as_run(row) for row in db.execute("SELECT * FROM runs ORDER BY id")]

    def run(self, id: int) -> Run:
        """One run as it stands now."""
        with transaction(self.path) as db:
            row = db.execute("SELECT * FROM runs WHERE id = ?", (str(id),)).fetchone()
        if row is None:
            raise ValueError(f"There is no run {id} in {self.path.name}")
        return _as_run(row)

    def recall(self, id: int) -> "Model":
        """The model of a run that succeeded."""
        from .model_file import from_bytes

        run = self.run(id)
        with transaction(self.path) as db:
            row = db.execute("SELECT content FROM models WHERE run = ?", (run.id,)).fetchone()
        if row is None:
            raise ValueError(f"There is no model to recall. {run}")
        return from_bytes(row[0], f"The model of run {id}")

    def cancel(self, id: int) -> None:
        """Withdraw a run. If a worker has begun it, the result is thrown away."""
        run = self.run(id)
        with transaction(self.path, write=True) as db:
            if not _end(db, run.id, "cancelled"):
                raise ValueError(f"It is too late to cancel. {run}")

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.runs())) or f"There are no runs in {self.path.name}."

    def _take(self) -> tuple[int, sqlite3.Connection] | None:
        """The oldest run that no living worker holds. Workers come through here one at a time."""
        with transaction(self.path, write=True) as db:
            waiting = db.execute(f"SELECT id FROM runs WHERE {WAITING} ORDER BY id").fetchall()
            for (run,) in waiting:
                if lock := try_lock(self.path, run):
                    db.execute("UPDATE runs SET status = 'running' WHERE id = ?", (run,))
                    return run, lock
        return None

    def _train(self, id: int, n_jobs: int | None) -> None:
        from .model_file import to_bytes
        from .procedure import train
        from .reading import unpack

        run = self.run(id)
        with transaction(self.path, write=True) as db:
            if run.attempts >= MOST_ATTEMPTS:
                reason = f"its worker died {run.attempts} times, perhaps for lack of memory"
                _end(db, id, "failed", reason)
                return
            db.execute("UPDATE runs SET attempts = attempts + 1 WHERE id = ?", (id,))
            stored = db.execute("SELECT kind, content FROM tables WHERE run = ?", (id,)).fetchone()
        try:
            model = train(unpack(*stored), run.target, run.options, n_jobs=n_jobs)
            with transaction(self.path, write=True) as db:
                if _end(db, id, "succeeded", evidence=model.evidence.to_json()):
                    db.execute("INSERT INTO models VALUES (?, ?)", (id, to_bytes(model)))
        except KeyboardInterrupt:  # no fault of the run's, so the attempt does not count
            with transaction(self.path, write=True) as db:
                undo = "UPDATE runs SET status = 'queued', attempts = attempts - 1"
                db.execute(f"{undo} WHERE id = ? AND {WAITING}", (id,))
            raise
        except Exception as error:  # one bad run must not stop those behind it
            with transaction(self.path, write=True) as db:
                _end(db, id, "failed", str(error) or type(error).__name__)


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


def _as_run(row: sqlite3.Row) -> Run:
    fields: dict[str, Any] = dict(row)
    try:
        fields["options"] = TrainOptions(**json.loads(row["options"]))
        fields["evidence"] = row["evidence"] and Evidence.from_dict(json.loads(row["evidence"]))
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"The record of run {row['id']} is damaged: {error}") from None
    return Run(**fields)
