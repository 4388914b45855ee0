"""Turning what the rows show into alerts. The database allows one alert for a cause."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q

from activities.models import Alert, Event
from activities.services.alerts.answers import close

FRESH = timedelta(hours=12)
LONGEST_FALL = timedelta(days=7)  # Only bounds the search.


def raise_for_events(now: datetime) -> None:
    """These never close by themselves: neither getting up nor reanalysis shows that all is well."""
    fresh = Q(start__gt=now - FRESH) | Q(open=True, end__gt=now - FRESH)
    events = Event.objects.filter(
        fresh,
        ~Exists(Alert.objects.filter(event=OuterRef("pk"))),
        kind__in=Alert.ON_THE_FLOOR,
        start__gt=now - LONGEST_FALL,
        pages=True,
        review=None,
    ).exclude(state=Event.State.REJECTED)
    for event in events:
        cause = f"event {event.pk}"
        alert = Alert(kind=event.kind, cause=cause, event=event, since=event.start)
        alert.room_id = event.room_id
        _raise(alert, now)


def follow(kinds: Collection[str], wanted: Iterable[Alert], now: datetime) -> None:
    """Bring the alerts of these kinds into line with the causes that hold now."""
    causes = {(alert.kind, alert.cause): alert for alert in wanted}
    for alert in Alert.objects.filter(kind__in=kinds, cleared_at=None):
        if current := causes.pop((alert.kind, alert.cause), None):
            if current.detail != alert.detail:
                Alert.objects.filter(pk=alert.pk).update(detail=current.detail)
        elif alert.raised_at < now:  # Not one that a later round has just raised.
            _clear(alert, now)
    for alert in causes.values():
        _raise(alert, now)


def _raise(alert: Alert, now: datetime) -> None:
    alert.raised_at = alert.sounded_at = now
    # Another round may have raised it first, or reanalysis may just have removed its event.
    with suppress(IntegrityError), transaction.atomic():
        alert.save()


@transaction.atomic
def _clear(alert: Alert, now: datetime) -> None:
    Alert.objects.filter(pk=alert.pk).update(cleared_at=now)
    alert.refresh_from_db()
    # Someone must still learn that a resident was up, even if she is back in bed.
    if not alert.is_urgent or alert.state == Alert.State.TAKEN:
        close(alert, None, "Its cause has passed.")
