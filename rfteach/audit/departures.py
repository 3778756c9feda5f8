"""Where a forest says, with a reason, that it does otherwise than a document describes."""

import os
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from .checks import Finding

Expect = Mapping[str, str] | str | os.PathLike[str] | None
EXAMPLE = 'J24 = "We seed the trees from one generator."'


def read_toml(path: str | os.PathLike[str], name: str, example: str) -> dict[str, Any]:
    """A file of statements. Its `name` and an `example` of a line are for the errors."""
    try:
        return tomllib.loads(Path(path).read_text(encoding="utf-8-sig"), parse_float=Decimal)
    except OSError as error:
        raise ValueError(f"{name} cannot be read: {error.strerror}") from None
    except (ValueError, InvalidOperation) as error:
        problem = f"{name} is not TOML in UTF-8: {error}"
        raise ValueError(f"{problem}. A line looks like {example}") from None


def read(expect: Expect, behaviours: Collection[str]) -> dict[str, str]:
    """The reasons by id, from a dict or a TOML file. Each id must be one of `behaviours`."""
    if expect is None:
        return {}
    if isinstance(expect, Mapping):
        return checked(expect, behaviours, "expect")
    if not isinstance(expect, str | os.PathLike):
        raise ValueError(f"expect must be a dict of reasons by id, or a file, not {expect!r}")
    name = f"The expect file {expect}"
    return checked(read_toml(expect, name, EXAMPLE), behaviours, name)


def checked(declared: Mapping[str, str], behaviours: Collection[str], where: str) -> dict[str, str]:
    """These departures, if each names a behaviour and gives a reason. `where` is for the error."""
    reasons = {}
    for given, reason in declared.items():
        id = given if given in behaviours else str(given).upper()
        if id not in behaviours:
            raise ValueError(
                f"{where} names {given!r}, which is not the id of a behaviour."
                f" A line looks like {EXAMPLE}"
            )
        if not isinstance(reason, str) or not reason.strip():
            raise ValueError(f"{where} must give {id} a reason in words, as in {EXAMPLE}")
        if id in reasons:
            raise ValueError(f"{where} names {id} twice")
        reasons[id] = " ".join(reason.split())
    return reasons


def declare(finding: Finding, reason: str | None) -> Finding:
    """The finding of a check for which this departure, if any, is declared."""
    if reason is None:
        return finding
    verdict = "departs" if finding.verdict == "differs" else finding.verdict
    return replace(finding, verdict=verdict, departure=reason)
