"""The exercise of the lesson on the audit: write a check, to be tried on real forests."""

import copy
from functools import cache

import numpy as np

import rfteach as rf

from ..checker import Exercise, Function


def gaps_are_right(forest: "rf.audit.Grown") -> bool:
    in_every_bag = (forest.bags > 0).all(axis=0)
    has_no_score = np.isnan(forest.oob_scores)
    return bool((in_every_bag == has_no_score).all())


def _first_tree_only(shares: np.ndarray, in_bag: np.ndarray) -> np.ndarray:
    return rf.steps.oob.oob_scores(shares[:1], in_bag[:1])


def _bags_backwards(shares: np.ndarray, in_bag: np.ndarray) -> np.ndarray:
    return rf.steps.oob.oob_scores(shares, in_bag[:, ::-1])


# Each forest: its number of trees, and its bug's name or the step that scores its rows.
_FORESTS: dict[str, tuple[int, str | Function | None]] = {
    "sound, with 3 trees": (3, None),
    "broken: it gives 0 to a row in every bag": (3, "divided_by_all_trees"),
    "broken: a row drawn once counts as out of the bag": (3, "in_bag_rows_scored"),
    "broken: only the first tree gives scores": (3, _first_tree_only),
    "broken: it reads each bag backwards": (3, _bags_backwards),
    "sound, with 40 trees": (40, None),
}


@cache
def _grown(description: str) -> "rf.audit.Grown":
    from ...audit.plain import sample

    trees, bug = _FORESTS[description]
    if isinstance(bug, str):
        subject: rf.audit.Subject = rf.audit.broken_forests()[bug]
    else:
        subject = rf.audit.Textbook(oob_scores=bug) if bug else rf.audit.Textbook()
    return subject.grow(*sample(1, rows=40), rf.audit.Options(trees, max_depth=2))


def _try(function: Function, description: str) -> str:
    answer = function(copy.deepcopy(_grown(description)))
    return str(answer) if isinstance(answer, bool | np.bool_) else "neither True nor False"


def _bare(forest: "rf.audit.Grown") -> np.ndarray:
    return np.asarray((forest.bags > 0).all(axis=0))


EXERCISES = [
    Exercise(
        gaps_are_right,
        cases=[(description,) for description in _FORESTS],
        observe=_try,
        hint="(forest.bags > 0).all(axis=0) is true for each row that every tree drew, and "
        "np.isnan(forest.oob_scores) for each row with no score. The two must agree in all rows.",
        mistakes={
            lambda f: True: "Your check passed every forest, even the broken ones. It cannot fail.",
            lambda f: False: "Your check objects to every forest, even the sound ones.",
            lambda f: _bare(f) == np.isnan(f.oob_scores): (
                "Return one True or False for the forest. .all() asks whether every row agrees."
            ),
            lambda f: np.isnan(f.oob_scores[_bare(f)]).all(): (
                "That is half of the claim. Check too that every other row has a score."
            ),
            lambda f: not np.isnan(f.oob_scores[~_bare(f)]).any(): (
                "That is half of the claim. Check too that a row in every bag has no score."
            ),
            lambda f: _bare(f).sum() == np.isnan(f.oob_scores).sum(): (
                "The right number of gaps may be in the wrong rows. Compare row by row."
            ),
            lambda f: np.isnan(f.oob_scores).any(): (
                "A sound forest of many trees has no gaps at all. Let the bags say where they are."
            ),
            lambda f: not np.isnan(f.oob_scores).any(): (
                "A sound forest of few trees has gaps. Let the bags say where, and use np.isnan."
            ),
        },
    ),
]
