"""Lesson 13: The audit."""
