"""The claims. Every `@claim` and `@behaviour` in a module of this folder is found by itself.

All these modules load for any audit, so they import estimators inside the checks that use them.
"""
