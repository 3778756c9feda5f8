"""What libraries and tutorials call the options that the experiments set."""

import re
from collections.abc import Iterable

NUMBER = "(n|num|no|nb|number)(of)?"
TREE = "(tree|estimator|learner|model|bag)"
FEATURES = "(sub|split|random)?(feature|feat|col|column|var|attribute)s?((per|at|to)?(split|node))?"
SHARE = "(fraction|frac|ratio|rate|share|subsample|subsampling)"
ROWS = "(sample|row|instance|obs|data|size)s?"

# Each is matched against the name in lower case, without underscores. The earlier pattern wins.
PATTERNS = {
    "trees": [
        f"({NUMBER}|max){TREE}s?",
        f"{TREE}(s|s?(count|num|number))",
        "(forest|ensemble)size",
    ],
    "depth": ["(max(imum)?)?(tree)?(depth|height|levels)(max|limit)?"],
    "leaf": [f"min({ROWS})?(in|per)?leaf({ROWS})?", "minchildsamples"],
    # A name that could mean either limit is held only to this, the weaker one.
    "split": [
        f"min({ROWS})?(to)?split({ROWS})?",
        f"min(node)?{ROWS}",
        "(node|leaf)size",
    ],
    "features": [
        "(colsample|featurefraction)bynode",
        f"({NUMBER}|max|m|k)?{FEATURES}(count|{SHARE})?",
        "mtry|colsample(bytree)?",
    ],
    "seed": ["(random|rng)?seed|randomstate", "rng"],
    "bag": [f"(max|{NUMBER})samples?|(sub)?sample(size|sz|{SHARE})|subsample|bag(ging)?{SHARE}"],
    "oob": ["(compute|calc|use)?oob(score)?"],
    "threads": ["njobs|(n|num)?threads?"],
}
# These would prune or tilt trees on small tables, or keep old ones, so they go back to default.
RESET = re.compile(
    "ccpalpha|minimpurity(decrease)?|min(info|split)?gain|gamma|minweightfractionleaf"
    "|(max|num)(leafnodes|leaves)|classweight|monotoniccst|warmstart"
)


def bare(name: str) -> str:
    """The name without its owner, its underscores or its capitals."""
    return name.rpartition("__")[2].replace("_", "").lower()


def recognise(names: Iterable[str]) -> dict[str, str]:
    """The estimator's own name for each option that it has."""
    outer_first = sorted(names, key=lambda name: name.count("__"))
    found = {}
    for option, patterns in PATTERNS.items():
        # In a bagger of trees, it is the inner `max_features` that a split obeys.
        ordered = outer_first[::-1] if option == "features" else outer_first
        if matches := [name for p in patterns for name in ordered if re.fullmatch(p, bare(name))]:
            found[option] = matches[0]
    return found


def means_a_share(name: str) -> bool:
    """Whether the name asks for a fraction rather than a count."""
    return bool(re.search(f"{SHARE}|colsample", bare(name)))
