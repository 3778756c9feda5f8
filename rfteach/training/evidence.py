"""The evidence of one training, which shows itself as text, HTML or JSON."""

import json
from dataclasses import asdict
from typing import Any

from . import summary
from .facts import Caution, Facts, Scores, SplitRecord
from .options import TrainOptions


class Evidence(Facts):
    """All that training found out. `baseline` scores the test rows with no model at all.

    docs/formats.md describes each field. Those with defaults are empty in a version 1 file.
    """

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as in the JSON."""
        return json.loads(self.to_json())

    def to_json(self) -> str:
        """Everything, unrounded."""
        return json.dumps(asdict(self), indent=2, allow_nan=False)

    @classmethod
    def from_dict(cls, plain: dict[str, Any]) -> "Evidence":
        """The reverse of `to_dict`."""
        splits = "train", "validation", "test", "baseline"
        parts: dict[str, Any] = {name: Scores(**plain[name]) for name in splits}
        parts["warnings"] = [Caution(**warning) for warning in plain["warnings"]]
        parts["options"] = TrainOptions(**plain["options"])
        parts["split"] = plain.get("split") and SplitRecord(**plain["split"])
        parts["new_levels"] = {k: Scores(**v) for k, v in plain.get("new_levels", {}).items()}
        return cls(**plain | parts)

    def __repr__(self) -> str:
        return summary.as_text(self)

    def _repr_html_(self) -> str:
        return summary.as_html(self)
