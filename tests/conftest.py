import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

# Seeded, so that a red run can be repeated; no deadline, since the first call compiles.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture
def table():
    """200 customers with numbers, levels and a gap. Low incomes and Zürich leave."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "income": rng.normal(4000, 2500, 200).round(2),
            "visits": rng.integers(0, 3000, 200),
            "city": rng.choice(["Zürich", "São Paulo", "New York"], 200),
        }
    )
    left = (table.income + rng.normal(0, 800, 200) < 2500) | (table.city == "Zürich")
    table.loc[3, "income"] = np.nan
    return table.assign(left=np.where(left, "yes", "no"))
