"""R's randomForest, as a subject: live through Rscript, or as it was recorded."""

import json
import shutil
import subprocess
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ... import datasets
from ..protocol import Grown, Options, Subject, link

RECORDING = Path(__file__).with_name("r_recording.json")


def rscript(script: str, **tables: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Run one of this folder's scripts among these tables, and read those that it writes."""
    if not (program := shutil.which("Rscript")):
        raise ValueError("Rscript is not on the PATH. Install R and its randomForest package")
    with tempfile.TemporaryDirectory() as folder:
        for name, table in tables.items():
            table.to_csv(Path(folder, f"{name}.csv"), index=False)
        command = [program, str(Path(__file__).with_name(script))]
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=120)
        if done.returncode:
            raise ValueError(f"R failed: {' '.join(done.stderr.decode(errors='replace').split())}")
        return {file.stem: pd.read_csv(file) for file in Path(folder).glob("*.csv")}


def recorded() -> tuple[dict[str, int], str]:
    """R's answers, kept so that lessons and statements need no R, and what to call them."""
    recording = json.loads(RECORDING.read_text(encoding="utf-8"))
    return recording["facts"], f"R's randomForest {recording['randomForest']} (recorded)"


class R(Subject):
    """The randomForest package. It has no depth limit, so `max_depth` is left out."""

    name = "R"
    declines = {  # noqa: RUF012
        "J23": "It runs in another process, whose calls we cannot watch.",
        "J25": "It takes a number of draws, not a fraction, so the rounding is yours.",
        "J45": "It draws bag after bag until one splits, so with nothing to split it never ends.",
        "J48": "It draws bag after bag until one splits, which hides what a root did.",
    }

    def __init__(self) -> None:
        self.about = {name: t.to_dict("records")[0] for name, t in rscript("about.R").items()}

    def grow(self, X: np.ndarray, y: np.ndarray, options: Options) -> Grown:
        asked = pd.DataFrame([asdict(options) | {"regression": int(options.regression)}])
        out = rscript("forest.R", data=pd.DataFrame(np.c_[y, X]), options=asked)
        return Grown(
            bags=out["bags"].to_numpy().T,
            trees=[link(*tree.to_numpy().T[1:]) for _, tree in out["nodes"].groupby("tree")],
            scores=out["rows"]["score"].to_numpy(),
            oob_scores=out["rows"]["oob"].to_numpy(),
            importances=out["importances"].to_numpy()[:, 0],
        )

    def defaults(self) -> dict[str, Any]:
        return self.about["defaults"]

    def versions(self) -> dict[str, str]:
        return self.about["versions"]

    def record(self) -> dict[str, Any]:
        """Ask R afresh what the page's statements about it need."""
        sets = map(datasets.load, ("fraud_example", "german_credit"))
        tables = {data.name: pd.concat([data.y, data.X], axis=1) for data in sets}
        facts = rscript("facts.R", **tables)["facts"].to_dict("records")[0]
        return self.versions() | {"facts": facts}


if __name__ == "__main__":
    RECORDING.write_text(json.dumps(R().record(), indent=2) + "\n", encoding="utf-8")
