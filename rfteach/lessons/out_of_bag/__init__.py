"""Lesson 07: Out of bag."""
