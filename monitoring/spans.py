"""Arithmetic on stretches of time. A span includes its start and not its end."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone

Span = tuple[datetime, datetime]


def at(epoch_seconds: float) -> datetime:
    return datetime.fromtimestamp(epoch_seconds, UTC)


def local_time(day: date, clock: time = time.min) -> datetime:
    """A time on the home's clock, in UTC: subtracting local times ignores daylight saving."""
    return timezone.make_aware(datetime.combine(day, clock)).astimezone(UTC)


def day_span(day: date) -> Span:
    return local_time(day), local_time(day + timedelta(days=1))


def merge(spans: Iterable[Span], within: timedelta = timedelta(0)) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + within:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        elif start < end:
            merged.append((start, end))
    return merged


def clip(spans: Iterable[Span], start: datetime, end: datetime) -> list[Span]:
    return merge((max(first, start), min(last, end)) for first, last in spans)


def subtract(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    left: list[Span] = []
    ahead = merge(holes)[::-1]
    for start, end in merge(spans):
        while ahead and ahead[-1][0] < end:
            first, last = ahead[-1]
            if first > start:
                left.append((start, first))
            start = max(start, last)
            if last > end:
                break
            ahead.pop()
        if start < end:
            left.append((start, end))
    return left


def total(spans: Iterable[Span]) -> timedelta:
    return sum((end - start for start, end in merge(spans)), timedelta(0))
