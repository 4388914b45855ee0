"""Turns the lines of a plan into the windows in which care is due."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache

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


def days_around(start: datetime, end: datetime) -> list[date]:
    """The days whose items can bear on those of a time."""
    return days_between(timezone.localdate(start) - 2 * DAY, timezone.localdate(end) + DAY)


def runs(lines: Iterable[PlanLine], days: list[date]) -> Iterator[list[DueItem]]:
    """The items of one resident's lines for one kind of care, in runs that compete for it.

    Lateness never reaches into the next day's first window, so runs are short, and an item
    reads the same whichever days are asked for.
    """
    due = sorted(
        (start, end, line.pk, day, line)
        for line in lines
        for day in days
        for start, end in rounds(line, day)
        if end > line.start and (line.end is None or start < line.end)
    )
    first_opening = {day: start for start, _, _, day, _ in reversed(due)}
    run: list[DueItem] = []
    reach = None
    for start, end, _, day, line in due:
        late_until = end + timedelta(minutes=line.late_minutes)
        late_until = max(end, min(late_until, first_opening.get(day + DAY, late_until)))
        if reach and start >= reach:
            yield run
            run = []
        run.append(DueItem(line, day, start, end, late_until))
        reach = max(reach or late_until, late_until)
    if run:
        yield run
