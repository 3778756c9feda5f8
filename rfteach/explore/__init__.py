"""Explorers: controls around the plots. Each runs with no arguments, or on your own data."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
