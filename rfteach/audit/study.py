"""The full study of the Random Jungle. It takes a minute, so its scores are recorded.

`python -m rfteach.audit.study` records them again.
"""

from pathlib import Path

import pandas as pd

from .. import datasets
from .checks import NotCheckable
from .comparison import contenders, cross_validate, folds, score_fold

RECORDING = Path(__file__).with_suffix(".csv")
TABLES = (
    "balance_scale", "breast_cancer", "fraud_example", "german_credit", "glass", "ionosphere",
    "penguins",
)  # fmt: skip
REPLAYED = "balance_scale", "glass"  # where the members disagree most, so that a change shows
REPEATS, SEED, DECIMALS = 10, 0, 4


def measure(seed: int = SEED) -> pd.DataFrame:
    """Held-out accuracy in per cent: a row for each table and fold, a column for each model."""
    scores = {
        data.name: cross_validate(contenders(), data.X, data.y, repeats=REPEATS, seed=seed)
        for data in map(datasets.load, TABLES)
    }
    return pd.concat(scores, names=["table"]).round(DECIMALS)


def recorded(seed: int) -> dict[str, pd.DataFrame]:
    """Each table's scores, once folds that `seed` picks have come out again as recorded."""
    scores = pd.read_csv(RECORDING, index_col=["table", "repeat", "fold"])
    for data in map(datasets.load, REPLAYED):
        tests = list(folds(data.X, data.y, repeats=REPEATS, seed=SEED))
        number = seed % len(tests)
        now = score_fold(contenders(), data.X, data.y, tests[number], SEED, number)
        then = scores.loc[data.name].iloc[number]
        if any(abs(now[model] - then[model]) > 10**-DECIMALS for model in then.index):
            raise NotCheckable(
                f"Our jungle no longer scores on {data.name} as it did in the recorded study."
                " Run python -m rfteach.audit.study to record it again."
            )
    return {name: scores.loc[name] for name in TABLES}


if __name__ == "__main__":
    measure().to_csv(RECORDING, lineterminator="\n")
