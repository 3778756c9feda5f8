"""What each of the estimators' parameters means. A class's docstring shows those that it takes."""

_SHARED = {
    "n_estimators": "How many trees in a forest.",
    "max_depth": "The most questions that a row is asked, or None for no limit.",
    "min_samples_split": "The fewest draws in a node that is split: a count, or a fraction of the "
    "rows, which is rounded up.",
    "min_samples_leaf": "The fewest draws in a leaf. A row counts once for each time that it was "
    "drawn, or just once where no bag is drawn.",
    "max_features": 'Features tried at a node: "sqrt", "log2", None for all, a count, or a '
    "fraction, which is rounded up. More are tried if none of them varies.",
    "bootstrap": "Whether to draw bags. If not, each tree gets every row once, and `max_samples`, "
    "`oob_score` and unequal weights are refused.",
    "max_samples": "Draws in a bag: a count, a fraction of the rows, or None for as many as rows.",
    "oob_score": "Whether to score each training row by the trees that never drew it.",
    "n_jobs": "Workers, through joblib; -1 is one a core. The result is the same for any number.",
    "random_state": "The seed of every random choice, including ties between features: a whole "
    "number, a NumPy RandomState, or None for another at each fit.",
    "verbose": "Whether to show a progress bar.",
    "sort_columns": "Whether to draw features from the columns in order of name, so that their "
    "order in the table changes nothing.",
}
CLASSIFIER = _SHARED | {
    "criterion": 'The impurity: "gini", or "entropy" (also called "log_loss").',
    "voting": '"soft" averages the leaves\' shares; "hard" counts the trees\' picks. It may be '
    "changed after the fit.",
    "class_weight": '{label: weight}, which multiplies a row\'s chance of being drawn; "balanced" '
    "to draw the classes equally often; or None.",
    "strategy": '1 to 5 for the published weights, "mean" for equal ones, or "majority" to count '
    "the three members' picks. It may be changed after the fit.",
    "max_pairs": "The most pairs of columns to use; beyond that, a seeded sample is taken.",
}
REGRESSOR = _SHARED | {"criterion": 'The impurity: only "squared_error", the variance.'}
