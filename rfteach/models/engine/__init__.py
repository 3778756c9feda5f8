"""The textbook tree again, compiled for speed. Lesson 15 is a guide to it.

    batches.py  prepares a table, and shares the trees out among workers
    grower.py   grows one tree
    walker.py   sends rows down trees
    arrays.py   holds grown trees, laid out as nodes.py and orders.py say
    compiler.py says how numba compiles them

Each compiled function is also offered here by name, as in `rf.show_source(engine.sweep)`.
"""

from .grower import *  # noqa: F403
