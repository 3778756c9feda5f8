"""The explorers, pictures and exercises of lesson 08."""

import pytest

import rfteach as rf

pytestmark = pytest.mark.filterwarnings("error")


def test_newtons_steps_overshoot_from_afar_unless_halved():
    explorer = rf.explore.newton_steps()
    explorer.controls["slope"].value, explorer.controls["steps"].value = 12, 8
    assert explorer.sentence.count(explorer.sentence.split()[-1]) == 2
    explorer.controls["halve"].value = False
    assert "overshot" in explorer.sentence
