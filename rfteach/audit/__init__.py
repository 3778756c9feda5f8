"""Settle what the source documents claim, and whether a forest behaves as they describe."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
