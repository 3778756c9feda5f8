"""Open a model's file. Its first bytes say what it is, never its name."""

import os
import zipfile
from pathlib import Path
from typing import Any

from ...training.model import load
from .. import crashes

# skops trusts scikit-learn's public estimators, NumPy's arrays and ufuncs, and little else. We add
# plain records, and `Tree`, which it leaves out since compiled code follows its nodes unchecked.
TREE = "sklearn.tree._tree.Tree"
SPLITTERS = "KFold StratifiedKFold GroupKFold ShuffleSplit StratifiedShuffleSplit TimeSeriesSplit"
ALSO_TRUSTED = {
    TREE,
    "numpy.dtype",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.calibration._TemperatureScaling",
    "sklearn.compose._column_transformer.make_column_selector",
    "sklearn.utils._bunch.Bunch",
    *(f"sklearn.model_selection._split.{name}" for name in SPLITTERS.split()),
}
TRUST = "If you trust whoever made it, add --trust-pickle, or in Python load it yourself"


def load_model(path: str | os.PathLike[str], trust: bool = False) -> Any:
    """Our own file or a skops file; with `trust`, also a pickle, which runs code as it loads."""
    path, name = Path(path), repr(str(path))
    if not path.is_file():
        raise ValueError(f"There is no model file {name}")
    with path.open("rb") as file:
        is_zip = file.read(2) == b"PK"
    if is_zip:
        return _load_skops(path, trust) if _has_schema(path) else load(path)
    if not trust:
        raise ValueError(
            f"{name} is neither an rfteach model nor a skops file. It may be a pickle or a joblib"
            f" file, which can run any code as it loads, so it was not opened. {TRUST}"
        )
    import joblib

    try:
        return joblib.load(path)
    except Exception as error:  # unpickling can raise anything
        raise ValueError(f"{name} does not load as a pickle: {crashes.describe(error)}") from None


def _has_schema(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "schema.json" in archive.namelist()
    except zipfile.BadZipFile:
        raise ValueError(f"{str(path)!r} is damaged: it begins as a zip, but is none") from None


def _load_skops(path: Path, trust: bool) -> Any:
    from sklearn.ensemble import IsolationForest
    from sklearn.ensemble._gb import BaseGradientBoosting

    from .contents import check_trees, contents

    name = repr(str(path))
    try:
        import skops.io
    except ImportError:
        raise ValueError(f"{name} is a skops file. To read it: pip install skops") from None
    try:
        types = skops.io.get_untrusted_types(file=path)
        unknown = [] if trust else sorted(set(types) - ALSO_TRUSTED)
        model = None if unknown else skops.io.load(path, trusted=types)
        parts = contents(model)
    except Exception as error:  # zipfile, json, NumPy and skops each have several kinds
        raise ValueError(f"{name} is a damaged skops file: {crashes.describe(error)}") from None
    if not trust:
        # These hand their trees to compiled code by routes that `check_trees` does not guard.
        unguarded = BaseGradientBoosting, IsolationForest
        unknown += {type(part).__name__ for part in parts if isinstance(part, unguarded)}
    if unknown:
        raise ValueError(f"{name} holds types that we cannot vouch for: {unknown}. {TRUST}")
    check_trees(parts)
    return model
