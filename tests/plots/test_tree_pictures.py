"""Trees as rules, as diagrams and as regions."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import rfteach as rf
from rfteach.models.textbook_tree import grow_tree
from rfteach.models.tree_text import as_rules
from rfteach.node import Node, Question

pytestmark = pytest.mark.filterwarnings("error")


def fitted(x, y, kind=rf.TreeClassifier, **options):
    return kind(random_state=0, **options).fit(pd.DataFrame({"x": x}), y)


def texts(ax):
    return [text.get_text() for text in ax.texts]


def follow(rules, row):
    """Read printed rules as a person would."""
    lines, at = rules.splitlines(), 0
    while (line := lines[at].split("  #")[0]).lstrip().startswith("if"):
        name, threshold = line.strip()[3:-1].split(" <= ")
        indent = line[: line.index("if")]
        at = 1 + (at if row[name] <= float(threshold) else lines.index(f"{indent}else:", at))
    return line.split()[1]


def towns():
    """Forty towns whose y is 0, and twelve whose y is 1."""
    names = [f"low {i:02}" for i in range(40)] + [f"top, {i:02}" for i in range(12)]
    return fitted(names * 5, ([0.0] * 40 + [1.0] * 12) * 5, rf.TreeRegressor), names[40:]


def test_rules_name_every_level_of_a_subset():
    tree, top = towns()
    quoted = ", ".join(f"'{name}'" for name in top)
    assert tree.rules().splitlines()[:2] == [
        f"if x not in {{{quoted}}}:",
        "    predict 0  # mean of 200 rows",
    ]


def test_a_picture_names_a_few_levels_and_the_case_s_own_first():
    tree, _ = towns()
    root = texts(rf.plots.tree_diagram(tree, {"x": "top, 07"}))[2]
    assert root.startswith("x not in\ntop, 07, top, 00")
    assert f" +{12 - root.count('top')} more\n" in root


def test_the_loans_as_rules():
    loans = rf.datasets.load("loans")
    assert rf.TreeClassifier().fit(loans.X, loans.y).rules().splitlines()[:4] == [
        "if credit_history is Poor:",
        "    predict Yes  # 100% of 2 rows",
        "else:",
        "    predict No  # 100% of 3 rows",
    ]


@pytest.mark.parametrize("x", [(2e-6, 4e-6), (1000.01, 1000.02), (1 + 2**-52, 1 + 2**-51)])
def test_a_printed_rule_divides_close_values(x):
    rules = fitted(x, ["a", "b"]).rules()
    assert [follow(rules, {"x": value}) for value in x] == ["a", "b"]


@pytest.mark.parametrize("seed", range(5))
def test_the_printed_rules_of_a_full_tree_give_back_every_label(seed):
    rng = np.random.default_rng(seed)
    X, y = pd.DataFrame(rng.normal(size=(60, 2)), columns=["a", "b"]), rng.choice(list("pqr"), 60)
    rules = rf.TreeClassifier(random_state=seed).fit(X, y).rules()
    assert [follow(rules, row) for _, row in X.iterrows()] == list(y)


def test_means_with_a_large_offset_stay_apart():
    tree = fitted([1, 2], [1_700_000_000, 1_700_000_001], rf.TreeRegressor)
    assert [follow(tree.rules(), {"x": x}) for x in (1, 2)] == ["1700000000", "1700000001"]
    assert "1700000001\n1 row" in texts(rf.plots.tree_diagram(tree))


def test_only_a_pure_leaf_says_100_per_cent():
    assert fitted([0] * 1000, ["a"] * 999 + ["b"]).rules() == "predict a  # >99% of 1,000 rows"


def test_a_tree_deeper_than_the_stack_prints_and_draws():
    node = leaf = Node(draws=1, share=1.0)
    for i in range(1500):
        below, node = node, Node(draws=i + 2, share=1.0)
        node.divide(Question("x", "<=", i), Node(leaf), below)
    assert as_rules(node, None).count("else:") == 1500
    assert rf.plots.tree_diagram(node).get_title("left") == "A tree with 1,501 leaves"


def test_draws_are_told_from_distinct_rows():
    forest = rf.ForestClassifier(1, max_samples=4, random_state=0).fit([[1], [2]], ["a", "b"])
    a, b = forest.in_bag_[0]
    shown = texts(rf.plots.tree_diagram(forest.estimators_[0]))
    assert {"x0 ≤ 1.5\n4 (2)", f"a: 100%\n{a} (1)", f"b: 100%\n{b} (1)"} < set(shown)
    assert "Counts are draws (distinct rows)." in shown
    assert f"{max(a, b)} draws from 1 row" in forest.estimators_[0].rules()


def test_missing_values_are_mentioned_where_they_matter():
    tree = fitted([1, 2, 3, 4, 9, np.nan], list("aaaabb"))  # the gap joins the smaller side
    assert tree.rules().startswith("if x <= 6.5:  # missing: no")
    assert "x ≤ 6.5\nmissing: no\n6 rows" in texts(rf.plots.tree_diagram(tree))
    tree = fitted([1, 2, 9], list("aab"))
    assert "x ≤ 5.5\n3 rows" in texts(rf.plots.tree_diagram(tree, {"x": 1}))
    assert "x ≤ 5.5\nmissing: yes\n3 rows" in texts(rf.plots.tree_diagram(tree, {"x": None}))


@pytest.mark.parametrize("form", [list, np.array, lambda x: pd.DataFrame({"x": x})])
@pytest.mark.parametrize(("x", "label"), [(1.5, "a"), (np.nextafter(1.5, 2), "b")])
def test_a_case_on_the_threshold_goes_left(form, x, label):
    ax = rf.plots.tree_diagram(fitted([1, 2], ["a", "b"]), form([x]))
    assert ax.get_title("left") == f"This case: {label} (100% of its leaf)"
    lit = ax.collections[1].get_linewidth() > 1
    assert list(lit) == [True, label == "a", label == "b"]


def test_a_threshold_is_not_rounded_past_the_case():
    tree = fitted([0, 2.00002], ["a", "b"])
    assert "x ≤ 1.00001\n2 rows" in texts(rf.plots.tree_diagram(tree, [1.000005]))


def test_a_bar_is_divided_as_the_classes_are():
    root = grow_tree({"x": [0, 0, 0, 0]}, list("abbb"))
    bars = rf.plots.tree_diagram(root, classes="ab").collections[2].get_paths()
    assert np.ptp(bars[1].vertices[:, 0]) / np.ptp(bars[0].vertices[:, 0]) == pytest.approx(3)


@pytest.mark.parametrize("name", ["german_credit", "glass", "concrete"])
def test_hostile_names_stay_legible_in_a_deep_tree(name):
    data = rf.datasets.load(name)
    X = data.X.add_prefix("$a_$ <b>\n" + "W" * 200)
    kind = rf.ForestRegressor if name == "concrete" else rf.ForestClassifier
    tree = kind(1, random_state=0).fit(X, data.y).estimators_[0]
    ax = rf.plots.tree_diagram(tree, X.iloc[0])
    ax.figure.png()
    assert len(ax.collections[1].get_paths()) <= 31
    assert any(text.startswith("$a_$ <b>\\n") for text in texts(ax))
    assert min(text.get_size() for text in ax.texts) >= 8
    extents = [text.get_window_extent() for text in ax.texts if text.get_text()]
    assert not any(a.overlaps(b) for a, b in combinations(extents, 2))
    assert len(tree.rules().splitlines()) == 3 * tree.get_n_leaves() - 1


def test_regions_colour_each_side_by_its_class():
    X = pd.DataFrame({"a": [0, 1, 2, 3], "b": [0, 0, 0, 0]})
    ax = rf.plots.regions(rf.TreeClassifier().fit(X, list("pqqq")), X, list("pqqq"), cells=110)
    # The map runs from -0.15 to 3.15, so the threshold 0.5 is 0.65 / 3.3 of the way across.
    assert "p on 20%, q on 80%" in ax.alt
    left, right = ax.images[0].get_array()[0, [0, -1]]
    assert left[2] > left[0] and right[0] > right[2]  # blue, then orange


def test_regions_take_any_classifier_and_any_number_of_classes():
    from sklearn.linear_model import RidgeClassifier

    X, y = np.random.default_rng(0).normal(size=(90, 2)), np.arange(90) % 12
    for model in (RidgeClassifier(), rf.ForestClassifier(3, random_state=0)):
        ax = rf.plots.regions(model.fit(X, y), X, y)
        assert sum(len(line.get_xdata()) for line in ax.lines) == 90


def test_bad_input_is_named():
    tree, loans = fitted([1, 2], ["a", "b"]), rf.datasets.load("loans")
    for message, call in {
        "column 'x'": lambda: rf.plots.tree_diagram(tree, {"z": 1}),
        "'x' must hold numbers": lambda: rf.plots.tree_diagram(tree, {"x": "one"}),
        "1 values, not 2": lambda: rf.plots.tree_diagram(tree, [1, 2]),
        "one tree": lambda: rf.plots.tree_diagram(rf.ForestClassifier()),
        "not fitted": lambda: rf.plots.tree_diagram(rf.TreeClassifier()),
        "two numeric columns": lambda: rf.plots.regions(tree, loans.X, loans.y),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()
