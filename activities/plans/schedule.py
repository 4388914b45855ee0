"""Turns the lines of a plan into the windows in which care is due."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

from django.utils import timezone

from activities.models import PlanLine
from activities.plans.items import DueItem
from monitoring import spans
from monitoring.spans import Span

DAY = timedelta(days=1)
LATEST = timedelta(hours=12)  # The most that a line may allow for lateness.


def window(line: PlanLine, day: date) -> Span:
    """The whole window that opens on a day, whether or not the line is in force then."""
    rounds = _rounds(line.opens, line.closes, None, day, timezone.get_current_timezone())
    return rounds[0]


def rounds(line: PlanLine, day: date) -> tuple[Span, ...]:
    if str(day.weekday()) not in line.weekdays:
        return ()
    zone = timezone.get_current_timezone()
    return _rounds(line.opens, line.closes, line.every_minutes, day, zone)


@lru_cache(maxsize=4096)
def _rounds(
    opens: time, closes: time, every_minutes: int | None, day: date, zone: tzinfo
) -> tuple[Span, ...]:
    last_day = day if closes > opens else day + DAY
    with timezone.override(zone):
        start, end = spans.local_time(day, opens), spans.local_time(last_day, closes)
        if end <= start:  # The clocks skipped it, so it falls due straight afterwards.
            end = start + (datetime.combine(last_day, closes) - datetime.combine(day, opens))
        end = min(end, spans.local_time(day + DAY, opens))
    if not every_minutes:
        return ((start, end),)
    # Rounds follow real time. Less than half a round, left over, joins the round before it.
    step = timedelta(minutes=every_minutes)
    count = max(1, (end - start + step / 2) // step)
    starts = [start + step * number for number in range(count)]
    return tuple(zip(starts, [*starts[1:], end], strict=True))


def days_between(first: date, last: date) -> list[date]:
    return [first + DAY * number for number in range((last - first).days + 1)]


class Run(NamedTuple):
    """Items of one resident and one kind of care that compete for it."""

    taken_until: datetime | None  # Care that began before this belongs to an earlier run.
    items: list[DueItem]


class _Rule(NamedTuple):
    opens: time
    closes: time
    every_minutes: int | None
    weekdays: str
    late_minutes: int
    start: datetime | None
    end: datetime | None


class _Slot(NamedTuple):
    place: int  # Of its line.
    start: datetime
    end: datetime
    late_until: datetime


class Schedule:
    """What is due in a time, together with the items that can take care from it."""

    def __init__(self, start: datetime, end: datetime) -> None:
        self._start, self._end, self._zone = start, end, timezone.get_current_timezone()
        self._days = timezone.localdate(start) - 2 * DAY, timezone.localdate(end) + DAY
        self.earliest, self.latest = start - 4 * DAY, end + 4 * DAY
        self._horizon = max(end, timezone.now())  # What opens later has had no care to take.

    def runs(self, lines: list[PlanLine]) -> Iterator[Run]:
        rules = tuple(
            _Rule(
                *(line.opens, line.closes, line.every_minutes, line.weekdays, line.late_minutes),
                line.start if line.start > self.earliest else None,
                line.end,
            )
            for line in lines
        )
        for taken_until, reach, slots in _layout(rules, *self._days, self._zone):
            if reach > self._start and slots[0].start < self._end:
                due = [slot for slot in slots if slot.start <= self._horizon]
                yield Run(taken_until, [DueItem(lines[slot.place], *slot[1:]) for slot in due])


@lru_cache(maxsize=512)
def _layout(
    rules: tuple[_Rule, ...], first: date, last: date, zone: tzinfo
) -> list[tuple[datetime | None, datetime, list[_Slot]]]:
    """Lateness never reaches into the next day's first window. So runs are short, and an item
    reads the same whichever days are asked for."""
    due = sorted(
        (start, end, place, day)
        for place, rule in enumerate(rules)
        for day in days_between(first, last)
        if str(day.weekday()) in rule.weekdays
        for start, end in _rounds(rule.opens, rule.closes, rule.every_minutes, day, zone)
        if end > (rule.start or start) and start < (rule.end or end)
    )
    # A line that came into force in mid-window takes nothing from what was late before then.
    openings = ((max(start, rules[place].start or start), day) for start, _, place, day in due)
    first_opening = {day: start for start, day in sorted(openings, reverse=True)}
    runs: list[tuple[datetime | None, datetime, list[_Slot]]] = []
    for start, end, place, day in due:
        late_until = end + timedelta(minutes=rules[place].late_minutes)
        late_until = max(end, min(late_until, first_opening.get(day + DAY, late_until)))
        if not runs or start >= runs[-1][1]:
            runs.append((runs[-1][1] if runs else None, late_until, []))
        taken_until, reach, slots = runs[-1]
        slots.append(_Slot(place, start, end, late_until))
        runs[-1] = taken_until, max(reach, late_until), slots
    return runs
