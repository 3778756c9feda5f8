"""Submit, work and recall: the flow that Jube's code audit describes, in rfteach's run queue."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import rfteach as rf

from .. import calls
from ..checks import JUBE, Finding, claim

about = partial(claim, source=JUBE, section="Code audit", lesson="14_your_own_data", about_us=True)
RECALL = "evidence and recall are in the procedure's paragraph 2"


@about("J21", code="training.runs:RunQueue.submit", place="paragraph 1")
def submit_only_queues(seed: int) -> Finding:
    """Submitting checks the request and queues one row; it trains nothing.

    Submit a good request and one with a wrong target to a new queue. Note the module of every
    Python function that runs while submitting, then while working, and look for the forest's.
    The queue is rfteach's.
    """
    data = rf.datasets.load("fraud_example")
    with TemporaryDirectory() as folder:
        queue = rf.RunQueue(Path(folder, "runs.db"))
        queue.submit(data.table, data.target, rf.TrainOptions(tree_count=1))
        queue.work()  # so that importing and compiling are over
        queue = rf.RunQueue(Path(folder, "fresh.db"))
        on_submit = _grows(queue.submit, data.table, data.target, rf.TrainOptions(5, seed=seed))
        try:
            queue.submit(data.table, "no such column")
            bad = "accepted"
        except ValueError:
            bad = "refused"
        statuses = [run.status for run in queue.runs()]
        on_work = _grows(queue.work)
    who = {(False, True): "only the worker", (False, False): "nothing"}.get((on_submit, on_work))
    return _judge(
        statuses == ["queued"] and bad == "refused" and on_work and not on_submit,
        "a checked request, one queued row and no training",
        f"The queue holds {statuses}; a bad request is {bad}; {who or 'submit'} grows trees.",
    )


@about("J22", code="training.runs:RunQueue.work", place=f"paragraph 1; {RECALL}")
def worker_trains_and_records(seed: int) -> Finding:
    """A worker trains the run, and records evidence and a model that can be recalled.

    Submit, work and recall through three separate queue objects on one file. Compare the evidence
    and the recalled model's answers with those of training directly. The queue is rfteach's.
    """
    data, options = rf.datasets.load("german_credit"), rf.TrainOptions(10, seed=seed)
    direct = rf.train(data.table, data.target, options)
    with TemporaryDirectory() as folder:
        path = Path(folder, "runs.db")
        id = rf.RunQueue(path).submit(data.table, data.target, options)
        rf.RunQueue(path).work()
        run = rf.RunQueue(path).run(id)
        claimed = "a finished run with evidence and a model"
        if run.status != "succeeded":
            return _judge(False, claimed, f"The run is {run.status}.")
        recalled = rf.RunQueue(path).recall(id)
    same = int((recalled.predict(data.X) == direct.predict(data.X)).all(axis=1).sum())
    evidence = "equals" if run.evidence == direct.evidence else "differs from"
    return _judge(
        same == len(data.X) and evidence == "equals",
        claimed,
        f"Its evidence {evidence} direct training's, and {same:,} of {len(data.X):,} "
        "recalled predictions are the same.",
    )


def _judge(agrees: bool, claimed: str, observed: str) -> Finding:
    """These are behaviours of our own code, so to disagree with the page is to differ."""
    return Finding("holds" if agrees else "differs", claimed, observed)


def _grows(function: Any, *arguments: Any) -> bool:
    """Whether this call runs any of the code that grows trees."""
    ran = calls.during(function, *arguments)
    return any(call.startswith("rfteach.models.engine.batches.") for call in ran)
