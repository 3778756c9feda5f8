"""Make small edits to each exercise's solution, and count those that its checker refuses.

Only edits that change an answer count, and `exercise_cases` has the cases that decide that.
"""

import argparse
import ast
import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import chi2_contingency

import rfteach as rf
from rfteach.exercises import catalogue, solution
from rfteach.lessons.checker import Exercise, same
from rfteach.lessons.limits import hushed
from tools.exercise_cases import cases
from tools.mutant_edits import edits

RANDOM_ANSWERS = "bootstrap", "draw_features"
MIX_UPS = [
    {"mean", "median", "sum", "std", "var"},
    {"min", "max"},
    {"any", "all"},
    {"argmin", "argmax"},
]
MOST_SLIPS = 8  # for one exercise


def operator_edits(source: str, seed: int) -> list[str]:
    """Cosmic Ray's: one for each operator, number and condition."""
    with TemporaryDirectory() as folder, hushed():
        (Path(folder) / "answer.py").write_text(source, "utf-8")
        lines = {"answer.py": set(range(1, source.count("\n") + 2))}
        return [edit.source for edit in edits(Path(folder), lines, seed)]


def slips(source: str) -> Iterator[str]:
    """What Cosmic Ray leaves out: one variable for another, or `median` for `mean`."""
    tree = ast.parse(source)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        nodes = [node for statement in function.body for node in ast.walk(statement)]
        variables = {argument.arg for argument in function.args.args}
        variables |= {n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
        for node in nodes:
            field = "id" if isinstance(node, ast.Name) and type(node.ctx) is ast.Load else "attr"
            name = getattr(node, field, None)
            for family in (variables, *MIX_UPS) if field == "id" else MIX_UPS:
                for other in sorted(family - {name}) if name in family else ():
                    setattr(node, field, other)
                    yield ast.unparse(tree)
                    setattr(node, field, name)


def mutants(name: str, seed: int) -> list[str]:
    source = ast.unparse(ast.parse(solution(name).text))
    slipped = list(slips(source))
    random.Random(seed).shuffle(slipped)
    return list(dict.fromkeys(operator_edits(source, seed) + slipped[:MOST_SLIPS]))


def defined(source: str, name: str) -> Callable:
    names = {"np": np, "rf": rf}
    exec(source, names)
    return names[name]


def answer(exercise: Exercise, function: Callable, case: tuple) -> object:
    """What the function gives, with none of the checker's own judgement. None after an error."""

    def observe(function: Callable, *case: object) -> object:
        if exercise.name in RANDOM_ANSWERS:
            rng = np.random.default_rng(0)
            return Counter(str(sorted(map(float, function(*case, rng)))) for _ in range(1000))
        if exercise.name == "corrections":  # which asks for three decimal places
            return {name: round(figure, 3) for name, figure in function().items()}
        return [function(*case)]

    return replace(exercise, observe=observe).outcome(function, case).value


def differ(got: object, wanted: object) -> bool:
    if isinstance(got, Counter) and isinstance(wanted, Counter):  # in their chances, that is
        counts = [[got[outcome], wanted[outcome]] for outcome in got | wanted]
        return chi2_contingency(counts).pvalue < 1e-6
    return not same(got, wanted)


def measure(exercise: Exercise, sources: list[str], others: list[tuple]) -> Counter:
    wanted, counts = [answer(exercise, exercise.solution, case) for case in others], Counter()
    assert None not in wanted, f"{exercise.name}'s solution fails on one of the other cases"
    original = ast.unparse(ast.parse(solution(exercise.name).text))
    unedited = defined(original, exercise.name)
    assert exercise.check(unedited), "or every mutant would be refused for the wrong reason"
    for source in sources:
        mutant = defined(source, exercise.name)
        answers = (answer(exercise, mutant, case) for case in others)
        changed = next((pair for pair in zip(answers, wanted, strict=True) if differ(*pair)), None)
        counts["made"] += 1
        if changed:
            is_refused = not exercise.check(mutant)
            counts.update(changed=1, refused=is_refused)
            if changed[0] is not None:
                counts.update(silent=1, silent_refused=is_refused)
            if not is_refused:
                edited = [line.strip() for line in source.splitlines() if line not in original]
                print(f"  passed: {exercise.name}: {' '.join(edited)}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="exercises; all of them if none is given")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--unlike", type=int, help="leave out the mutants that this seed makes")
    parser.add_argument("--small-only", action="store_true", help="check with no random cases")
    options = parser.parse_args()
    rng, total = np.random.default_rng(options.seed), Counter()
    others = [cases(rng) for _ in range(40)]
    for name in options.names or catalogue():
        seen = [] if options.unlike is None else mutants(name, options.unlike)
        sources = [source for source in mutants(name, options.seed) if source not in seen]
        its_cases = [case[name] for case in others[: 8 if name in RANDOM_ANSWERS else None]]
        # Naming the mistake takes most of a check's time, and changes no verdict.
        exercise = replace(catalogue()[name], mistakes={})
        exercise = replace(exercise, n_random=0) if options.small_only else exercise
        counts = measure(exercise, sources, its_cases)
        print(f"{name}: {counts['refused']} of {counts['changed']} refused", flush=True)
        total += counts
    print(
        f"{total['made']} mutants, of which {total['changed']} change an answer. "
        f"Refused: {total['refused']} ({total['refused'] / total['changed']:.1%}); "
        f"of the {total['silent']} that do so with no error, {total['silent_refused']}."
    )


if __name__ == "__main__":
    main()
