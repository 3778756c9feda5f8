"""Lesson 06: Voting."""
