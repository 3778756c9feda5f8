"""Lesson 11: Regression."""
