"""The compiled engine, and the scikit-learn estimators built on it."""
