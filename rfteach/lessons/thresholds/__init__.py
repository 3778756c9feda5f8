"""Lesson 09: Thresholds."""
