"""The method, one idea a file, in plain NumPy.

Read them in this order: impurity, questions, splits, growing, levels, sampling, voting,
diversity, oob, calibration, metrics, decisions, importance, smart_voting, sweeps.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
