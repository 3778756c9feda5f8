"""Lesson 05: Random features."""
