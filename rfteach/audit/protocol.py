"""All that a behaviour check may see of a forest."""

from collections.abc import Mapping


class Subject:
    """A forest under audit. Override what it can offer; the rest is `not-checkable`."""

    name = "your forest"
    declines: Mapping[str, str] = {}  # ids that do not apply to it, each with the reason

    def versions(self) -> dict[str, str]:
        """Its software, for the report's record."""
        return {}
