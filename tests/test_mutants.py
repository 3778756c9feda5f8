"""The mutation tool judges the edited copy, and tells a change from a crash and from nothing."""

import subprocess
import sys
from pathlib import Path

import pytest

# In a process of its own, since the tool must fork from one that has not imported rfteach.
SCRIPT = """
from tools import mutants

def workload():
    from rfteach.steps.decisions import break_even
    return {"break_even": [break_even(3, 1)]}

mutants.workload = workload
mutants.warm_up()
file, right = "steps/decisions.py", "alarm_cost / (alarm_cost + miss_cost)"
source = (mutants.PACKAGE / file).read_text()
for wrong, claims in (right + " * 1", "R11"), ("0.5", "R11"), ("0.5", "R12"), ("1 / 0", "R11"):
    edit = mutants.Edit(file, 1, source.replace(right, wrong))
    print(*mutants.judge(edit, mutants.PACKAGE, {"break_even": [0.25]}, claims)[:2])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="the tool forks")
def test_edits_are_told_apart():
    root = Path(__file__).parents[1]
    run = subprocess.run([sys.executable, "-c", SCRIPT], cwd=root, capture_output=True, text=True)
    outcomes = [line.strip() for line in run.stdout.splitlines()]
    assert outcomes == ["same", "changed caught", "changed MISSED", "crash caught"], run.stderr
