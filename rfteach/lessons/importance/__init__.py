"""Lesson 10: Importance."""
