"""Inspect a fitted model, given its tables and its card. See docs/inspect.md.

files.py, rows.py, card.py      read the model, the tables and the card
estimators.py, trained.py       make them a `Fitted`, the subject of the checks
forests.py, survey.py           read its trees and bags, and replay them on the table
claims/                         the checks, a file for each of the five questions
inspector.py                    `inspect`, and its report
"""
