"""Lesson 04: The bootstrap."""
