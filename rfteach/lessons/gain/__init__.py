"""Lesson 02: Gain."""
