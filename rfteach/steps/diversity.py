"""Strength and correlation describe a forest and are no step of it: see `analysis.diversity`."""

from ..released import found_in

__getattr__ = found_in("analysis.diversity", "Diversity from_margins measure raw_margins")
