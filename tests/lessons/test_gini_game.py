"""The explorers of lesson 01."""

import pytest

import rfteach as rf

pytestmark = pytest.mark.filterwarnings("error")


def test_each_bucket_holds_what_its_name_says():
    explorer = rf.explore.gini_game()
    by_hand = {"5 blue": 0, "6 blue, 4 gold": 12 / 25, "3 blue, 2 gold, 1 green": 22 / 36}
    for name, gini in by_hand.items():
        explorer.controls["mix"].value = name
        assert explorer.sentence.endswith(f"Gini is {gini:.3f}.")
