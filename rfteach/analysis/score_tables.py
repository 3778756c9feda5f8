"""Tables that show how probabilities fare against what happened."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..inputs import as_scored, check_whole
from ..steps.metrics import confusion


def reliability(labels: ArrayLike, probabilities: ArrayLike, bins: int = 10) -> pd.DataFrame:
    """What was predicted and what happened, for each occupied bin of probability.

    Args:
        labels: True, or 1, where the event happened.
        probabilities: The event's probability in each row.
        bins: How many equal bins divide 0 to 1.

    Returns:
        A row a bin, with `low`, `high`, `rows`, `events`, `predicted` and `observed`.
    """
    check_whole("bins", bins, least=1)
    probabilities, labels = as_scored(probabilities, labels)
    which = np.digitize(probabilities, np.arange(1, bins) / bins)
    rows = np.bincount(which)
    used = np.flatnonzero(rows)
    events = np.bincount(which, labels)[used].astype(int)
    predicted = np.bincount(which, probabilities)[used] / rows[used]
    counts = {"low": used / bins, "high": (used + 1) / bins, "rows": rows[used], "events": events}
    return pd.DataFrame({**counts, "predicted": predicted, "observed": events / rows[used]})


def threshold_table(labels: ArrayLike, probabilities: ArrayLike) -> pd.DataFrame:
    """The four counts and their rates at 0, 0.01, ..., 1, and at 1.01, which flags nobody."""
    thresholds = pd.Index(np.arange(102) / 100, name="threshold")
    table = pd.DataFrame([confusion(labels, probabilities, t) for t in thresholds], thresholds)
    caught, alarms, missed, passed = (table[name] for name in table)
    return table.assign(
        recall=caught / (caught + missed),
        precision=caught / (caught + alarms),
        false_positive_rate=alarms / (alarms + passed),
    )
