import pytest

import rfteach as rf


@pytest.fixture
def train():
    def train(table, target="left", **options):
        return rf.train(table, target, rf.TrainOptions(**{"tree_count": 15} | options))

    return train
