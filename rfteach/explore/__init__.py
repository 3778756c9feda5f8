"""Explorers: controls around the plots. Each runs with no arguments, or on your own data.

Each returns a widget, to be the last line of a cell. It has `controls` by name, a `picture`, and a
`sentence` that states the result. Give all of an explorer's data or none: `X` and `y` come
together, as do `labels` and `scores`.

Example:
    >>> explorer = rf.explore.gini_and_entropy(["cat", "cat", "cat", "dog"])
    >>> explorer.controls["count"].value = 2
    >>> explorer.sentence
    'With 2 of 4 cat, Gini is 0.500 and entropy is 1.000 bits.'
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
