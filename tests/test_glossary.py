"""Each term of the glossary is in its lesson, and each library has the names given for it."""

import inspect
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest
from sklearn import calibration, ensemble, model_selection
from sklearn.utils.discovery import all_displays, all_estimators, all_functions

DOCS = Path(__file__).parents[1] / "docs"
LINES = (DOCS / "glossary.md").read_text(encoding="utf-8").splitlines()
ROWS = [[cell.strip() for cell in line.split("|")[1:-1]] for line in LINES if line[:1] == "|"][2:]

R_NAMES = """
library(randomForest)
classes <- randomForest(Species ~ ., iris, ntree = 2, importance = TRUE)
numbers <- randomForest(mpg ~ ., mtcars, ntree = 2)
writeLines(c(
  ls("package:randomForest"), Filter(exists, c("factor", "levels", "glm", "quantile", "set.seed")),
  names(formals(randomForest:::randomForest.default)), "predict",
  names(formals(randomForest:::predict.randomForest)), names(classes), names(numbers),
  colnames(importance(classes)), colnames(importance(numbers)), colnames(classes$confusion),
  colnames(getTree(classes))
))
"""


@cache
def prose(link):
    """The lesson's text, without its closing pointer to the next one."""
    number, path = re.fullmatch(r"\[(\d\d)\]\((.*)\)", link).groups()
    assert Path(path).name.startswith(number)
    cells = nbformat.read(DOCS / path, as_version=4).cells
    return " ".join(cell.source for cell in cells[:-1] if cell.cell_type == "markdown")


def names(column):
    """What that column has in backticks, less any "=value"."""
    return {name for row in ROWS for name in re.findall(r"`([^`=]+)[^`]*`", row[column])}


def test_the_terms_are_in_order_and_each_has_a_meaning():
    terms = [row[0].lower() for row in ROWS]
    assert terms == sorted(set(terms)) != []
    assert all(len(row) == 5 and row[1] for row in ROWS)


def test_each_term_is_in_the_lesson_that_it_names():
    absent = [
        (term, link)
        for terms, _, link, *_ in ROWS
        for term in terms.split(", ")
        if not re.search(rf"\b{re.escape(term)}s?(?!\w)", prose(link), re.IGNORECASE)
    ]
    assert absent == []


def test_scikit_learn_has_each_name():
    X, y = np.arange(20)[:, None], np.arange(20) % 2
    forests = [
        kind(30, oob_score=True, random_state=0).fit(X, y)
        for kind in (ensemble.RandomForestClassifier, ensemble.RandomForestRegressor)
    ]
    others = (
        ensemble.HistGradientBoostingClassifier(),
        ensemble.VotingClassifier([]),
        calibration.CalibratedClassifierCV(),
        model_selection.GridSearchCV(None, {}),
    )
    known = {name for name, _ in [*all_estimators(), *all_functions(), *all_displays()]}
    for thing in *forests, *others, forests[0][0], forests[0][0].tree_, model_selection:
        known |= set(dir(thing))
    functions = dict(all_functions())
    for function in forests[0].fit, functions["train_test_split"], functions["partial_dependence"]:
        known |= set(inspect.signature(function).parameters)
    assert names(3) - known == set()


def test_r_has_each_name():
    run = shutil.which("Rscript") and subprocess.run(
        ["Rscript", "-"], input=R_NAMES, capture_output=True, text=True
    )
    if not run or "no package called" in run.stderr:
        (pytest.fail if "CI" in os.environ else pytest.skip)("It needs R and its randomForest")
    assert names(4) - set(run.stdout.splitlines()) == set(), run.stderr
