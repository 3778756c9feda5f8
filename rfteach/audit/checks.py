"""What a claim is, and what its check hands back."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from .documents import BLOG as BLOG
from .documents import BREIMAN as BREIMAN
from .documents import DOCUMENTS, MANUAL, Document
from .documents import JUBE as JUBE
from .documents import JUNGLE as JUNGLE

VERDICTS = {
    "holds": "The evidence agrees with the claim.",
    "caveat": "It holds only under a condition that the document leaves out.",
    "inconclusive": "The evidence neither supports the claim nor contradicts it.",
    "refuted": "The evidence contradicts the document.",
    "differs": "The audited forest behaves otherwise than the document describes.",
    "departs": "The forest differs, as it declares, and gives its reason.",
    "convention": "The forest makes one of several sound choices.",
    "measured": "Nothing is claimed; this is what was found.",
    "not-checkable": "The evidence is out of reach, or this forest does not show it.",
    "error": "The check itself crashed, so nothing is known.",
}


class NotCheckable(Exception):
    """Raised, with the reason, by a check or a subject when the evidence is out of reach."""


class OurFault(NotCheckable):
    """Raised by a statement's check that finds rfteach's code wrong. It fails the audit."""


@dataclass(frozen=True)
class Chart:
    """Numbers worth drawing as bars: each series has a value for each label."""

    axis: str  # what the values measure
    labels: Sequence[str]
    series: Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class Finding:
    """A verdict and its evidence.

    Attributes:
        verdict: "holds", "caveat", "inconclusive", "refuted", "differs", "departs", "convention",
            "not-checkable" or "error".
        claimed: What the claim leads one to expect.
        observed: Only what was seen, in short, with numbers rounded.
        tolerance: How near the two had to be.
        chart: Numbers for `rf.plots.finding_bars`, or None.
        inferred: What we conclude from the observation, but did not see.
        unchecked: The part of the claim that the subject shows too little for.
        departure: The reason that is declared for differing.
        our_fault: Whether it went unjudged because rfteach's own code is wrong.
    """

    verdict: str
    claimed: str
    observed: str
    tolerance: str = "exact"
    chart: Chart | None = field(default=None, repr=False)
    inferred: str = ""
    unchecked: str = ""
    departure: str = ""
    our_fault: bool = False

    def __post_init__(self) -> None:
        if self.verdict not in VERDICTS:
            raise ValueError(f"verdict must be one of {', '.join(VERDICTS)}, not {self.verdict!r}")

    @property
    def departure_gone(self) -> bool:
        """A departure is declared, yet the whole check finds none."""
        return bool(self.departure) and self.verdict == "holds" and not self.unchecked

    @property
    def fails(self) -> bool:
        """Whether it fails an audit. To refute a document is no failure."""
        return self.verdict in ("differs", "error") or self.departure_gone or self.our_fault

    @property
    def notes(self) -> dict[str, str]:
        """What is said beside the observation, each under its label."""
        declared = "Stale reason" if self.departure_gone else "Reason given"
        notes = {"Inferred": self.inferred, "Not checked": self.unchecked, declared: self.departure}
        return {label: note for label, note in notes.items() if note}

    @property
    def evidence(self) -> str:
        """The observation and its notes, as running text."""
        return " ".join([self.observed, *(f"{k}: {note}" for k, note in self.notes.items())])


def judge(
    agrees: object,
    claimed: str,
    observed: str,
    tolerance: str = "exact",
    chart: Chart | None = None,
    always: object = True,
    *,
    inferred: str = "",
    unchecked: str = "",
) -> Finding:
    """The `Finding` that a check returns: "holds" if the evidence `agrees`, else "refuted".

    It is "caveat" where the evidence agrees, but not `always`. The finding keeps `claimed`,
    `observed`, `tolerance`, `chart`, `inferred` and `unchecked` as they are.
    """
    verdict = "refuted" if not agrees else "holds" if always else "caveat"
    return Finding(verdict, claimed, observed, tolerance, chart, inferred, unchecked)


Check = Callable[..., Finding]


@dataclass(frozen=True, repr=False)
class Claim:
    """Something that a document says, in our words, with the check that settles it."""

    id: str
    source: str
    section: str
    lesson: str  # the notebook that teaches it
    code: str  # what the check calls in rfteach: "module:name", several divided by spaces
    check: Check
    is_behaviour: bool
    place: str = ""  # within the section: a paragraph, a picture or a formula
    rests_on_forest: bool = False  # a statement that is judged by what our forest does
    about_us: bool = False  # a check of rfteach itself, whatever the subject

    @property
    def kind(self) -> str:
        """Whom it judges: the subject (behaviour), rfteach (self-check) or a document."""
        if self.is_behaviour:
            return "behaviour"
        return "self-check" if self.about_us or self.source == MANUAL else "statement"

    @property
    def document(self) -> Document:
        """What is known of its source."""
        return DOCUMENTS.get(self.source, Document())

    @property
    def citation(self) -> str:
        """The document, the section and the place."""
        return "; ".join(filter(None, [self.source, self.section, self.place]))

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
    id: str,
    source: str = "",
    section: str = "",
    lesson: str = "",
    code: str = "",
    *,
    place: str = "",
    rests_on_forest: bool = False,
    about_us: bool = False,
) -> Callable[[Check], Claim]:
    """A decorator that makes a claim of `check(seed)`, which returns a `Finding`.

    The check's docstring states the claim in its first paragraph, and then the method.

    Args:
        id: The claim's name in a report.
        source: The document that makes it.
        section: Where in that document.
        lesson: The notebook that teaches it.
        code: What the check calls in rfteach, as "module:name", with spaces between several.
        place: The paragraph, picture or formula within the section.
        rests_on_forest: Whether it is judged by what our forest does. If so, it is not judged
            while our forest fails a check.
        about_us: Whether it checks rfteach itself, whatever the subject.

    Example:
        >>> @rf.audit.claim("MINE")
        ... def even_mix(seed):
        ...     "An even mix of two classes has a Gini of one half."
        ...     found = rf.gini(["a", "b"])
        ...     return rf.audit.judge(found == 0.5, "0.5", f"{found}")
        >>> rf.audit.run([even_mix]).verdicts
        {'MINE': 'holds'}
    """
    return lambda check: Claim(
        id, source, section, lesson, code, check, False, place, rests_on_forest, about_us
    )


def behaviour(
    id: str,
    source: str = "",
    section: str = "",
    lesson: str = "",
    code: str = "",
    *,
    place: str = "",
) -> Callable[[Check], Claim]:
    """A decorator that makes a claim of `check(subject, seed)`, which watches a `Subject`.

    `id`, `source`, `section`, `lesson`, `code` and `place` are as for `claim`. A check that finds
    "refuted" is reported as "differs", since it judges the forest and not the document.
    """
    return lambda check: Claim(id, source, section, lesson, code, check, True, place)
