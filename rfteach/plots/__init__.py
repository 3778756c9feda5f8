"""Pictures. Each function draws on the Matplotlib axes `ax`, or makes its own, and returns them.

As the last line of a cell, new axes show their picture, with alt text. `panels` makes several side
by side. To save a picture, call `ax.figure.savefig`.

Example:
    >>> left, right = rf.plots.panels()
    >>> rf.plots.bucket(["No", "No", "Yes"], ax=left).get_title("left")
    'Gini 0.444'
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
