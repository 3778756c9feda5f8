"""A tree in words."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..node import Node
from ..steps.voting import winner

MISSING_RULE = "A missing value joins the larger side (yes, if equal) unless the question says."


def one_line(text: Any) -> str:
    """Text with its line breaks and other unprintable characters spelt out."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def missing_note(node: Node, always: bool = False) -> str:
    """Where this node sends a missing value, if that is not simply to its larger side."""
    if node.question is None or node.question.kind == "missing":
        return ""
    yes, no = node.children
    if node.question.missing_left == (yes.draws >= no.draws) and not always:
        return ""
    return f"missing: {'yes' if node.question.missing_left else 'no'}"


def digits_for(nodes: Sequence[Node]) -> int:
    """Enough significant digits to tell these nodes' means apart, whatever their offset."""
    means = [float(node.value[0]) for node in nodes]
    size, spread = max(map(abs, means)), max(means) - min(means)
    return 4 + int(math.log10(max(1, size / spread))) if spread else 4


def answer(node: Node, classes: Sequence[Any] | None, digits: int) -> tuple[str, str]:
    """What a node predicts and, for a class, its share. Only a pure node says 100%."""
    if classes is None:
        return str(float(f"{node.value[0]:.{digits}g}")).removesuffix(".0"), ""
    best = winner(node.value[np.newaxis])[0]
    share = node.value[best]
    return one_line(classes[best]), ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    """1 row, 2 rows."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def has_repeats(root: Node) -> bool:
    """Whether the tree's bag holds some row more than once."""
    return root.rows not in (None, root.draws)


def as_rules(root: Node, classes: Sequence[Any] | None) -> str:
    """The tree as if/else rules. `classes` is None for a tree that predicts a number."""
    digits, lines = digits_for(list(root.walk())), []
    waiting = [(root, 0, False)]  # not by recursion: a tree can be deeper than Python's stack
    while waiting:
        node, depth, is_no = waiting.pop()
        indent = "    " * depth
        if is_no:
            lines.append(f"{indent[4:]}else:")
        if node.question is None:
            label, share = answer(node, classes, digits)
            size = counted(node.rows or node.draws, "row")
            if has_repeats(root):
                size = f"{counted(node.draws, 'draw')} from {size}"
            lines.append(f"{indent}predict {label}  # {share or 'mean'} of {size}")
        else:
            note = missing_note(node)
            lines.append(f"{indent}if {one_line(node.question)}:" + (note and f"  # {note}"))
            waiting += [(node.children[1], depth + 1, True), (node.children[0], depth + 1, False)]
    return "\n".join(lines + [f"# {MISSING_RULE}"] * bool(root.children))
