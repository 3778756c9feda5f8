"""From a table to a model and its evidence. Start with procedure.py."""
