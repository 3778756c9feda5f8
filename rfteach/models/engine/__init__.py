"""The textbook tree again, compiled for speed. Lesson 15 is a guide to it.

    batches.py  prepares a table, by ranks.py and level_tallies.py, and shares out the trees
    grower.py   grows one tree, with the memory that records.py describes
    search.py   finds a node's best question about the features that features.py draws,
                by slots.py, tallies.py and sweeps.py. Its shortcuts are shortlist.py, for large
                nodes, and unusual.py, for one-hot columns
    walker.py   sends rows down trees
    arrays.py   holds grown trees, laid out as nodes.py and orders.py say; storage.py is for files
    compiler.py says how numba compiles them

Each function that grows a tree is also offered here by name, as in `rf.show_source(engine.sweep)`.
"""

from .features import *  # noqa: F403
from .grower import *  # noqa: F403
from .search import *  # noqa: F403
from .shortlist import *  # noqa: F403
from .slots import *  # noqa: F403
from .sweeps import *  # noqa: F403
from .tallies import *  # noqa: F403
from .unusual import *  # noqa: F403
