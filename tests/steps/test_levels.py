"""The order of a column's levels, on tables small enough to work out by hand."""

import numpy as np
import pytest

from rfteach.models import level_orders
from rfteach.models.engine import level_tallies
from rfteach.models.textbook_tree import grow_tree
from rfteach.node import Question
from rfteach.steps import levels


def places(codes, y, n_levels=None, by_class=False, seed=0):
    codes, y = np.array(codes), np.array(y)
    sizes, in_bag = {"x": n_levels or codes.max() + 1}, np.ones((1, len(y)), bool)
    (found,) = level_orders.order_levels({"x": codes}, sizes, y, by_class, in_bag, [seed])
    return found["x"].tolist() if found else None


def correlation(count, codes, y):
    bags = level_tallies.DistinctRows.of(np.ones((1, len(y)), bool))
    tally = count([codes], codes.max() + 1, y, bags)
    return levels.correlation_beyond_chance(tally).item()


def test_levels_go_by_their_mean_and_absent_ones_join_the_most_average():
    # The overall mean is 4.25, and level 3 is nearest to it. Level 2 has no rows.
    assert places([0, 1, 3, 4] * 10, [9.0, 1, 5, 2] * 10) == [3, 0, 2, 2, 1, 2]


def test_rows_with_no_level_take_no_part():
    assert places([0, 1, 3, 4, -1] * 10, [9.0, 1, 5, 2, 1000] * 10) == [3, 0, 2, 2, 1, 2]
    assert places([-1, -1], [0.0, 1], n_levels=4) is None


@pytest.mark.parametrize(
    ("codes", "y"),
    [
        ([0, 1, 2] * 50, [0.0, 1, 2] * 50),  # too few levels to need an order
        ([0, 1, 2, 3] * 50, [0.1] * 200),  # nothing varies
        ([0, 1, 2, 3] * 50, [0.0] * 100 + [1.0] * 100),  # every mean is a half
        (range(200), np.arange(200.0)),  # no level has two rows to compare
        ([*range(200), 0, 1], [0.0, 1] * 101),  # two pairs that agree prove nothing
    ],
)
def test_levels_are_left_unordered(codes, y):
    assert places(codes, y) is None


def test_the_correlation_is_the_mean_product_of_two_rows_of_a_level_over_the_variance():
    # Each level holds +-(1, 3): the product is 3 and the variance 5.
    codes, y = np.repeat(np.arange(100), 2), np.array([1.0, 3, -1, -3] * 50)
    assert correlation(level_tallies.tally_numbers, codes, y) == pytest.approx(3 / 5)


def test_two_classes_are_as_alike_as_the_numbers_0_and_1():
    rng = np.random.default_rng(0)
    codes = rng.integers(10, size=500)
    y = (rng.random(500) < codes / 10).astype(int)
    as_numbers = correlation(level_tallies.tally_numbers, codes, y.astype(float))
    assert as_numbers > 0
    assert correlation(level_tallies.tally_classes, codes, y) == pytest.approx(as_numbers)


def test_a_thin_level_is_shrunk_and_often_left_at_zero():
    # With a correlation of 1/5, means of 1, 2 and 16 rows have reliability 1/5, 1/3 and 4/5.
    rows, rng = np.tile([1, 2, 16], (2000, 1)), np.random.default_rng(0)
    tally = levels.Tally(rows, rows[..., None] * 1.0, rows * 5.0, np.ones(2000))
    scores = levels.level_scores(tally, np.full(2000, 1 / 5), [rng] * 2000)
    np.testing.assert_allclose(scores.max(axis=0), np.array([1 / 5, 1 / 3, 4 / 5]) / (4 / 5))
    np.testing.assert_allclose((scores > 0).mean(axis=0), [1 / 5, 2 / 3, 1], atol=0.04)


@pytest.mark.parametrize("n_classes", [2, 3, 6])
def test_renaming_the_classes_changes_no_order(n_classes):
    rng = np.random.default_rng(0)
    codes = rng.integers(30, size=900)
    y = (2 * rng.normal(size=(30, n_classes))[codes] + rng.gumbel(size=(900, n_classes))).argmax(1)
    for seed in range(5):
        order = places(codes, y, by_class=True, seed=seed)
        assert order and order == places(codes, (y + 1) % n_classes, by_class=True, seed=seed)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n_classes", [0, 2, 5])
def test_a_tree_orders_in_a_batch_as_it_does_alone(n_classes):
    rng, n_levels = np.random.default_rng(0), {"shop": 6, "town": 60}
    columns = {name: rng.integers(-1, n, size=400) for name, n in n_levels.items()}
    effects = (rng.normal(size=(n_levels[x], n_classes or 1))[columns[x]] for x in columns)
    y = sum(effects).argmax(axis=1) if n_classes else sum(effects)[:, 0]
    in_bag = rng.random((30, 400)) < np.linspace(0.03, 1, 30)[:, None]
    in_bag[[0, 15, 29]] = columns["town"] < 0  # these bags hold no town at all

    def order(trees):
        found = level_orders.order_levels(columns, n_levels, y, n_classes > 0, in_bag[trees], trees)
        return [{name: own.tolist() for name, own in tree.items()} for tree in found]

    together = order(list(range(30)))
    assert together == [order([tree])[0] for tree in range(30)]
    assert {len(tree) for tree in together} == {0, 1, 2}


@pytest.mark.parametrize("n_classes", [0, 3])
def test_sharing_a_tally_changes_no_order(n_classes, monkeypatch):
    rng, n_levels = np.random.default_rng(1), dict(enumerate([4, 9, 50, *[5, 20] * 10]))
    columns = {name: rng.integers(-1, n, size=900) for name, n in n_levels.items()}
    effects = sum(rng.normal(size=(n_levels[x], n_classes or 1))[columns[x]] for x in columns)
    y = effects.argmax(axis=1) if n_classes else effects[:, 0]
    in_bag = rng.random((6, 900)) < 0.6

    def order():
        found = level_orders.order_levels(columns, n_levels, y, n_classes > 0, in_bag, range(6))
        return [{name: own.tolist() for name, own in tree.items()} for tree in found]

    shared = order()
    monkeypatch.setattr(level_orders, "MOST_SHARING", 1)
    assert shared == order()
    assert min(map(len, shared)) > 3


def test_noise_is_seldom_ordered_even_with_a_skewed_target_and_rare_levels():
    rng, chances = np.random.default_rng(0), 1 / np.arange(1, 501)
    ordered = [
        places(rng.choice(500, 1000, p=chances / chances.sum()), rng.lognormal(size=1000))
        for _ in range(200)
    ]
    assert sum(order is not None for order in ordered) <= 10


def test_a_row_drawn_twice_is_not_two_rows_that_agree():
    bag, y = np.repeat(np.arange(60), 2), np.arange(60) % 2
    X = {"id": bag.astype(str)}
    assert grow_tree(X, y[bag], max_depth=1).question.is_subset
    assert grow_tree(X, y[bag], max_depth=1, bag=bag).question.kind == "is"
    with pytest.raises(ValueError, match="bag must hold"):
        grow_tree(X, y[bag], bag=[0])


def test_a_question_names_only_levels_that_reach_it_and_not_the_side_of_an_unseen_one():
    # Means 0, 1, 10, 12 and 13. An unseen level goes with c, the nearest to 7.2.
    root = grow_tree({"x": list("abcde") * 8}, [0.0, 1, 10, 12, 13] * 8, "squared_error")
    asked = [str(node.question) for node in root.walk() if node.question]
    assert asked == ["x in {'a', 'b'}", "x in {'a'}", "x not in {'d', 'e'}", "x in {'d'}"]


def test_asking_about_a_subset():
    column = ["a", "c", "never seen", None]
    assert Question("x", "in", ("a", "b"), True).ask(column).tolist() == [1, 0, 0, 1]
    assert Question("x", "not in", ("a", "b"), False).ask(column).tolist() == [0, 1, 1, 0]
    assert Question("x", "in", (1, 2)).ask(2)
