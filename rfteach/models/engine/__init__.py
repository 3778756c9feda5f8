"""The textbook tree again, compiled for speed. Lesson 15 is a guide to it.

    batches.py  prepares a table, and shares the trees out among workers
    grower.py   grows one tree, with the memory that records.py describes
    search.py   finds a node's best question, by slots.py, tallies.py and sweeps.py
    walker.py   sends rows down trees
    arrays.py   holds grown trees, laid out as nodes.py and orders.py say; storage.py is for files
    compiler.py says how numba compiles them

Each function that grows a tree is also offered here by name, as in `rf.show_source(engine.sweep)`.
"""

from .grower import *  # noqa: F403
from .search import *  # noqa: F403
from .slots import *  # noqa: F403
