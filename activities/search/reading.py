"""What a query was taken to mean, and what was left in doubt."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from activities.search.dates import DAY, EARLIEST, LATEST, Days
from activities.search.hours import Hours
from activities.search.words import UNASSIGNED, Facet, Term
from monitoring import spans
from monitoring.formatting import moment
from monitoring.spans import Span

HEADINGS: dict[Facet, str] = {
    "what": "What",
    "resident": "Who",
    "room": "Where",
    "unit": "Unit",
    "state": "State",
}


@dataclass(frozen=True)
class Doubt:
    message: str
    choices: list[tuple[str, str]] = field(default_factory=list)  # A label and its query.
    # Leaving a word out would find the wrong things, so then nothing is searched.
    stops: bool = True


@dataclass
class Reading:
    terms: list[Term] = field(default_factory=list)
    days: list[Days] = field(default_factory=list)
    hours: Hours | None = None
    since: datetime | None = None
    doubts: list[Doubt] = field(default_factory=list)

    def keys(self, facet: Facet) -> list[Any]:
        return [term.key for term in self.terms if term.facet == facet]

    def choose(self, term: Term) -> None:
        """In place of whatever else was said of its facet."""
        self.terms = [other for other in self.terms if other.facet != term.facet] + [term]

    @property
    def stopped(self) -> bool:
        return any(doubt.stops for doubt in self.doubts)

    @property
    def periods(self) -> list[Span]:
        """Empty for any time. A night belongs to the day on which it begins."""
        if not self.days and not self.since:
            return []
        periods = []
        for days in self.days or [Days(EARLIEST, LATEST)]:
            start, end = spans.local_time(days.first), spans.local_time(days.last + DAY)
            if hours := self.hours:
                start = spans.local_time(days.first, hours.opens)
                end = spans.local_time(days.last + DAY * hours.overnight, hours.closes)
            periods.append((max(start, self.since or start), end))
        return periods

    @property
    def summary(self) -> list[tuple[str, str]]:
        terms = [term for term in self.terms if term.key != UNASSIGNED]
        said = {
            heading: " or ".join(term.label for term in terms if term.facet == facet)
            for facet, heading in HEADINGS.items()
        }
        said["Only"] = next((term.label for term in self.terms if term.key == UNASSIGNED), "")
        said["What"] = said["What"] or "Anything"
        when = [" or ".join(map(str, self.days)), self.since and f"since {moment(self.since)}"]
        said["When"] = ", ".join(part for part in when if part) or "Any date"
        said["Time of day"] = str(self.hours or "")
        return [(heading, text) for heading, text in said.items() if text]
