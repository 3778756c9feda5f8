"""Lesson 08: Calibration."""
