"""Lesson 15: Making it fast."""
