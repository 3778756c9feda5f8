"""Plant random small edits in a copy of the package, and count those that the audit catches.

Cosmic Ray supplies the edits. Its runner, like mutmut's, knows only whether one command fails:
it cannot ask first whether an answer changed, and it knows nothing of numba's cache.
This process imports the libraries but never rfteach, so each fork loads the copy that it is given.
"""

import argparse
import importlib
import math
import multiprocessing
import os
import pickle
import resource
import shutil
import signal
import sys
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .mutant_edits import Edit, edits

PACKAGE = Path(__file__).parents[1] / "rfteach"
PROCEDURE = "procedure forests relations copies splitting scoring diagnostics uncertainty cautions"
METHOD = "inputs.py", "node.py", "steps/*.py", "models/**/*.py", "analysis/*.py"
TARGETS = *METHOD, *(f"training/{name}.py" for name in PROCEDURE.split())
ENGINE = "models/engine/"  # an edit there has the engine compiled again
COMPILED = (
    "compiler features grower level_tallies nodes ranks records search shortlist slots sweeps"
    " tallies unusual walker"
)
LIBRARIES = "pandas scipy.stats scipy.sparse.csgraph sklearn.ensemble sklearn.metrics numba"
WORKLOAD_SECONDS, COMPILE_SECONDS, AUDIT_SECONDS = 10, 40, 90  # of CPU; any longer is a hang
MOST_BYTES = 6 * 2**30


def forked(task: Callable[[], Any], package: Path, seconds: int) -> tuple[str, Any]:
    """Run a task on this copy of the package. Gives "done" and its result, "crash" or "hang"."""
    result = package.parent / "result.pickle"
    result.unlink(missing_ok=True)

    def child() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))  # stops compiled loops too
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.alarm(10 * seconds)  # for a hang that uses no CPU
        os.dup2(os.open(package.parent / "errors.txt", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
        warnings.simplefilter("ignore")
        sys.path.insert(0, str(package.parent))
        assert Path(importlib.import_module("rfteach").__file__ or "").parent == package
        result.write_bytes(pickle.dumps(task()))

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    if process.exitcode == 0:
        return "done", pickle.loads(result.read_bytes())
    if process.exitcode in (-signal.SIGXCPU, -signal.SIGALRM):
        return "hang", None
    return "crash", (package.parent / "errors.txt").read_text(errors="replace")


def workload() -> dict[str, list[Any]]:
    return importlib.import_module("tools.mutant_workload").answers()


def lines_run(package: Path) -> dict[str, set[int]]:
    """The lines that the workload runs. Compiled ones cannot be traced, so they all count."""
    files = {str(path): path for pattern in TARGETS for path in package.glob(pattern)}
    lines = defaultdict(set)

    def trace(frame: Any, *_: Any) -> Any:
        if frame.f_code.co_filename not in files:
            return None
        lines[frame.f_code.co_filename].add(frame.f_lineno)
        return trace

    sys.settrace(trace)
    workload()
    sys.settrace(None)
    found = {files[name].relative_to(package).as_posix(): own for name, own in lines.items()}
    for file in (f"{ENGINE}{name}.py" for name in COMPILED.split()):
        found[file] = set(range((package / file).read_bytes().count(b"\n") + 1))
    return found


def first_failure(file: str, only: str) -> str | None:
    """A claim that would make `rfteach audit` exit 1. The likeliest are tried first."""
    from rfteach.audit import runner, subjects

    folder, module = file.split("/")[0], file.removesuffix(".py").replace("/", ".")
    claims = [claim for claim in runner.catalogue().values() if claim.id.startswith(only)]
    claims.sort(key=lambda c: (c.id[0] != "R", module not in c.code, folder not in c.code))
    ours = subjects.load("rfteach")
    audit = runner.Audit(ours, 1, ours.departures)  # as the command does, but claim by claim
    for claim in claims:
        if (finding := audit.finding(claim)).fails:
            return f"{claim.id} {finding.verdict}"
    return None


def first_change(before: dict[str, list[Any]], after: dict[str, list[Any]]) -> str | None:
    """The name of an answer that differs by more than rounding."""

    def same(a: Any, b: Any) -> bool:
        if a == b or not (isinstance(a, float) and isinstance(b, float)):
            return a == b
        return math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-9) or (math.isnan(a) and math.isnan(b))

    for name in before | after:
        old, new = before.get(name, []), after.get(name, [])
        if len(old) != len(new) or not all(map(same, old, new)):
            return name
    return None


def plant(edit: Edit, original: Path, folder: Path) -> Path:
    """A copy of the package with this edit, and with nothing compiled from the unedited file."""
    package = Path(shutil.copytree(original, folder / "rfteach"))
    (package / edit.file).write_text(edit.source, encoding="utf-8")
    for stale in (package / edit.file).parent.glob(f"__pycache__/{Path(edit.file).stem}.*"):
        stale.unlink()
    return package


def judge(
    edit: Edit, original: Path, answers: dict[str, list[Any]], only: str = ""
) -> tuple[str, str, str]:
    """What the edit does to the workload, what the audit makes of it, and the details."""
    with TemporaryDirectory() as folder:
        package = plant(edit, original, Path(folder))
        seconds = WORKLOAD_SECONDS + COMPILE_SECONDS * edit.file.startswith(ENGINE)
        effect, after = forked(workload, package, seconds)
        changed = first_change(answers, after) if effect == "done" else ""
        if changed is None:
            return "same", "", ""
        # What hangs the workload is likely to hang the audit, which is no catch: don't wait long.
        seconds = seconds if effect == "hang" else AUDIT_SECONDS
        ending, failure = forked(partial(first_failure, edit.file, only), package, seconds)
    verdict = "no verdict" if ending != "done" else "caught" if failure else "MISSED"
    details = failure if verdict == "caught" else changed
    return "changed" if effect == "done" else effect, verdict, details


def summary(counts: Counter[tuple[str, str]]) -> str:
    """The counts, then the share caught both ways, with Wilson's 95% interval."""
    from scipy.stats import binomtest

    lines = [f"{count:5} {' '.join(outcome)}" for outcome, count in sorted(counts.items())]
    ways = {
        "Changed an answer": ["changed"],
        "With crashes and hangs": ["changed", "crash", "hang"],
    }
    for name, effects in ways.items():
        caught = sum(counts[effect, "caught"] for effect in effects)
        if total := sum(count for (effect, _), count in counts.items() if effect in effects):
            low, high = binomtest(caught, total).proportion_ci(method="wilson")
            share = f"{caught / total:.1%} ({low:.1%} to {high:.1%})"
            lines.append(f"{name}: {caught} of {total} caught, {share}")
    return "\n".join(lines)


def warm_up() -> None:
    """Do once what every fork would otherwise repeat."""
    os.environ.pop("NUMBA_CACHE_DIR", None)  # each copy must keep its own cache
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    *_, numba = map(importlib.import_module, LIBRARIES.split())
    numba.njit(lambda: 0)()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="how many edits to try")
    parser.add_argument("--minutes", type=float, default=math.inf, help="start none after this")
    parser.add_argument("--files", default="", help="edit only these, such as training/")
    parser.add_argument("--claims", default="", help="run only the ids that start so, such as R")
    asked = parser.parse_args()
    warm_up()
    deadline, counts = time.monotonic() + 60 * asked.minutes, Counter[tuple[str, str]]()
    with TemporaryDirectory() as folder:
        original = Path(shutil.copytree(PACKAGE, Path(folder, "rfteach")))

        def unedited(task: Callable[[], Any]) -> Any:
            ending, result = forked(task, original, AUDIT_SECONDS)
            return result if ending == "done" else sys.exit(f"With no edit, a {ending}: {result}")

        answers = unedited(workload)
        if fault := first_change(answers, unedited(workload)):
            sys.exit(f"With no edit, {fault} changes from run to run")
        if fault := unedited(partial(first_failure, "", asked.claims)):
            sys.exit(f"With no edit, the audit fails: {fault}")
        lines = unedited(partial(lines_run, original))
        lines = {file: own for file, own in lines.items() if file.startswith(asked.files)}
        for edit in islice(edits(original, lines, asked.seed), asked.count):
            effect, verdict, details = judge(edit, original, answers, asked.claims)
            counts[effect, verdict] += 1
            print(
                effect,
                verdict,
                details,
                f"{edit.file}:{edit.line}",
                edit.text,
                sep="\t",
                flush=True,
            )
            if time.monotonic() > deadline:
                break
    print(summary(counts))


if __name__ == "__main__":
    main()
