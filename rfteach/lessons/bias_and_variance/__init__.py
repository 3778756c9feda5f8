"""Lesson 16: Bias and variance."""
