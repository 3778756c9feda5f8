"""What the tests of several lessons share."""

import pytest

import rfteach as rf


@pytest.fixture
def penguins():
    """Three classes, text, categories and gaps, under names that the explorers also use."""
    data = rf.datasets.load("penguins")
    names = {"year": "noise", "island": "twin 1", "bill_length_mm": "$a_$"}
    return data.X.astype({"sex": "category"}).rename(columns=names)[::2], data.y[::2]
