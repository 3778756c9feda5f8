"""The facts of one training: what was asked, what was measured and what to be wary of."""

from dataclasses import dataclass, field
from typing import Any

from .options import TrainOptions


@dataclass(frozen=True)
class Scores:
    """How well some rows were predicted. What does not apply, or cannot be measured, is None."""

    rows: int
    roc_auc: float | None = None
    brier: float | None = None
    accuracy: float | None = None
    true_positives: int | None = None
    false_positives: int | None = None
    false_negatives: int | None = None
    true_negatives: int | None = None
    confusion: list[list[int]] | None = None  # a row for each true class, a column for each guess
    r2: float | None = None
    rmse: float | None = None
    mae: float | None = None

    def __repr__(self) -> str:
        known = {name: value for name, value in vars(self).items() if value is not None}
        parts = (f"{k}={round(v, 4) if isinstance(v, float) else v}" for k, v in known.items())
        return f"Scores({', '.join(parts)})"


@dataclass(frozen=True)
class Caution:
    """A reason not to take the scores at face value."""

    code: str
    message: str


@dataclass(frozen=True)
class SplitRecord:
    """Which related rows the split kept together. With none, it was at random."""

    asked: bool = False  # the options said how
    groups: list[str] = field(default_factory=list)  # identifiers held out whole
    groups_shared: list[str] = field(default_factory=list)  # and those that could not be as well
    copies: int = 0  # rows that repeat another
    near_copies: bool = False  # they do so only in the columns of few values
    time: str | None = None
    drift: float | None = None  # squared error on later rows, over that on random ones
    set_aside: int = 0  # rows in no part, as their group belongs to another period

    @property
    def related(self) -> bool:
        """Whether any rows were found, or said, to be related."""
        return bool(self.groups or self.copies or self.time)


@dataclass(frozen=True, repr=False)
class Facts:
    """The fields of `Evidence`. Those with defaults are empty in a version 1 file."""

    target: str
    task: str
    classes: list[Any]
    positive_label: Any
    calibrated: bool
    train: Scores
    validation: Scores
    test: Scores
    baseline: Scores
    oob_rows: int
    oob_roc_auc: float | None
    oob_error: float | None
    oob_r2: float | None
    oob_rmse: float | None
    oob_mae: float | None
    importances: dict[str, float]  # largest first
    left_out: dict[str, str]
    rows_without_target: int
    warnings: list[Caution]
    curves: dict[str, dict[str, Any]]  # of the test rows, for the report's pictures
    options: TrainOptions
    features_per_split: int
    data_hash: str
    versions: dict[str, str]
    source: dict[str, Any] = field(default_factory=dict, compare=False)
    split: SplitRecord | None = None
    forest_reason: str | None = None
    intervals: dict[str, list[float]] = field(default_factory=dict)  # 95%, for the test scores
    calibration: dict[str, float] = field(default_factory=dict)
    thresholds: list[dict[str, float]] = field(default_factory=list)  # for a rare event
    new_levels: dict[str, Scores] = field(default_factory=dict)  # by column

    @property
    def warning_codes(self) -> list[str]:
        """The warnings' codes alone."""
        return [warning.code for warning in self.warnings]
