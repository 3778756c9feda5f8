"""Decks for reveal.js, from the lessons' slide marks, stored outputs and recorded explorers."""
