import os

import pytest

from rfteach.audit import subjects


@pytest.fixture(scope="session")
def r():
    try:
        return subjects.load("r")
    except ValueError as error:
        (pytest.fail if "CI" in os.environ else pytest.skip)(str(error))
