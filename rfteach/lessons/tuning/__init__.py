"""Lesson 17: Tuning."""
