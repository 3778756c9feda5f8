"""A trained model: what it takes to score new rows, and the evidence for it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..models.columns import Columns
from ..models.trees import Trees
from ..steps.calibration import Platt
from .evidence import Evidence
from .features import Feature
from .new_rows import read_features
from .options import TrainOptions
from .reading import Source, open_table
from .scoring import Decider
from .splitting import Splits


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    """What `train` returns and `load` brings back. `forest` and `splits` are not saved."""

    trees: Trees
    features: list[Feature]
    platts: list[Platt]  # none if uncalibrated, one for two classes, else one for each class
    decimals: dict[str, str | None]  # the training file's decimal mark, under its delimiter
    evidence: Evidence
    forest: Any = None
    splits: Splits | None = None

    def predict(
        self,
        table: Source,
        *,
        decimal: str | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        date_order: str | None = None,
    ) -> pd.DataFrame:
        """For each row of a table or file: `prediction`, and `probability_<label>` for each class.

        Columns are matched by name, and others are ignored. The options are `read_table`'s.
        """
        evidence, names = self.evidence, [feature.name for feature in self.features]
        levels = {f.name: f.levels for f in self.features if f.kind == "level"}
        how = TrainOptions(
            text=list(levels),
            letter_case=evidence.options.letter_case,
            decimal=decimal,
            encoding=encoding,
            sheet=sheet,
            date_order=date_order,
        )
        cells = open_table(table, [feature.column for feature in self.features], how)
        cells.usual_decimal = self.decimals.get(cells.delimiter)
        X = read_features(cells, self.features, how)
        scores = self.trees.mean(Columns(names, levels).encode(X))
        index = table.index if isinstance(table, pd.DataFrame) else None
        if not evidence.classes:
            return pd.DataFrame({"prediction": scores[:, 0]}, index)
        label = evidence.positive_label
        positive = None if label is None else evidence.classes.index(label)
        decider = Decider(self.platts, positive, evidence.options.decision_threshold)
        probabilities = decider.probabilities(scores)
        result = pd.DataFrame(probabilities, index, [f"probability_{c}" for c in evidence.classes])
        result.insert(0, "prediction", np.array(evidence.classes)[decider.decide(probabilities)])
        return result

    def save(self, path: str | Path) -> None:
        """Write the model and its evidence to one file, which holds no training rows."""
        from .model_file import save

        save(self, path)

    def __repr__(self) -> str:
        return repr(self.evidence)

    def _repr_html_(self) -> str:
        return self.evidence._repr_html_()
