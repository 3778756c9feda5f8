"""Lesson 01: The Gini game."""
