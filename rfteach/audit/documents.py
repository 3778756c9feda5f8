"""The documents that claims come from, as a report introduces them."""

from typing import NamedTuple

BLOG = 'Aitsaid Azzedine Idir, "Random forests" (2025)'
JUBE = 'Jube documentation, "Random Forest Classifier"'
JUNGLE = 'Samir Brahim Belhaouari, "Enhancing Decision Trees: Smart Voting"'
BREIMAN = 'Breiman, "Random Forests" (2001)'
MANUAL = "rfteach's own manual"
ANY_FOREST = "What any random forest must do"


class Document(NamedTuple):
    """Where a document is, and what a stranger needs to know of it."""

    address: str = ""
    about: str = ""
    scope: str = ""  # what its verdicts must not be taken to say
    short: str = ""  # its name, once it has been introduced


DOCUMENTS = {
    BLOG: Document(
        "https://azzedde.github.io/technical/random-forests",
        "A blog post that works out a decision tree's first question by hand, on five loans.",
        short="The blog post",
    ),
    JUBE: Document(
        "https://github.com/jube-home/aml-fraud-transaction-monitoring",
        "Jube is open-source software that monitors payments for fraud; the address is the"
        " project's. This page of its manual describes, step by step, how it trains a random"
        " forest.",
        "Nothing here examines Jube's own code.",
        short="Jube's page",
    ),
    JUNGLE: Document(
        "https://sbelhaouari.github.io/projects/randomjungle.html",
        "The project page of a thesis, which proposes new features and weighted votes. It defines"
        " none of its terms, so we test our reading of it.",
        short="The thesis page",
    ),
    BREIMAN: Document(
        about="The paper that introduced random forests. We have its figures at second hand, and"
        " so give no address.",
        short="Breiman's paper",
    ),
    ANY_FOREST: Document(
        about="Our own list, tested by fitting small tables that are designed for it.",
        scope="The F claims judge how an estimator fits, not any model that it has fitted.",
        short="Any random forest",
    ),
    MANUAL: Document(about="What rfteach says that it computes, worked out again another way."),
}
