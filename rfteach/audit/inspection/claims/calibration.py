"""Is it calibrated?"""

import numpy as np
import pandas as pd

from ....training.features import MANY
from ... import figures
from ...checks import Chart, Finding, NotCheckable, judge
from ...retrain import intervals
from .. import matches
from ..fitted import Fitted
from ..rows import Rows
from . import CALIBRATED, against, answering, measured

SIMULATIONS = 10_000
LEAST_GAP = 0.02  # with enough rows, any model's gap is beyond chance


@answering(CALIBRATED, "M25")
def calibration(model: Fitted, seed: int) -> Finding:
    """It is calibrated if the card says so: events happen about as often as it predicts.

    Put the test rows in ten bins by probability, and take the mean gap between predicted and
    observed shares. Compare with the gaps that true probabilities would give by chance. With many
    classes, the probability is that of the likeliest class.
    """
    stated = model.card.get("calibrated")
    step = {True: "It has a calibration step.", False: "It has no calibration step.", None: ""}
    if stated is False and model.calibrator:
        return against(model.card, "calibrated", False, step[True])
    test, p = model.test, model.test_answers.p
    if p is None:
        raise NotCheckable("The model gives no probabilities.")
    checked = np.full(len(p), model.events[0]) if p.shape[1] == 2 else figures.picks(p)
    happened, chances = test.y == checked, p[np.arange(len(p)), checked].clip(0, 1)
    bins = figures.reliability(happened, chances)
    design_effect = _design_effect(test, happened - chances)
    gap, gaps = figures.calibration_gaps(bins, design_effect, seed, SIMULATIONS)
    usual, extreme = np.quantile(gaps, [0.95, 0.999])
    # A calibration curve is itself fitted to a sample. Allow it as much chance as the test rows.
    limit = max(LEAST_GAP, extreme * (2**0.5 if model.calibrator else 1))

    observed = (
        f"On {len(p):,} test rows, the mean gap between predicted and observed shares is {gap:.3f}."
        f" In 19 tests of 20, true probabilities would have a gap under {usual:.3f}."
        f" {step[model.calibrator]}"
    ).strip()
    ends = zip(bins["low"], bins["high"], bins["rows"], strict=True)
    labels = [f"{low:.1f} to {high:.1f}: {size:,} rows" for low, high, size in ends]
    series = {name: bins[name] for name in ("predicted", "observed")}
    chart = Chart("the event's share of the bin's rows", labels, series)
    if not stated:
        return measured(observed, chart)
    claimed, tolerance = "calibrated = true", f"a gap over {limit:.3f} fails"
    if usual < gap <= limit:
        return Finding("inconclusive", claimed, observed, tolerance, chart)
    observed += " The card says that it is calibrated." * bool(gap > limit)
    return judge(gap <= limit, claimed, observed, tolerance, chart)


def _design_effect(test: Rows, misses: np.ndarray) -> float:
    """Copies of a row, or one customer's rows, err together, and so count as fewer."""
    ways = [matches.kinds(matches.codes_of(test.X.assign(**{"": test.y})))]
    ways += [pd.factorize(column)[0] for _, column in test.identifiers.items()]
    effects = [intervals.design_effect(misses, way) for way in ways if way.max() >= MANY]
    return max(effects, default=1)
