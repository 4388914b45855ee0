"""One thing that was due, and what is known of it."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from django.urls import reverse
from django.utils import timezone

from activities.models import Answer, Event, PlanLine
from monitoring.formatting import duration

MINUTE = timedelta(minutes=1)


class DueState(Enum):
    SEEN = "Seen", "good", "✓"
    CONFIRMED = "Confirmed", "good", "✓✓"
    RECORDED = "Recorded by staff", "good", "S"
    ELSEWHERE = "Given elsewhere", "good", "E"
    LATE = "Late", "warn", "L"
    NOT_SEEN = "Not seen", "warn", "?"
    COULD_NOT_SEE = "Could not see", "neutral", "Ø"
    MISSED = "Missed", "bad", "✕"
    REFUSED = "Refused", "info", "R"
    AWAY = "Away", "neutral", "A"
    DUE = "Due now", "info", "●"
    UPCOMING = "Upcoming", "neutral", "○"

    def __init__(self, label: str, tone: str, sign: str) -> None:
        self.label, self.tone, self.sign = label, tone, sign
        self.slug = label.lower().replace(" ", "-")

    def __str__(self) -> str:
        return self.label


GIVEN = frozenset(
    (DueState.SEEN, DueState.CONFIRMED, DueState.RECORDED, DueState.ELSEWHERE, DueState.LATE)
)
UNANSWERED = frozenset((DueState.NOT_SEEN, DueState.COULD_NOT_SEE))


class Care(NamedTuple):
    """An activity or a visit that could satisfy a due item."""

    start: datetime
    end: datetime
    event_id: int | None = None
    state: str = Event.State.SEEN


class Lead(NamedTuple):
    event_id: int
    start: datetime
    text: str


@dataclass(slots=True, eq=False)
class DueItem:
    line: PlanLine
    start: datetime
    end: datetime
    late_until: datetime
    room_id: int = 0
    state: DueState = DueState.UPCOMING
    care: Care | None = None
    answer: Answer | None = None
    why: str = ""  # Why the cameras could not see, or where the resident was.
    leads: tuple[Lead, ...] = ()
    long_wait: timedelta | None = None  # Since the care before, if that is over the interval.

    @property
    def resident_id(self) -> int:
        return self.line.resident_id

    @property
    def label(self) -> str:
        return self.line.label

    @property
    def tone(self) -> str:
        return self.state.tone

    @property
    def is_visit(self) -> bool:
        return self.line.activity_type_id is None

    @property
    def needs_answer(self) -> bool:
        return self.state in UNANSWERED

    @property
    def is_open(self) -> bool:
        return self.start <= timezone.now() < self.end

    @property
    def has_opened(self) -> bool:
        return self.start <= timezone.now()

    @property
    def timing(self) -> str:
        if self.care and self.care.start >= self.end:
            return f"{duration(self.care.start - self.end)} after the window"
        if self.care and self.care.end < self.start:
            return f"{duration(self.start - self.care.end)} before the window"
        if self.long_wait:
            return f"{duration(self.long_wait // MINUTE * MINUTE)} after the last one seen"
        return ""

    @property
    def overdue(self) -> bool:
        """Unanswered, though it was on the plan in time for someone to act on it."""
        return self.needs_answer and self.line.created_at < self.end

    @property
    def epoch(self) -> int:
        return int(self.start.timestamp())

    @property
    def hours(self) -> str:
        return hours_of(self.start, self.end, timezone.get_current_timezone())

    @property
    def key(self) -> str:
        return f"due-{self.line.pk}-{self.epoch}"

    def get_absolute_url(self) -> str:
        return f"{reverse('care-plan', args=[self.resident_id])}?at={self.epoch}#{self.key}"


@lru_cache(maxsize=4096)
def hours_of(start: datetime, end: datetime, zone: tzinfo) -> str:
    return f"{start.astimezone(zone):%H:%M}–{end.astimezone(zone):%H:%M}"
