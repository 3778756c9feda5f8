"""The forests that can be audited."""

import importlib
from typing import Any

from .. import crashes
from ..protocol import Subject
from .black_box import BlackBox, is_estimator

BUILT_IN = {"rfteach": ".ours:Rfteach", "sklearn": ".scikit:Scikit", "r": ".r:R"}


def load(subject: Any) -> Subject:
    """A subject from its name, from "module:object", or from an estimator, a `Subject` or the
    class of either."""
    given = subject
    try:
        if isinstance(subject, str) and ":" in (path := BUILT_IN.get(subject, subject)):
            module, _, name = path.partition(":")
            subject = getattr(importlib.import_module(module, __name__), name)
        if isinstance(subject, type) and issubclass(subject, Subject):
            subject = subject()
        elif not isinstance(subject, Subject) and is_estimator(subject):
            subject = BlackBox(subject)
    except (Exception, SystemExit) as error:  # importing runs someone else's code
        reason = crashes.describe(error)
        raise ValueError(f"The subject {given!r} will not load. {reason}") from error
    if not isinstance(subject, Subject):
        raise ValueError(
            f"subject must be {', '.join(BUILT_IN)}, or module:object naming an estimator with"
            f" fit and predict or an rfteach.audit.Subject, not {given!r}"
        )
    return subject
