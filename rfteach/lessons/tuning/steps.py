"""Scoring a choice of hyperparameters, and scoring the act of choosing."""

from typing import Any

import numpy as np

from ...steps.metrics import roc_auc


def fold_scores(model: Any, X: Any, y: np.ndarray, fold: np.ndarray) -> list[float]:
    """For each fold in turn, its AUC from a model fitted on all the other rows."""
    aucs = []
    for number in np.unique(fold):
        held_out = fold == number
        model.fit(X[~held_out], y[~held_out])
        aucs.append(roc_auc(y[held_out], model.predict_proba(X[held_out])[:, 1]))
    return aucs


def winners_score(validation: np.ndarray, test: np.ndarray) -> float:
    """The test score of the candidate that did best in validation."""
    return float(test[np.argmax(validation)])
