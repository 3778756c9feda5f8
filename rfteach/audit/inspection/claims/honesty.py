"""Is the test honest? What coincidence or an easy problem explains is said, and fails nothing."""

import numpy as np
import pandas as pd

from ....training.features import MANY
from ....training.wording import count
from ... import figures
from ...checks import Finding, NotCheckable, judge
from .. import matches
from ..fitted import Fitted
from ..rows import Rows
from . import HONEST, answering

MANY_COPIES = 0.05  # of the test rows, or of those of one class
STRONG, GIVES_AWAY = 0.95, 0.98  # the balanced accuracy or R² of one column alone
LEAST_SCORED = 20  # rows


def _pooled(model: Fitted) -> tuple[np.ndarray, np.ndarray]:
    """Training rows, then test rows: their features' codes, and each one's kind with its target.

    Identifiers are left out, since a copy may have been given a new one.
    """
    X = pd.concat([model.seen.X, model.test.X], ignore_index=True)
    features = X.drop(columns=list(model.seen.identifiers), errors="ignore")
    codes = matches.codes_of(features if features.shape[1] else X)
    targets = pd.factorize(np.append(model.seen.y, model.test.y))[0]
    return codes, matches.kinds(np.vstack([codes, targets]))


@answering(HONEST, "M11")
def no_copies(model: Fitted, seed: int) -> Finding:
    """No test row is a copy of a training row.

    Match rows on the model's columns and the target. Matches are copies if there are far more than
    random splits of the same rows give, or if the rows are too distinctive to meet by coincidence.
    """
    test, n = model.test, len(model.seen)
    codes, kind = _pooled(model)
    shared, claimed = np.isin(kind[n:], kind[:n]), "no copies"
    if not shared.any():
        return judge(True, claimed, f"None of the {len(test):,} test rows equals a training row.")
    by_chance = matches.shared_by_chance(kind, len(test), seed)
    too_many = shared.sum() > by_chance.mean() + 4 * by_chance.std() + 1

    distinctive, alike = matches.distinctive(codes), matches.kinds(codes)
    copies = shared & distinctive[n:]
    # Copies agree on the target. Rows that only share a town's figures, say, often do not.
    targets_met = np.bincount(alike[np.unique(kind, return_index=True)[1]])[alike[n:]]
    agree = np.sum(targets_met[copies] == 1) >= 0.9 * copies.sum()
    repeats = pd.Index(kind[:n]).duplicated(keep=False)
    strata = test.y if model.classes else np.zeros(len(test), int)
    by_class = np.bincount(strata, copies)
    widespread = ((by_class >= 5) & (by_class > MANY_COPIES * np.bincount(strata))).any()
    only_across = copies.sum() >= 3 and not (repeats & distinctive[:n]).any()

    observed = (
        f"{shared.sum():,} of the {len(test):,} test rows equal a training row, target and all"
        f" ({test.named(np.flatnonzero(shared), most=4)}), and"
        f" {copies.sum():,} of those are too distinctive for coincidence. Of the {n:,} training"
        f" rows, {repeats.sum():,} equal another."
    )
    tolerance = "what the table's own repeats explain"
    if too_many or (agree and (widespread or only_across)):
        inferred = "The model has met these rows, so the test scores may flatter it."
        return judge(False, claimed, observed, tolerance, inferred=inferred)
    inferred = "A table that has such repeats of its own gives as many when split at random."
    return Finding("inconclusive", claimed, observed, tolerance, inferred=inferred)


@answering(HONEST, "M12")
def no_shared_groups(model: Fitted, seed: int) -> Finding:
    """No test row belongs to a group, such as a customer, that has training rows.

    Compare the two tables' identifiers: columns whose names say so, with 30 or more values.
    """
    seen, test = model.seen.identifiers, model.test.identifiers
    names = [name for name in seen if name in test and _names_groups(seen[name], test[name])]
    if not names:
        raise NotCheckable("No column of both tables identifies groups, such as customers.")
    shared = {name: int(test[name].dropna().isin(seen[name]).sum()) for name in names}
    observed = " ".join(
        f"{rows:,} of the {len(test):,} test rows share their {name!r} with a training row."
        for name, rows in shared.items()
    )
    # Customers and shops cannot both be held out, and next month has this month's customers.
    held_whole = [n for n in names if not shared[n] and seen[n].dropna().duplicated().any()]
    if any(shared.values()) and (held_whole or model.by_time):
        new = f"a new {held_whole[0]!r}" if held_whole else "later rows"
        inferred = f"The test speaks for {new}, but not for new values of the other identifiers."
        return Finding("caveat", "no group in both", observed, inferred=inferred)
    return judge(not any(shared.values()), "no group in both", observed)


def _names_groups(seen: pd.Series, test: pd.Series) -> bool:
    """Not a category like `store_id`, nor a count of rows that starts again in each table."""
    both = min(len(seen), len(test))
    starts_again = seen.is_unique and seen[:both].tolist() == test[:both].tolist()
    return pd.concat([seen, test]).nunique() >= MANY and not starts_again


@answering(HONEST, "M13")
def no_leak(model: Fitted, seed: int) -> Finding:
    """No column that the model uses gives the target away.

    Predict each test row from the training rows nearest to it in one column alone; with no test
    rows, predict half of the training rows from the others. A column that all but succeeds is a
    leak if it restates the target, and may otherwise be an honest cause.
    """
    known, held = _known_and_held(model, seed)
    scores = {name: _alone(model, name, known, held) for name in known.X}
    measure = "a balanced accuracy" if model.classes else "an R²"
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    strong = [name for name in ranked if scores[name] >= STRONG]
    used = [name for name in strong if _is_used(model, name, held, seed)]
    leaks = [name for name in used if _restates(model, known.X[name], known.y, scores[name])]

    best = (leaks or used or ranked)[0]
    observed = f"{best!r} alone gives {measure} of {scores[best]:z.3f} on {len(held):,} rows."
    claimed, tolerance = "no such column", f"under {STRONG}"
    if leaks:
        observed += "".join(f" {name!r} gives {scores[name]:.3f}." for name in leaks[1:])
        inferred = (
            "It restates the target. If it is known only afterwards, no score here is honest."
        )
        return judge(False, claimed, observed, tolerance, inferred=inferred)
    if used:
        inferred = "A leak looks like this, and so does an easy problem. Ask when it becomes known."
        return Finding("inconclusive", claimed, observed, tolerance, inferred=inferred)
    remark = "The model makes no use of it." if strong else "No column does better."
    return judge(True, claimed, f"{observed} {remark}", tolerance)


def _known_and_held(model: Fitted, seed: int) -> tuple[Rows, Rows]:
    """Rows to learn from and rows to score, less copies, which every column would give away."""
    try:
        known, held = model.seen, model.test
    except NotCheckable:
        halves = np.array_split(np.random.default_rng(seed).permutation(len(model.table)), 2)
        known, held = map(model.table.take, halves)
    codes = matches.codes_of(pd.concat([known.X, held.X], ignore_index=True))
    kind, n = matches.kinds(codes), len(known)
    if (copies := np.isin(kind[n:], kind[:n])).any():
        held = held.take(np.flatnonzero(~(copies & matches.distinctive(codes)[n:])))
    outcomes = np.sum(np.bincount(held.y) >= 5) if model.classes else len(np.unique(held.y))
    if len(held) < LEAST_SCORED or outcomes < 2:
        raise NotCheckable(f"{count(len(held), 'new row')}, or their classes, are too few to tell.")
    return known, held


def _alone(model: Fitted, name: str, known: Rows, held: Rows) -> float:
    """Score the mean target of the known rows that have the same value, or else the nearest."""
    column, n = pd.concat([known.X[name], held.X[name]], ignore_index=True), len(known)
    is_number = column.dtype.kind in "fiu"
    codes, values = pd.factorize(column, sort=is_number)
    codes[codes < 0] = len(values)  # missing is a value of its own
    sizes = np.bincount(codes[:n], minlength=len(values) + 1)
    wanted, met = codes[n:], np.flatnonzero(sizes[:-1])
    if is_number and len(met):
        values = np.asarray(values, float)
        nearest = met[np.searchsorted(values[met[:-1]] / 2 + values[met[1:]] / 2, values)]
        wanted = np.append(nearest, len(values))[wanted]
    if not model.classes:
        means = np.bincount(codes[:n], known.y, len(sizes)) / np.maximum(sizes, 1)
        guess = np.where(sizes > 0, means, known.y.mean())[wanted]
        return figures.errors(held.y, guess)["r2"] or 0.0
    counts = np.zeros((len(sizes), len(model.classes)))
    np.add.at(counts, (codes[:n], known.y), 1)
    guess = counts.argmax(axis=1)[wanted]
    # Each class counts equally, or a rare event would make any column look good.
    return float(np.mean([np.mean(guess[held.y == k] == k) for k in np.unique(held.y)]))


def _is_used(model: Fitted, name: str, rows: Rows, seed: int) -> bool:
    """Whether shuffling the column changes any answer. A Pipeline may well drop it."""
    X = rows.X.iloc[np.random.default_rng(seed).permutation(len(rows))[:1000]]
    shuffled = X.copy()
    shuffled[name] = X[name].array[np.roll(np.arange(len(X)), 1)]
    pairs = zip(model.answers(X), model.answers(shuffled), strict=True)
    return any(a is not None and b is not None and not np.allclose(a, b, 1e-9, 0) for a, b in pairs)


def _restates(model: Fitted, column: pd.Series, y: np.ndarray, score: float) -> bool:
    """Whether a strong column is the target in other words, rather than a measurement near it."""
    if not model.classes:
        return score >= 0.999
    by_class = pd.Series(pd.factorize(column)[0]).groupby(y)
    commonest_share = by_class.agg(lambda codes: codes.value_counts(normalize=True).max())
    if commonest_share.max() >= GIVES_AWAY:  # as a refund of 0, or a blank date of closing, would
        return score >= GIVES_AWAY
    if column.dtype.kind not in "fiu":
        return score >= 0.995
    values = pd.Series(column.to_numpy(float, na_value=np.nan))
    within_classes = (values - values.groupby(y).transform("mean")).var()
    return score >= GIVES_AWAY and within_classes < 0.1 * values.var()
