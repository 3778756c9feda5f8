"""Lesson 03: Growing a tree."""
