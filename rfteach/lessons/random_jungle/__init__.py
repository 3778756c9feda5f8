"""Lesson 12: The Random Jungle."""
