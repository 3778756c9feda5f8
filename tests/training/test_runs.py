"""The run queue, with real worker processes where it matters."""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import rfteach as rf
from rfteach.training import procedure, runs, store

FEW = rf.TrainOptions(tree_count=15)
# A worker that says when it has taken a run, and then trains for ever.
STUCK = """
import sys, types, rfteach as rf
def train(*_, **__):
    print("training", flush=True)
    sys.stdin.read()
sys.modules["rfteach.training.procedure"] = types.SimpleNamespace(train=train)
rf.RunQueue(sys.argv[1]).work()
"""
# A worker that waits for the word, so that two start at the same moment.
RACER = """
import sys, rfteach as rf
rf.train
print("ready", flush=True)
sys.stdin.read()
print(*[run.id for run in rf.RunQueue(sys.argv[1]).work()])
"""


@pytest.fixture
def queue(tmp_path):
    return rf.RunQueue(tmp_path / "runs.db")


def start(script, queue):
    command = [sys.executable, "-c", script, queue.path]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_a_run_keeps_its_own_copy_of_a_file(queue, table, train, tmp_path):
    table.to_csv(tmp_path / "t.csv", index=False, sep=";", decimal=",")
    id = queue.submit(tmp_path / "t.csv", "left", FEW)
    (tmp_path / "t.csv").unlink()
    with pytest.raises(ValueError, match=r"no model.*queued"):
        queue.recall(id)
    (run,) = queue.work()
    assert (run.status, run.data_hash) == ("succeeded", train(table).evidence.data_hash)
    assert queue.recall(id).predict(table).equals(train(table).predict(table))
    assert os.listdir(tmp_path) == ["runs.db"]


def test_a_dataframe_trains_as_it_would_directly(queue, table, train):
    table = table.assign(
        left=table.left == "yes",
        grade=pd.Categorical([1, 2, None, 4] * 50),
        count=pd.array([1, None] * 100),
        wait=pd.to_timedelta(table.visits % 5, unit="D"),
        customer_id=pd.array([None, *(10**17 + n // 2 for n in range(199))]),
        joined=pd.date_range("2024-01-01", periods=200),
    )
    queue.submit(table, "left", rf.TrainOptions(tree_count=15, keep="joined"))
    assert queue.work()[0].evidence == train(table, keep="joined").evidence


def test_a_bad_request_or_a_look_leaves_nothing_behind(queue, table):
    with pytest.raises(ValueError, match="Did you mean"):
        queue.submit(table, "lef")
    assert queue.runs() == [] and not queue.path.exists()


def test_a_run_that_fails_keeps_its_reason_and_stops_no_other(queue, table, monkeypatch):
    first, second, third = (queue.submit(table, t, FEW) for t in ("city", "left", "left"))
    real = procedure.train
    monkeypatch.setattr(procedure, "train", lambda *a, **k: real(*a) if a[1] == "left" else 1 / 0)
    queue.cancel(third)
    queue.work()
    assert [run.status for run in queue.runs()] == ["failed", "succeeded", "cancelled"]
    assert queue.run(first).reason == "division by zero"
    with pytest.raises(ValueError, match="too late"):
        queue.cancel(second)


def test_a_run_cancelled_while_it_trains_stays_cancelled(queue, table):
    queue.submit(table, "left", FEW)
    (run,) = queue.work(report=lambda run: run.status == "running" and queue.cancel(run.id))
    assert (run.status, run.evidence) == ("cancelled", None)


def test_ctrl_c_puts_the_run_back(queue, table, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    queue.submit(table, "left", FEW)
    monkeypatch.setattr(procedure, "train", interrupted)
    with pytest.raises(KeyboardInterrupt):
        queue.work()
    assert (queue.run(1).status, queue.run(1).attempts) == ("queued", 0)


def waiting(queue):
    return [(run.status, run.attempts) for run in queue.runs()]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no polite signal")
def test_sigterm_is_as_ctrl_c_however_often(queue, table):
    queue.submit(table, "left", FEW)
    for _ in range(runs.MOST_ATTEMPTS):
        with start(STUCK, queue) as worker:
            assert worker.stdout.readline() == "training\n"
            worker.terminate()
            worker.wait()
        assert waiting(queue) == [("queued", 0)]
    assert queue.work()[0].status == "succeeded"


def test_a_busy_database_stops_the_worker_and_fails_no_run(queue, table, monkeypatch):
    monkeypatch.setattr(store, "PATIENCE", 0.01)
    queue.submit(table, "left", FEW), queue.submit(table, "left", FEW)
    for _ in range(runs.MOST_ATTEMPTS + 1):
        reader = sqlite3.connect(queue.path, isolation_level=None)
        with closing(reader), pytest.raises(OSError, match="locked"):
            queue.work(report=lambda _, db=reader: db.executescript("BEGIN; SELECT * FROM runs"))
        assert waiting(queue) == [("queued", 0)] * 2
    assert [(run.status, run.attempts) for run in queue.work()] == [("succeeded", 1)] * 2


def test_a_full_disk_stops_the_worker_and_fails_no_run(queue, table):
    resource = pytest.importorskip("resource")
    queue.submit(table, "left"), queue.submit(table, "left")
    limit = (queue.path.stat().st_size,) * 2
    worker = subprocess.run(
        [sys.executable, "-m", "rfteach", "worker", "--until-empty", "--db", queue.path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit),
        capture_output=True,
    )
    assert worker.returncode == 2 and waiting(queue) == [("queued", 0)] * 2
    assert [run.status for run in queue.work()] == ["succeeded"] * 2


def test_a_damaged_table_fails_its_run_with_that_reason(queue, table):
    queue.submit(table.assign(visits=1234567).to_csv().encode(), "left", FEW)
    queue.path.write_bytes(queue.path.read_bytes().replace(b"1234567", b"1234568", 1))
    assert "hash differs" in queue.work()[0].reason


def test_a_model_too_large_for_the_database_is_named_with_its_size(queue, table, monkeypatch):
    queue.submit(table, "left")
    monkeypatch.setattr(store, "MOST_BYTES", 20_000)
    assert re.match(r"The model takes \d+ MB.* at most", queue.work()[0].reason)


def test_a_version_1_database_is_upgraded_and_its_queued_run_trained(tmp_path):
    queue = rf.RunQueue(shutil.copy(Path(__file__).parents[1] / "fixtures/runs_v1.db", tmp_path))
    before = queue.run(1).evidence
    assert [(run.id, run.status) for run in queue.work()] == [(3, "succeeded")]
    assert queue.recall(1).evidence == before and queue.run(3).options.max_depth == 3


def test_two_workers_never_take_the_same_run(queue, table):
    ids = [queue.submit(table, "left", FEW) for _ in range(12)]
    with start(RACER, queue) as one, start(RACER, queue) as two:
        assert one.stdout.readline() == two.stdout.readline() == "ready\n"
        one.stdin.close()
        two.stdin.close()
        taken = one.stdout.read().split() + two.stdout.read().split()
    assert sorted(map(int, taken)) == ids
    assert {(run.status, run.attempts) for run in queue.runs()} == {("succeeded", 1)}


@pytest.mark.parametrize("kills", [1, runs.MOST_ATTEMPTS])
def test_a_killed_workers_run_is_finished_unless_it_keeps_killing(queue, table, train, kills):
    queue.submit(table, "left", FEW)
    for _ in range(kills):
        with start(STUCK, queue) as worker:
            assert worker.stdout.readline() == "training\n"
            assert queue.work() == []  # its worker lives, so the run is left alone
            worker.kill()
    assert queue.run(1).status == "running"
    (run,) = queue.work()
    if kills == 1:
        assert run.evidence == train(table).evidence
    else:
        assert run.status == "failed" and "died 3 times" in run.reason


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 3", "newer"), ("PRAGMA application_id = 5", "another program")],
)
def test_a_newer_or_foreign_database_is_refused(queue, table, statement, message):
    queue.submit(table, "left")
    with closing(sqlite3.connect(queue.path)) as db:
        db.execute(statement)
    with pytest.raises(ValueError, match=message):
        queue.work()


def test_the_audit_notices_a_submit_that_trains_and_a_worker_that_does_not(monkeypatch):
    def verdicts():
        return [result.finding.verdict for result in rf.audit.run(["J21", "J22"]).results]

    assert verdicts() == ["holds", "holds"]
    real = rf.RunQueue.submit
    with monkeypatch.context() as patch:
        patch.setattr(rf.RunQueue, "submit", lambda q, *a: rf.train(*a) and real(q, *a))
        assert verdicts() == ["differs", "holds"]
    monkeypatch.setattr(rf.RunQueue, "work", lambda queue: [])
    assert verdicts()[1] == "differs"
