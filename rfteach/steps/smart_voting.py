"""Smart Voting: five ways to weigh the members of a Random Jungle.

The formulas are those of "Enhancing Decision Trees: Smart Voting". Every argument has an entry
for each member. `prob` is their probabilities; `models.jungle_votes` defines the others.
"""

import numpy as np
from numpy import ndarray


def weighted_mean(weights: ndarray, prob: ndarray) -> ndarray:
    """Each member counts by its part of the total weight; all alike if that is 0."""
    if not weights.any():
        weights = np.ones(len(weights))
    return np.tensordot(weights / weights.sum(), prob, axes=1)


def strategy_1(weight: ndarray, prob: ndarray) -> ndarray:
    return weighted_mean(weight, prob)


def strategy_2(precision: ndarray, recall: ndarray, f1: ndarray, prob: ndarray) -> ndarray:
    return weighted_mean(precision + recall + f1, prob)


def strategy_3(training: ndarray, prob: ndarray) -> ndarray:
    return weighted_mean(training, prob)


def strategy_4(weight: ndarray, f1: ndarray, prob: ndarray) -> ndarray:
    return weighted_mean(weight + f1, prob)


def strategy_5(training: ndarray, f1: ndarray, purity: ndarray, prob: ndarray) -> ndarray:
    # As published, its weights sum to 3.
    return weighted_mean(training, prob) + weighted_mean(f1, prob) + weighted_mean(purity, prob)


STRATEGIES = {1: strategy_1, 2: strategy_2, 3: strategy_3, 4: strategy_4, 5: strategy_5}
