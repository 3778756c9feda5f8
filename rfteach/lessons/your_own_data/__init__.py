"""Lesson 14: Your own data."""
