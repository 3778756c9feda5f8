"""Random small edits to the source, made by Cosmic Ray's mutation operators."""

import random
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

# An operator is swapped only within its family: `a << b` for `a + b` is nobody's slip.
FAMILIES = [
    {"Add", "Sub", "Mul", "Div", "FloorDiv", "Mod", "Pow"},
    {"BitAnd", "BitOr", "BitXor"},
    {"LShift", "RShift"},
    {"Eq", "NotEq", "Lt", "LtE", "Gt", "GtE"},
    {"Is", "IsNot"},
]
UNUSED = "RemoveDecorator", "ExceptionReplacer", "VariableReplacer", "VariableInserter"


class Edit(NamedTuple):
    """One file of the package, with one thing changed."""

    file: str
    line: int
    source: str  # of the whole file, after the edit

    @property
    def text(self) -> str:
        """The line as it now reads."""
        return self.source.splitlines()[self.line - 1].strip()


def operators() -> list[Any]:
    from cosmic_ray.operators.provider import OperatorProvider

    provider, chosen = OperatorProvider(), []
    for name in provider:
        kind, *swapped = name.split("_")
        is_swap = kind in ("ReplaceBinaryOperator", "ReplaceComparisonOperator")
        if name not in UNUSED and (not is_swap or any(set(swapped) <= f for f in FAMILIES)):
            chosen.append(provider[name]())
    return chosen


def code_nodes(node: Any) -> Iterator[Any]:
    """A syntax tree's nodes, but for its type annotations."""
    yield node
    children = getattr(node, "children", [])
    for before, child in zip([None, *children], children, strict=False):
        if before != "->" and not (before == ":" and node.type in ("tfpdef", "annassign")):
            yield from code_nodes(child)


def edits(package: Path, lines: Mapping[str, set[int]], seed: int) -> Iterator[Edit]:
    """Each place on these lines once, in random order, with one of its possible edits."""
    import parso

    places, every, rng = [], operators(), random.Random(seed)
    for file, wanted in sorted(lines.items()):
        source = (package / file).read_text(encoding="utf-8")
        for at, node in enumerate(code_nodes(parso.parse(source))):
            statement = node.search_ancestor("simple_stmt", "parameters") or node
            if statement.start_pos[0] in wanted:
                ways = [(op, i) for op in every for i, _ in enumerate(op.mutation_positions(node))]
                places += [(file, source, at, ways)] if ways else []
    print(f"{len(places):,} places could be edited", flush=True)
    for file, source, at, ways in rng.sample(places, len(places)):
        module, (operator, index) = parso.parse(source), rng.choice(ways)
        node = list(code_nodes(module))[at]
        siblings, line = node.parent.children, node.start_pos[0]
        position = next(i for i, sibling in enumerate(siblings) if sibling is node)
        siblings[position] = operator.mutate(node, index)
        yield Edit(file, line, module.get_code())
