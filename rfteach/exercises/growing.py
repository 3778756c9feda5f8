"""Learners' copies of lesson 03 import `find_question` from here."""

from ..steps.splits import find_question as find_question
