import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def make():
    """A table with four numeric columns, of which two matter, and the target `y`."""

    def make(rows=300, seed=0, task="classes"):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("abcd"))
        amount = table.a + table.b + rng.normal(size=rows)
        labels = np.where(amount > 0.5, "yes", "no")
        three = np.digitize(amount, [-1, 1])
        return table.assign(y={"classes": labels, "three": three, "numbers": amount}[task])

    return make


@pytest.fixture(scope="session")
def fit():
    return lambda model, table, **options: model.fit(table.drop(columns="y"), table.y, **options)
