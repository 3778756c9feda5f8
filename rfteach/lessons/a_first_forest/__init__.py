"""Lesson 00: A first forest."""
