"""Lesson 19: Shapley values."""
