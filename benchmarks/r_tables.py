"""Real tables from R's packages, which Debian ships: r-cran-mlbench and so on."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd


def run_r(*arguments: object) -> None:
    script = Path(__file__).with_name("quality.R")
    run = subprocess.run(["Rscript", script, *map(str, arguments)], capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"R failed; --help lists the packages that it needs.\n{run.stderr}")


def r_table(package: str, name: str) -> pd.DataFrame:
    """The table, with its factors as categories."""
    with TemporaryDirectory() as folder:
        run_r("export", folder, package, name)
        text = dict.fromkeys(Path(folder, "factors").read_text().splitlines(), "category")
        return pd.read_csv(
            Path(folder, "table.csv"), dtype=text, keep_default_na=False, na_values=""
        )
