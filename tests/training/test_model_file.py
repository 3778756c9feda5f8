"""A saved model comes back exactly, or not at all."""

import io
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rfteach as rf
from rfteach.training.model import from_bytes
from rfteach.training.model_file import to_bytes

FIXTURES = Path(__file__).parents[1] / "fixtures"


def altered(model, change):
    arrays = dict(np.load(io.BytesIO(to_bytes(model))))
    header, file = json.loads(arrays.pop("header").tobytes()), io.BytesIO()
    change(header, arrays)
    np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return file.getvalue()


@pytest.mark.parametrize("target", ["left", "city", "income"])
def test_a_loaded_model_predicts_exactly_as_the_saved_one(train, table, target, tmp_path):
    model = train(table, target)
    model.save(tmp_path / "model")
    loaded = rf.load(tmp_path / "model")
    assert loaded.predict(table).equals(model.predict(table))
    assert loaded.evidence == model.evidence
    assert os.listdir(tmp_path) == ["model"]


def test_it_holds_no_pickle_and_nothing_as_long_as_the_table(train, table):
    data = to_bytes(train(table, tree_count=1, max_depth=2))
    arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
    header = arrays.pop("header").tobytes().decode()
    assert max(array.size for array in arrays.values()) <= 7 * 2
    assert not any(f"{income}," in header for income in table.income)


@pytest.mark.parametrize("version", [1, 2])
def test_files_of_every_version_still_load(version):
    cases = pd.read_csv(FIXTURES / f"predictions_v{version}.csv")
    queue = rf.RunQueue(FIXTURES / f"runs_v{version}.db")
    for model in rf.load(FIXTURES / f"model_v{version}.rf"), queue.recall(1):
        result = model.predict(cases)
        pd.testing.assert_frame_equal(result, cases[result.columns], rtol=1e-12)
    statuses = [run.status for run in queue.runs()]
    assert statuses == ["succeeded", "cancelled", "queued"]


@pytest.mark.parametrize(
    "change",
    [
        lambda h, a: a["left"].fill(10**6),
        lambda h, a: a["feature"].fill(3),
        lambda h, a: a["values"].fill(0.7),
        lambda h, a: a.update(values=np.ones((len(a["values"]), 1))),
        lambda h, a: a.update(unit=np.array([{}])),
        lambda h, a: a["is_level"].fill(False),
        lambda h, a: a.pop("starts"),
        lambda h, a: h["features"][2].update(levels=["a"]),
        lambda h, a: h["features"][2]["levels"].reverse(),
        lambda h, a: h["features"][0].update(name="city"),
        lambda h, a: h["platts"].clear(),
        lambda h, a: h["platts"][0].update(slope=-1),
        lambda h, a: h["evidence"].update(positive_label="maybe"),
        lambda h, a: h["evidence"]["options"].update(decision_threshold=7),
        lambda h, a: h["evidence"]["test"].update(roc_auc="high"),
    ],
)
def test_an_inconsistent_file_is_refused(train, table, change):
    model = train(table)
    from_bytes(altered(model, lambda h, a: None), "it")
    with pytest.raises(ValueError, match="damaged"):
        from_bytes(altered(model, change), "it")


@pytest.fixture(scope="module")
def towns():
    rng = np.random.default_rng(0)
    town, x = rng.integers(20, size=600), rng.normal(size=600)
    table = pd.DataFrame({"x": x, "town": [f"T{t}" for t in town], "y": town % 3 + x})
    return table, rf.train(table, "y", rf.TrainOptions(tree_count=5))


def test_orders_of_levels_are_saved(towns):
    table, model = towns
    new = table.assign(town=table.town.mask(table.x > 1))
    loaded = from_bytes(to_bytes(model), "it")
    assert loaded.trees.orders.places.shape == (5, 21)
    assert loaded.predict(new).equals(model.predict(new))


@pytest.mark.parametrize(
    "change",
    [
        lambda h, a: a.pop("order_places"),
        lambda h, a: a["order_columns"].fill(2),
        lambda h, a: a["order_columns"].fill(-1),
        lambda h, a: a.update(order_columns=1 - a["order_columns"]),
        lambda h, a: a.update(order_starts=np.array([0, 10**6])),
        lambda h, a: a.update(order_starts=np.array([-5, 21])),
        lambda h, a: a.update(order_starts=np.array([], np.int64)),
        lambda h, a: a.update(order_starts=np.array([0, 0]), order_places=a["order_places"][:, :0]),
        lambda h, a: a.update(order_places=a["order_places"][:4]),
        lambda h, a: a["order_places"].fill(21),
        lambda h, a: np.copyto(a["is_level"], np.isfinite(a["threshold"])),
        lambda h, a: [feature.update(levels=feature["levels"][1:]) for feature in h["features"]],
        lambda h, a: h.update(version=1),
    ],
)
def test_inconsistent_orders_are_refused(towns, change):
    with pytest.raises(ValueError, match=r"damaged.*inconsistent"):
        from_bytes(altered(towns[1], change), "it")


def test_a_newer_format_is_refused(train, table):
    with pytest.raises(ValueError, match="version 3, which is newer"):
        from_bytes(altered(train(table), lambda h, a: h.update(version=3)), "it")


def test_a_changed_byte_or_a_cut_is_refused_or_harmless(train, table):
    model = train(table, tree_count=2)
    data, expected, refused = to_bytes(model), model.predict(table), 0
    for at in range(0, len(data), 53):
        for damaged in data[:at], data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :]:
            try:
                loaded = from_bytes(damaged, "it")
            except ValueError:
                refused += 1
            else:
                assert loaded.predict(table).equals(expected)
    assert refused > len(data) / 53


def test_saving_never_loses_an_earlier_model_or_another_file(train, table, tmp_path, monkeypatch):
    (tmp_path / "data.csv").write_text("a,b\n")
    with pytest.raises(ValueError, match="not overwritten"):
        train(table).save(tmp_path / "data.csv")
    train(table).save(tmp_path / "model")
    train(table, seed=2).save(tmp_path / "model")
    monkeypatch.setattr(os, "fsync", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        train(table, seed=3).save(tmp_path / "model")
    assert rf.load(tmp_path / "model").evidence.options.seed == 2
    assert sorted(os.listdir(tmp_path)) == ["data.csv", "model"]
