"""The evidence in plain sentences. `summary.py` lays them out."""

from .facts import Facts

MEASURES = {
    "roc_auc": "ROC AUC", "brier": "Brier", "accuracy": "accuracy",
    "r2": "R²", "rmse": "RMSE", "mae": "MAE",
}  # fmt: skip


def verdict(evidence: Facts) -> list[str]:
    """Is it any good? The answer, then whatever a reader must not miss."""
    e, name = evidence, "roc_auc" if evidence.classes else "r2"
    score, ends = getattr(e.test, name), e.intervals.get(name)
    if score is None:
        return ["There is no telling how good the model is: the test rows are too few or alike."]
    standing = "The model is clearly better than guessing"
    if "NoSignal" in e.warning_codes:
        standing = "The model is not clearly better than guessing"
    elif not ends:
        standing = "The model's score has no interval to judge it by"
    span = f" (95% interval {figure(ends[0], name)} to {figure(ends[1], name)})" if ends else ""
    own, baseline = figure(score, name), figure(getattr(e.baseline, name), name)
    lines = [
        f"{standing}: its test {MEASURES[name]} is {own}{span}, against {baseline} with no model."
    ]
    if len(e.classes) > 2:
        lines[0] += f" It gets {e.test.accuracy:.1%} right, against {e.baseline.accuracy:.1%}."
    if "TargetLeak" in e.warning_codes:
        lines.append("But one column gives the target away, so read the warning first.")
    if e.thresholds and e.thresholds[0]["false_negatives"] > e.thresholds[0]["true_positives"]:
        lines.append(_missed_events(e))
    for column, scores in e.new_levels.items():
        if (unseen := getattr(scores, name)) is not None:
            lines.append(
                f"It leans on {column!r}. For levels of it that were never seen, a trial gives "
                f"{MEASURES[name]} {unseen:z.3f} on {count(scores.rows, 'row')}. If new rows will "
                f"bring new levels, set group to {column!r}."
            )
    return lines


def _missed_events(evidence: Facts) -> str:
    now, *lower = evidence.thresholds
    events = now["true_positives"] + now["false_negatives"]
    text = (
        f"But at threshold {now['threshold']:g} it catches {now['true_positives']:,} of the "
        f"{events:,} events in the test rows."
    )
    if lower:
        row = next((row for row in lower if 2 * row["true_positives"] >= events), lower[-1])
        text += (
            f" At {row['threshold']:g} it would catch {row['true_positives']:,}, for "
            f"{count(int(row['false_positives']), 'false alarm')}. Set decision_threshold by what "
            "each mistake costs."
        )
    return text


def account(evidence: Facts) -> dict[str, str]:
    """What was learnt from what, how the rows were split, and which forest was grown."""
    e = evidence
    what = f"{len(e.classes)} classes" if e.classes else "a number"
    if e.positive_label is not None:
        what = f"positive label {e.positive_label!r}"
    columns = count(len(e.importances), "column")
    task = f"{e.task.capitalize()} of {e.target!r} ({what}) from {columns}."
    parts = {"Task": task, "Data": _source(e), "Split": _split(e), "Forest": _forest(e)}
    return {label: text for label, text in parts.items() if text}


def _source(evidence: Facts) -> str:
    if not (source := evidence.source):
        return ""
    parts = [source["name"] or ("A file" if source["header_line"] else "A table in memory")]
    if source["sheet"]:
        parts.append(f"sheet {source['sheet']!r}")
    if source["separator"]:
        parts.append(f"read as {source['encoding']} with {source['separator']!r} between cells")
    if (source["header_line"] or 1) > 1:
        parts.append(f"header on line {source['header_line']}")
    if lines := source["passed_over"]:
        parts.append(f"{count(len(lines), 'line')} passed over, from line {lines[0]}")
    return ", ".join(parts) + "."


def _split(evidence: Facts) -> str:
    split = evidence.split
    if split is None:
        return "At random."
    if not split.related:
        if split.asked:
            return "At random, as asked."
        return "At random, as no rows were found to be related. If some are, set group or time."
    lines = []
    if split.time:
        why = "as asked"
        if split.drift:
            why = f"as in a trial later rows had {split.drift:,.1f} times the squared error"
        lines.append(f"The latest rows by {split.time!r} are held out, {why}.")
    if split.groups:
        why = "as asked" if split.asked else "as a forest can recognise a group that it has met"
        names = " and ".join(map(repr, split.groups))
        lines.append(f"Whole groups by {names} are held out, {why}.")
    if split.groups_shared:
        names = " and ".join(map(repr, split.groups_shared))
        lines.append(f"Groups by {names} cut across those, so the score is for ones already met.")
    if split.copies:
        where = " in every column of few values" * split.near_copies
        lines.append(f"{count(split.copies, 'row')} repeat another{where}, and stay in its part.")
    if split.set_aside:
        lines.append(f"To keep to both, {count(split.set_aside, 'row')} went unused.")
    return " ".join([*lines, "To choose otherwise, set group, time or split."])


def _forest(evidence: Facts) -> str:
    options = evidence.options
    depth = "no depth limit" if options.max_depth is None else f"depth {options.max_depth}"
    tried = f"{count(evidence.features_per_split, 'column')} tried at a node"
    shape = f"{count(options.tree_count, 'tree')}, {depth}, leaf size {options.min_leaf_size}"
    return f"{shape}, {tried}{f': {evidence.forest_reason}' if evidence.forest_reason else ''}."


def notes(evidence: Facts) -> list[str]:
    """What the table of scores does not say, a sentence each."""
    e, test = evidence, evidence.test
    guess = "the commonest class" if e.classes else "the mean"
    lines = [f'"No model" guesses {guess} of the training rows for every test row.']
    if e.oob_error is not None:
        lines.append(f"Out-of-bag error {e.oob_error:.1%}.")
    if e.split and e.split.related:
        kept = "Out of bag counts only the rows that have no relative"
        fate = kept if e.oob_rows else "There is no out-of-bag score"
        lines.append(f"{fate}, since related rows would flatter it.")
    if e.classes:
        lines.append(_calibration(e))
    if test.true_positives is not None and not e.thresholds:
        lines.append(
            f"At threshold {e.options.decision_threshold:g} the test rows give: "
            f"caught {test.true_positives:,}, missed {test.false_negatives:,}, "
            f"false alarms {test.false_positives:,}, rightly passed {test.true_negatives:,}."
        )
    if used := [f"{name} {share:.0%}" for name, share in e.importances.items() if share][:4]:
        lines.append(f"Most important columns: {', '.join(used)}.")
    left_out = [f"{name} ({reason})" for name, reason in e.left_out.items()]
    if e.rows_without_target:
        left_out.append(f"{count(e.rows_without_target, 'row')} with no target")
    if left_out:
        lines.append(f"Left out: {', '.join(left_out)}.")
    return lines


def _calibration(evidence: Facts) -> str:
    done = "Probabilities are the forest's raw scores."
    if evidence.calibrated:
        done = "Probabilities come from Platt's curve, fitted to the validation rows."
    if not evidence.calibration:
        return done
    gap, by_chance = evidence.calibration["gap"], evidence.calibration["by_chance"]
    how = "within" if gap <= by_chance else "more than"
    return (
        f"{done} On the test rows they are off by {gap:.3f} on average, {how} the "
        f"{by_chance:.3f} that luck could explain."
    )


def figure(value: float | None, name: str) -> str:
    """A score, rounded as suits its measure."""
    if value is None:
        return "-"
    if name in ("rmse", "mae"):  # these are in the target's units, of any size
        return f"{value:,.0f}" if 1000 <= value < 1e12 else f"{value:#.4g}"
    return f"{value:z.3f}" if value > -1000 else f"{value:.3g}"


def count(number: int, thing: str) -> str:
    """1 row, 2 rows."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
