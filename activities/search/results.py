"""Finds the events that a reading asks for."""

from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet
from django.utils import timezone

from activities.models import Event, FallReview
from activities.search.dates import DAY
from activities.search.parser import parse
from activities.search.reading import Reading
from activities.search.words import vocabulary_of
from monitoring.accounts.models import User

_STATES = {
    "unassigned": Q(resident=None),
    "false_alarm": Q(review__outcome=FallReview.Outcome.FALSE_ALARM),
}


def read_query(user: User, text: str) -> Reading:
    return parse(text, vocabulary_of(user), timezone.localtime())


def search_events(user: User, text: str) -> QuerySet[Event]:
    """Newest first. It finds nothing if part of the text is not understood: see `read_query`."""
    return events_for(user, read_query(user, text))


def events_for(user: User, reading: Reading) -> QuerySet[Event]:
    events = Event.objects.visible_to(user).order_by("-start", "-pk")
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
    if (hours := reading.hours) and not one_day_each:
        after, before = Q(start__time__gte=hours.opens), Q(start__time__lt=hours.closes)
        events = events.filter(after | before if hours.overnight else after & before)
    return events
