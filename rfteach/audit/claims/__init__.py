"""The claims. Every `@claim` and `@behaviour` in a module of this folder is found by itself.

All these modules load for any audit, so they reach the estimators through `rf`, which loads a name
only when a check uses it.
"""
