"""Events as the rows of a spreadsheet."""

from collections.abc import Iterable, Iterator
from itertools import chain

from django.db.models import QuerySet
from django.utils import timezone

from activities.models import Event, FallReview


def event_rows(events: QuerySet[Event]) -> Iterator[Iterable[object]]:
    zone = timezone.get_current_timezone()
    kinds, states = dict(Event.Kind.choices), dict(Event.State.choices)
    outcomes = dict(FallReview.Outcome.choices)
    found = events.values_list(
        *("start", "end", "kind", "activity_type__label", "state", "review__outcome"),
        *("resident__first_name", "resident__last_name", "room__name", "room__unit__name"),
    )
    head = ("Start", "End", "UTC offset", "Seconds", "What", "Resident", "Room", "Unit", "State")
    rows = (
        (
            *(f"{when.astimezone(zone):%Y-%m-%d %H:%M:%S}" for when in (start, end)),
            f"UTC{start.astimezone(zone):%z}",
            round((end - start).total_seconds()),
            label or kinds[kind],
            f"{first or ''} {last or ''}".strip(),
            *place,
            f"Reviewed: {outcomes[outcome].lower()}" if outcome else states[state],
        )
        for start, end, kind, label, state, outcome, first, last, *place in found.iterator()
    )
    return chain([head], rows)
