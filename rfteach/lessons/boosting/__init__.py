"""Lesson 18: Boosting."""
