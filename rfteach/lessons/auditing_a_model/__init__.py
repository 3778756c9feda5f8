"""Lesson 21: Auditing a model."""
