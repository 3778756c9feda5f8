"""Explorers: controls around the plots. Each runs with no arguments, or on your own data.

Each returns a widget, to be the last line of a cell. It has `controls` by name, a `picture`, and a
`sentence` that states the result. Give all of an explorer's data or none: `X` and `y` come
together, as do `labels` and `scores`.

Each is written in its lesson's `explorers.py`.

Example:
    >>> explorer = rf.explore.gini_and_entropy(["cat", "cat", "cat", "dog"])
    >>> explorer.controls["count"].value = 2
    >>> explorer.sentence
    'With 2 of 4 cat, Gini is 0.500 and entropy is 1.000 bits.'
"""

from .. import lessons

__getattr__, __dir__ = lessons.index(__name__, lambda: lessons.modules("explorers"))
