"""The model file: a zip of NumPy arrays and one JSON header. See docs/formats.md."""

import io
import json
import os
import uuid
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from ..models.engine import storage
from ..models.engine.arrays import Trees
from ..steps.calibration import Platt
from ..tables.values import MARKS
from .evidence import Evidence
from .features import KINDS, Feature

FORMAT, VERSION = "rfteach model", 2


@dataclass(frozen=True, repr=False, eq=False)
class Contents:
    """What a file keeps of a model. `Model` describes each part."""

    trees: Trees
    features: list[Feature]
    platts: list[Platt]
    decimals: dict[str, str | None]
    evidence: Evidence


def to_bytes(model: Contents) -> bytes:
    """The contents of a model file."""
    header = {
        "format": FORMAT,
        "version": VERSION,
        "features": [asdict(feature) for feature in model.features],
        "platts": [asdict(platt) for platt in model.platts],
        "decimals": model.decimals,
        "evidence": model.evidence.to_dict(),
    }
    file, text = io.BytesIO(), np.frombuffer(json.dumps(header).encode(), np.uint8)
    # Not compressed, which would take longer than training did.
    np.savez(file, header=text, allow_pickle=False, **storage.to_arrays(model.trees))
    return file.getvalue()


def from_bytes(data: bytes, name: str) -> Contents:
    """The model in these bytes, if every part of it agrees with the others."""
    try:
        _need(_is_model(data), "it does not begin as one")
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            _need(header["format"] == FORMAT and header["version"] >= 1, "its format is unknown")
            if header["version"] <= VERSION:
                features = [Feature(**feature) for feature in header["features"]]
                model = Contents(
                    storage.from_arrays(dict(arrays), len(features), header["version"]),
                    features,
                    [Platt(float(p["slope"]), float(p["intercept"])) for p in header["platts"]],
                    header["decimals"],
                    Evidence.from_dict(header["evidence"]),
                )
                _check_columns(model)
                _check_answers(model)
                return model
    except Exception as error:  # zipfile, zlib, NumPy and json each have several kinds
        raise ValueError(f"{name} is damaged, or is not an rfteach model: {error}") from None
    raise ValueError(
        f"{name} has format version {header['version']}, which is newer than the {VERSION} that "
        "this rfteach reads. Upgrade rfteach"
    )


def save(model: Contents, path: str | Path) -> None:
    """Write the whole file or none of it: an earlier model stays until this one is on disk."""
    check_destination(path)
    path = Path(path).resolve()
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(to_bytes(model))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_destination(path: str | Path) -> None:
    """Refuse a folder that is not there, and any file but a model, such as the user's data."""
    path = Path(path)
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise ValueError(f"Cannot save to {str(path)!r}: name a file in a folder that exists")
    if path.exists():
        with path.open("rb") as file:
            if (start := file.read(64)) and not _is_model(start):
                raise ValueError(f"{str(path)!r} is not a model file, so it is not overwritten")


def _is_model(data: bytes) -> bool:
    return data.startswith(b"PK") and data.startswith(b"header.npy", 30)  # a zip's first entry


def _need(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def _check_columns(model: Contents) -> None:
    features = model.features
    names = [feature.name for feature in features]
    _need(sorted(names) == sorted(model.evidence.importances), "its columns disagree")
    for feature in features:
        _need(feature.kind in KINDS, "a column's kind is odd")
        _need(feature.levels == sorted(set(map(str, feature.levels))), "levels are out of order")
    _need(set(model.decimals.values()) <= {*MARKS, None}, "its decimal mark is unknown")
    storage.check_levels(model.trees, [len(f.levels) * (f.kind == "level") for f in features])


def _check_answers(model: Contents) -> None:
    evidence, values, n = model.evidence, model.trees.values, len(model.evidence.classes)
    _need(len(model.trees) == evidence.options.tree_count, "trees are missing")
    _need(values.shape[1] == max(n, 1) and n != 1, "its leaves do not match its classes")
    _need(evidence.classes == sorted(set(evidence.classes)), "its classes are out of order")
    if n:
        totals = values @ np.ones(n)
        _need(values.min() >= 0 and np.allclose([totals.min(), totals.max()], 1), "shares are off")
    _need(evidence.positive_label in (evidence.classes if n == 2 else [None]), "its event is odd")
    fits = (1 if n == 2 else n) if evidence.calibrated else 0
    sound = all(p.slope > 0 and np.isfinite([p.slope, p.intercept]).all() for p in model.platts)
    _need(len(model.platts) == fits and sound, "its calibration is off")
    repr(evidence)  # fails if a score is not a number
