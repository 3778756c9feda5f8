"""Learn, teach and audit random forests.

The docstrings' examples assume `import rfteach as rf`. Wherever an estimator takes `X`, that is a
DataFrame or an array of rows by columns, which may hold numbers, text, categories and gaps.
"""

import lazy_loader

# The names are listed in __init__.pyi and load on first use, which keeps the import quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.2.0.dev0"
