"""What two subjects share because both are scikit-learn estimators."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...node import Node
from ..protocol import Grown, Options


def parameters(options: Options) -> dict[str, Any]:
    """The options under scikit-learn's names."""
    fraction = {"max_features": float(options.feature_fraction)} if options.feature_fraction else {}
    return fraction | {
        "n_estimators": options.tree_count,
        "max_depth": options.max_depth,
        "min_samples_leaf": options.min_leaf_size,
        "max_samples": float(options.sample_fraction),
        "random_state": options.seed,
        "n_jobs": options.threads,
    }


def show(forest: Any, X: Any, linked: Callable[[Any], Node]) -> Grown:
    """A forest that was fitted on X with `oob_score=True`."""
    by_class = hasattr(forest, "classes_")
    return Grown(
        seeds=[tree.random_state for tree in forest.estimators_],
        bags=np.array([np.bincount(bag, minlength=len(X)) for bag in forest.estimators_samples_]),
        trees=[linked(tree) for tree in forest.estimators_],
        scores=forest.predict_proba(X)[:, -1] if by_class else forest.predict(X),
        oob_scores=forest.oob_decision_function_[:, -1] if by_class else forest.oob_prediction_,
        importances=forest.feature_importances_,
    )
