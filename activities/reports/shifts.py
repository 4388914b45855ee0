"""The home's three shifts. One of them crosses midnight."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise

from django.utils import timezone

from activities.plans.schedule import DAY, days_between
from monitoring import spans
from monitoring.facility.models import Home

NAMES = ("morning", "evening", "night")
HANDING_OVER = timedelta(minutes=45)  # So early in a shift, it is the last one that is wanted.


@dataclass(frozen=True)
class Shift:
    name: str
    day: date  # On which it starts.
    start: datetime
    end: datetime


def shifts_around(home: Home, day: date) -> list[Shift]:
    starts = sorted(
        (spans.local_time(each, getattr(home, f"{name}_starts")), name, each)
        for each in days_between(day - 2 * DAY, day + 2 * DAY)
        for name in NAMES
    )
    return [Shift(name, each, start, end) for (start, name, each), (end, *_) in pairwise(starts)]


def shift_to_hand_over(home: Home, now: datetime) -> Shift:
    when = now - HANDING_OVER
    shifts = shifts_around(home, timezone.localdate(when))
    return next(shift for shift in shifts if shift.start <= when < shift.end)
