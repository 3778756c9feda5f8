"""The training and held-out rows on which the explorers of bags, features and votes work."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from .held_out import examples

MOST_ROWS = 3000  # an explorer fits many forests before it opens


def train_and_test(
    X: Any, y: Any, default: str = "german_credit", seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray, np.ndarray]:
    """X and y, each as 70% to train on and 30% to test on, with the classes in proportion."""
    X, y = examples(X, y, default)
    if not 10 <= len(y) <= MOST_ROWS:
        raise ValueError(f"X has {len(y):,} rows; this explorer takes 10 to {MOST_ROWS:,}")
    counts = pd.Series(y).value_counts()
    if len(counts) < 2 or counts.min() < 2:
        raise ValueError("y must hold two or more classes, each with two or more rows")
    return train_test_split(X, y, test_size=0.3, stratify=y, random_state=seed)
