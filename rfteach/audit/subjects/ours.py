"""rfteach's own forest, as a subject."""

from ..protocol import Subject


class Rfteach(Subject):
    """The estimators and the documented procedure."""

    name = "rfteach"
