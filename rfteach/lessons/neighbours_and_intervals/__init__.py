"""Lesson 20: Neighbours and intervals."""
