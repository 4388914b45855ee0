"""A resident's weeks, day by day: care against the plan, time in bed, and falls."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta

from django.utils import timezone

from activities.coverage import room_gaps
from activities.models import Event
from activities.plans import DueState, due_items
from activities.plans.schedule import DAY, days_between
from activities.reports.beds import time_in_bed
from monitoring import spans
from monitoring.accounts.models import User
from monitoring.facility.models import Resident
from monitoring.formatting import duration

# The plot's bands, from the bottom up.
BANDS = {
    "Given": (DueState.SEEN, DueState.CONFIRMED, DueState.RECORDED, DueState.ELSEWHERE),
    "Late": (DueState.LATE,),
    "Refused or away": (DueState.REFUSED, DueState.AWAY),
    "Missed": (DueState.MISSED,),
    "Not seen": (DueState.NOT_SEEN,),
    "Could not see": (DueState.COULD_NOT_SEE,),
}
_BAND_OF = {state: band for band, states in BANDS.items() for state in states}


@dataclass
class Day:
    date: date
    in_bed: timedelta
    unseen: timedelta  # Including when her bed could not be told from another.
    care: Counter[str] = field(default_factory=Counter)
    falls: list[Event] = field(default_factory=list)

    @property
    def figures(self) -> list[str]:
        counts = [str(self.care[band]) for band in BANDS]
        return [*counts, duration(self.in_bed), duration(self.unseen), str(len(self.falls))]


@dataclass
class Weeks:
    days: list[Day]
    by_care: list[tuple[str, int, list[int]]]  # Its name, how many were due, and each band.
    falls: list[Event]
    usual_in_bed: timedelta | None  # Over the whole days that were watched.


def weeks(resident: Resident, user: User, last: date, count: int) -> Weeks:
    dates = days_between(last - DAY * (7 * count - 1), last)
    start, end = spans.local_time(dates[0]), spans.local_time(last + DAY)
    stays = list(resident.stays.visible_to(user).during(start, end))
    beds = time_in_bed(stays, start, end)
    gaps = room_gaps({stay.room_id for stay in stays}, start, end)
    in_bed, unseen, lived = [], [], []
    for stay in stays:
        lived.append((stay.start, min(stay.end or end, timezone.now())))
        blind = [(gap.start, gap.end) for gap in gaps[stay.room_id]]
        in_bed += beds[stay.pk].hers
        unseen += spans.clip(blind, *lived[-1]) + beds[stay.pk].unknown
    unseen = spans.subtract(unseen, in_bed)

    days, watched = {}, []
    for each in dates:
        first, close = spans.day_span(each)
        lying, blind_for, here = (
            spans.total(
                spans.clip((s for s in some if s[0] < close and s[1] > first), first, close)
            )
            for some in (in_bed, unseen, lived)
        )
        days[each] = Day(each, lying, blind_for)
        if here - blind_for >= (close - first) * 0.9:
            watched.append(lying)

    by_care: dict[str, Counter[str]] = defaultdict(Counter)
    for item in due_items([resident.pk], start, end, user):
        if item.start >= start and (band := _BAND_OF.get(item.state)):
            days[timezone.localdate(item.start)].care[band] += 1
            by_care[item.label][band] += 1

    events = Event.objects.visible_to(user).filter(resident=resident, kind=Event.Kind.FALL)
    events = events.filter(start__gte=start, start__lt=end).exclude(state=Event.State.REJECTED)
    falls = list(events.select_related("room", "review").order_by("start"))
    for fall in falls:
        days[timezone.localdate(fall.start)].falls.append(fall)
    return Weeks(
        list(days.values()),
        [(name, c.total(), [c[band] for band in BANDS]) for name, c in sorted(by_care.items())],
        falls,
        sum(watched, timedelta(0)) / len(watched) if watched else None,
    )
