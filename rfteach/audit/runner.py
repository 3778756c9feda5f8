"""Find the claims and run their checks."""

import functools
import importlib
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..inputs import check_whole
from . import claims, crashes, departures, subjects
from .checks import Claim, Finding, NotCheckable, OurFault
from .departures import Expect
from .documents import ANY_FOREST
from .protocol import Subject
from .report import Report, Result
from .subjects.black_box import BlackBox

Ids = Iterable[str | Claim] | str | Claim | None
Progress = Callable[[list[Claim]], Iterable[Claim]]
MOST_SEED = 1_000_000  # checks count on from the seed, and R's seeds end at 2**31
NOT_JUDGED = "Not judged, through a fault of ours and not the author's."


@functools.cache
def catalogue() -> dict[str, Claim]:
    """A dict of every claim by its id."""
    found: dict[str, Claim] = {}
    for module in pkgutil.iter_modules(claims.__path__, f"{claims.__name__}."):
        for value in vars(importlib.import_module(module.name)).values():
            if isinstance(value, Claim) and found.setdefault(value.id, value) is not value:
                raise ValueError(f"Two claims have the id {value.id}")
    return {id: found[id] for id in sorted(found, key=lambda id: (id[0] == "B", id))}


def suited(subject: Subject) -> list[Claim]:
    """The F claims for an estimator, and all the others for any other subject."""
    is_estimator = isinstance(subject, BlackBox)
    return [claim for claim in catalogue().values() if (claim.source == ANY_FOREST) == is_estimator]


def choose(ids: Ids, forests: Iterable[Subject], behaviours_only: bool) -> list[Claim]:
    """The claims with these ids, in the order given. A claim of one's own stands for itself."""
    known = catalogue()
    if ids is None:
        usual = dict.fromkeys(claim for forest in forests for claim in suited(forest))
        return [claim for claim in usual if claim.is_behaviour or not behaviours_only]
    chosen = []
    for id in [ids] if isinstance(ids, str | Claim) or callable(ids) else ids:
        if callable(id):
            raise ValueError('A check of your own needs @behaviour("ID") or @claim("ID") above it')
        if not isinstance(id, Claim) and str(id).upper() not in known:
            raise ValueError(f"No claim has the id {id!r}. Ids look like G05 or J26")
        chosen.append(id if isinstance(id, Claim) else known[str(id).upper()])
    if not chosen:
        raise ValueError("ids is empty: name at least one claim, or leave it out for all")
    return list(dict.fromkeys(chosen))


def settle(claim: Claim, subject: Subject, seed: int) -> Finding:
    """Run one check. A crash is an `error`, never a verdict on the claim."""
    try:
        if claim.is_behaviour and claim.id in subject.declines:
            raise NotCheckable(subject.declines[claim.id])
        finding = claim.check(subject, seed) if claim.is_behaviour else claim.check(seed)
        if not isinstance(finding, Finding):
            raise TypeError(f"a check must return judge(...), not {type(finding).__name__}")
    except OurFault as fault:
        return Finding("not-checkable", "", f"{NOT_JUDGED} {fault}", "", our_fault=True)
    except NotCheckable as reason:
        return Finding("not-checkable", "", str(reason), "")
    except (Exception, SystemExit) as error:
        return Finding("error", "", crashes.describe(error), "")
    if claim.is_behaviour and finding.verdict == "refuted":
        return replace(finding, verdict="differs")
    return finding


class Audit:
    """One run's findings. Each check runs once, though statements also ask after our forest's."""

    def __init__(self, subject: Subject, seed: int, declared: Mapping[str, str]) -> None:
        self.subject, self.seed, self.declared = subject, seed, declared
        self.ours = subjects.load("rfteach")
        self.settled: dict[tuple[Claim, bool], Finding] = {}

    def observe(self, claim: Claim, subject: Subject) -> Finding:
        on_ours = not claim.is_behaviour or type(subject) is type(self.ours)
        if (claim, on_ours) not in self.settled:
            self.settled[claim, on_ours] = settle(claim, subject, self.seed)
        return self.settled[claim, on_ours]

    @functools.cached_property
    def our_failures(self) -> list[str]:
        """The checks that our forest fails. Only its own declarations excuse it, not a user's."""
        checks = [claim for claim in suited(self.ours) if claim.kind != "statement"]
        found = {claim.id: self.observe(claim, self.ours) for claim in checks}
        reasons = self.ours.departures
        return [id for id in found if departures.declare(found[id], reasons.get(id)).fails]

    def finding(self, claim: Claim) -> Finding:
        if claim.rests_on_forest and self.our_failures:
            failed = ", ".join(self.our_failures)
            why = f"{NOT_JUDGED} It rests on rfteach's forest, which fails {failed}."
            return Finding("not-checkable", "", why, "", our_fault=True)
        return departures.declare(self.observe(claim, self.subject), self.declared.get(claim.id))


def run(
    ids: Ids = None,
    subject: Any = "rfteach",
    seed: int = 1,
    progress: Progress = iter,
    *,
    expect: Expect = None,
    strict: bool = False,
) -> Report:
    """Check claims, and return a `Report`.

    Args:
        ids: One id or a list, which may also hold claims of your own. With None, an estimator gets
            the F claims, "rfteach" all the others, and another subject the behaviours.
        subject: The forest to watch: "rfteach", "sklearn", "r", "module:object", a `Subject`, or
            any estimator or its class, which is copied and never changed.
        seed: The checks' seed, from 0 to 1,000,000.
        progress: Wraps the list of claims, as `rich.progress.track` does.
        expect: Departures to add to those that the subject declares: reasons by id, as a dict or
            the path of a TOML file.
        strict: Whether a check that could not run is among the report's failures.

    Example:
        >>> rf.audit.run(["J31", "J33"]).verdicts
        {'J31': 'holds', 'J33': 'holds'}
    """
    check_whole("seed", seed, least=0)
    if seed > MOST_SEED:
        raise ValueError(f"seed must be at most {MOST_SEED:,}, not {seed}")
    forest = subjects.load(subject)
    chosen = choose(ids, [forest], behaviours_only=subject != "rfteach")
    behaviours = {claim.id for claim in (*catalogue().values(), *chosen) if claim.is_behaviour}
    declared = departures.checked(forest.departures, behaviours, "The subject's `departures`")
    audit = Audit(forest, int(seed), declared | departures.read(expect, behaviours))
    results = [Result(claim, audit.finding(claim)) for claim in progress(chosen)]
    return Report(results, forest, int(seed), strict)
