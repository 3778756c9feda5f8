"""What a claim is, and what its check hands back."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

BLOG = 'Aitsaid Azzedine Idir, "Random forests" (2025)'
JUBE = 'Jube documentation, "Random Forest Classifier"'
JUNGLE = 'Samir Brahim Belhaouari, "Enhancing Decision Trees: Smart Voting"'
BREIMAN = 'Breiman, "Random Forests" (2001)'

VERDICTS = {
    "holds": "The evidence agrees with the claim.",
    "caveat": "It holds only under a condition that the document leaves out.",
    "refuted": "The evidence contradicts the document.",
    "differs": "The audited forest behaves otherwise than the document describes.",
    "not-checkable": "The evidence is out of reach, or this forest does not show it.",
    "error": "The check itself crashed, so nothing is known.",
}


class NotCheckable(Exception):
    """Raised, with the reason, by a check or a subject when the evidence is out of reach."""


@dataclass(frozen=True)
class Chart:
    """Numbers worth drawing as bars: each series has a value for each label."""

    axis: str  # what the values measure
    labels: Sequence[str]
    series: Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class Finding:
    """A verdict and its evidence. Lessons show `observed`: one short sentence, numbers rounded."""

    verdict: str
    claimed: str
    observed: str
    tolerance: str = "exact"
    chart: Chart | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.verdict not in VERDICTS:
            raise ValueError(f"verdict must be one of {', '.join(VERDICTS)}, not {self.verdict!r}")


def judge(
    agrees: object,
    claimed: str,
    observed: str,
    tolerance: str = "exact",
    chart: Chart | None = None,
    always: object = True,
) -> Finding:
    """`holds` or `refuted`; or `caveat`, where the evidence agrees but not `always`."""
    verdict = "refuted" if not agrees else "holds" if always else "caveat"
    return Finding(verdict, claimed, observed, tolerance, chart)


Check = Callable[..., Finding]


@dataclass(frozen=True, repr=False)
class Claim:
    """Something that a document says, in our words, with the check that settles it."""

    id: str
    source: str
    section: str
    lesson: str  # the notebook that teaches it
    code: str  # where rfteach does it: "module:name", several divided by spaces
    check: Check
    is_behaviour: bool

    @property
    def statement(self) -> str:
        """The first paragraph of the check's docstring."""
        return self._paragraphs()[0]

    @property
    def method(self) -> str:
        """The rest of it: how the check gets its evidence."""
        return " ".join(self._paragraphs()[1:])

    def _paragraphs(self) -> list[str]:
        text = inspect.getdoc(self.check) or self.check.__name__
        return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]

    def __repr__(self) -> str:
        return f"{self.id}: {self.statement}"


def claim(
    id: str, source: str = "", section: str = "", lesson: str = "", code: str = ""
) -> Callable[[Check], Claim]:
    """Make a claim of `check(seed)`. Its docstring states the claim, then the method."""
    return lambda check: Claim(id, source, section, lesson, code, check, is_behaviour=False)


def behaviour(
    id: str, source: str = "", section: str = "", lesson: str = "", code: str = ""
) -> Callable[[Check], Claim]:
    """Likewise for `check(subject, seed)`, which watches a forest. `refuted` becomes `differs`."""
    return lambda check: Claim(id, source, section, lesson, code, check, is_behaviour=True)
