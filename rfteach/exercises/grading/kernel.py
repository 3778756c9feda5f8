"""Mark one notebook's answers through nbclient, in a process and a scratch folder of its own."""

import json
import logging
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from .answers import Answer

START_SECONDS = 180  # generous: a slow start is the machine's fault, not the student's
_SILENT = logging.Logger("kernels", logging.CRITICAL)  # the gradebook says what became of each


class Task(NamedTuple):
    """An answer to mark, with the exercise's name and the module that holds it."""

    module: str
    exercise: str
    answer: Answer


class Result(NamedTuple):
    """What became of one exercise."""

    status: str
    message: str
    details: str = ""


def mark(tasks: Sequence[Task], seed: int, seconds: int) -> dict[str, Result]:
    """Each exercise's result. One that hangs or kills the kernel leaves a new one to the rest."""
    results: dict[str, Result] = {}
    failed_starts = 0
    while waiting := [task for task in tasks if task.exercise not in results]:
        try:
            with _kernel(sorted({task.module for task in waiting})) as (client, scratch):
                for task in waiting:
                    file = scratch / f"{task.exercise}.json"
                    results[task.exercise] = _examine(client, task, seed, seconds, file)
                    if not file.exists():
                        break
        except Exception as error:  # two kernels may have reached for the same port
            if (failed_starts := failed_starts + 1) == 3:
                fault = Result("not marked", f"No kernel could be started: {error}")
                return {task.exercise: fault for task in waiting} | results
    return results


@contextmanager
def _kernel(modules: list[str]) -> Iterator[tuple[NotebookClient, Path]]:
    with TemporaryDirectory(prefix="rfteach-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        (scratch / "work").mkdir()
        # With no folders to search, the kernel is this very Python, whatever else is installed.
        specs = KernelSpecManager(kernel_dirs=[])
        client = NotebookClient(
            new_notebook(),
            AsyncKernelManager(kernel_spec_manager=specs, log=_SILENT),
            log=_SILENT,
            startup_timeout=START_SECONDS,
            shutdown_kernel="immediate",
        )
        settings = {"IPYTHONDIR": name, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        with client.setup_kernel(
            cleanup_kc=True,
            cwd=str(scratch / "work"),
            env=os.environ | settings,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ):
            start = f"from {__package__} import examiner\nexaminer.prepare({modules!r})"
            _execute(client, start, START_SECONDS)
            yield client, scratch


def _execute(client: NotebookClient, code: str, seconds: int) -> None:
    client.nb.cells, client.timeout = [new_code_cell(code)], seconds
    client.execute_cell(client.nb.cells[0], 0, store_history=False)


def _examine(client: NotebookClient, task: Task, seed: int, seconds: int, file: Path) -> Result:
    answer = task.answer
    arguments = task.module, task.exercise, answer.function, answer.statements, seed, str(file)
    try:
        _execute(client, f"examiner.examine(*{arguments!a})", seconds)
        return Result(*json.loads(file.read_bytes()))
    except CellTimeoutError:
        return Result("never finished", f"It had not finished after {seconds} seconds.")
    except DeadKernelError:
        return Result("crashed", "Python itself stopped while it was running.")
    except Exception:
        return Result("crashed", "It broke off its own check.")
