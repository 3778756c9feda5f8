"""What the benchmarks share."""

import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import geometric_mean

import pandas as pd


def seconds(
    work: Callable[[], object],
    budget: float = 1.0,
    most: int = 25,
    clock: Callable[[], float] = time.perf_counter,
) -> float:
    """The quickest of as many runs as fit in the budget, which is the least disturbed one."""
    times: list[float] = []
    while len(times) < most and sum(times) < budget:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def megabytes(field: str) -> float:
    """This process's memory now (VmRSS) or at its peak (VmHWM). Linux only."""
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def spread(ratios: Iterable[float]) -> str:
    ratios = list(ratios)
    return f"{geometric_mean(ratios):.2f} (from {min(ratios):.2f} to {max(ratios):.2f})"


def show(table: pd.DataFrame) -> None:
    print(
        table.to_string(float_format=lambda x: f"{x:,.0f}" if x >= 100 else f"{x:.3g}"), end="\n\n"
    )
