"""The method, one idea a file, in plain NumPy. An exercise's solution is the function here.

Read them in this order: impurity, splits, growing, sampling, voting, oob, calibration, metrics,
decisions, importance. Then diversity, levels, smart_voting and sweeps go further.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
