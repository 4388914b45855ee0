"""Finds the events that a reading asks for."""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache, reduce
from itertools import pairwise
from operator import or_

from django.db.models import Case, Q, QuerySet, When
from django.db.models.functions import Substr
from django.utils import timezone

from activities.models import Event, FallReview
from activities.models.timed import AsText
from activities.search.dates import DAY
from activities.search.hours import Hours
from activities.search.parser import parse
from activities.search.reading import Reading
from activities.search.words import UNASSIGNED, vocabulary_of
from monitoring.accounts.models import User

_STATES = {"false_alarm": Q(review__outcome=FallReview.Outcome.FALSE_ALARM)}


def read_query(user: User, text: str) -> Reading:
    return parse(text, vocabulary_of(user), timezone.localtime())


def events_for(user: User, reading: Reading) -> QuerySet[Event]:
    """Newest first. It finds nothing if part of the query was not understood."""
    events: QuerySet[Event] = Event.objects.visible_to(user).order_by("-start", "-pk")
    if reading.stopped:
        return events.none()
    for facet, path in (("resident", "resident"), ("room", "room"), ("unit", "room__unit")):
        if keys := reading.keys(facet):  # type: ignore[arg-type]
            events = events.filter(**{f"{path}__in": keys})

    if wanted := reading.keys("what"):
        kinds = [key for key in wanted if isinstance(key, str)]
        types = [key for key in wanted if isinstance(key, int)]
        events = events.filter(Q(kind__in=kinds) | Q(activity_type__in=types))
    else:
        events = events.exclude(kind=Event.Kind.HANDLING)

    states = [str(key) for key in reading.keys("state")]
    if UNASSIGNED in states:
        states.remove(UNASSIGNED)
        events = events.filter(resident=None)
    if states:
        events = events.filter(reduce(or_, (_STATES.get(key, Q(state=key)) for key in states)))
    if not {"rejected", "false_alarm"} & set(states):
        events = events.exclude(state=Event.State.REJECTED)

    # What began before midnight and went on after it belongs to both days.
    periods = [
        Q(start__gte=start - DAY, start__lt=end, end__gte=start)
        & (Q(start__gte=start) | Q(end__gt=start))
        for start, end in reading.periods
    ]
    if periods:
        events = events.filter(reduce(or_, periods))
    one_day_each = reading.days and all(days.first == days.last for days in reading.days)
    if reading.hours and not one_day_each:
        events = _at_hours(events, reading.hours)
    return events


def newest(user: User, reading: Reading, count: int) -> list[int]:
    """The first results' keys. Each kind is read from its own index, so a year is never sorted."""
    kinds = [term for term in reading.terms if term.facet == "what"]
    others = [term for term in reading.terms if term.facet != "what"]
    parts = [replace(reading, terms=[*others, term]) for term in kinds] or [reading]
    found = {
        row for part in parts for row in events_for(user, part).values_list("start", "pk")[:count]
    }
    return [pk for _, pk in sorted(found, reverse=True)[:count]]


def _at_hours(events: QuerySet[Event], hours: Hours) -> QuerySet[Event]:
    """Compared in UTC for each stretch between changes of the clocks: SQLite would call
    Python to convert every row."""
    if hours.opens == hours.closes:
        return events
    now = timezone.now()
    oldest = Event.objects.order_by("start").values_list("start", flat=True).first() or now
    changes = _clock_changes(oldest.year, now.year, timezone.get_current_timezone())
    stretches: dict[timedelta, Q] = defaultdict(Q)
    for (start, offset), (end, _) in pairwise(changes):
        stretches[offset] |= Q(start__gte=start, start__lt=end)
    wanted = Q()
    for offset, during in stretches.items():
        opens, closes = (
            f"{datetime.combine(now, clock) - offset:%H:%M}"
            for clock in (hours.opens, hours.closes)
        )
        after, before = Q(utc__gte=opens), Q(utc__lt=closes)
        wanted |= (after & before if opens < closes else after | before) & during
    # Wrapped, so that the planner does not take the stretches for a way in.
    return events.alias(utc=Substr(AsText("start"), 12, 5)).filter(Case(When(wanted, then=True)))


@lru_cache(maxsize=8)
def _clock_changes(first: int, last: int, zone: tzinfo) -> list[tuple[datetime, timedelta]]:
    """When each offset from UTC began in those years, and then their end."""

    def offset(when: datetime) -> timedelta:
        return when.astimezone(zone).utcoffset() or timedelta(0)

    when, end = datetime(first, 1, 1, tzinfo=UTC), datetime(last + 1, 1, 2, tzinfo=UTC)
    changes = [(when, offset(when))]
    while when < end:
        when += DAY if offset(when + DAY) == changes[-1][1] else timedelta(minutes=15)
        if offset(when) != changes[-1][1]:
            changes.append((when, offset(when)))
    return [*changes, (end, offset(end))]
