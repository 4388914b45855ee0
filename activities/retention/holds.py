"""Which times are kept beyond the home's limits: those around falls, and those held."""

from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from activities.models import Alert, Event, FallRelease, Hold
from monitoring import spans
from monitoring.accounts import log
from monitoring.accounts.models import User
from monitoring.facility.models import Resident, Stay
from monitoring.formatting import moment
from monitoring.spans import Span

AROUND_A_FALL = timedelta(minutes=15)


def kept_falls(events: QuerySet[Event]) -> QuerySet[Event]:
    maybe_down = Q(kind__in=Alert.ON_THE_FLOOR)
    reviewed = Q(kind=Event.Kind.UNCONFIRMED_ZONE, review__isnull=False)
    return events.filter(maybe_down | reviewed, release=None).exclude(state=Event.State.REJECTED)


def kept_spans(room_id: int) -> list[Span]:
    falls = kept_falls(Event.objects.filter(room=room_id)).values_list("start", "end")
    holds = Hold.objects.filter(released_at=None)
    held = list(holds.filter(room=room_id).values_list("start", "end"))
    # She may have moved here since a hold that runs ahead was placed.
    stay = "resident__stays__start", "resident__stays__end"
    followed = holds.filter(resident__stays__room=room_id).values_list("start", "end", *stay)
    held += [(max(start, came), min(end, left or end)) for start, end, came, left in followed]
    return spans.merge([*held, *((a - AROUND_A_FALL, b + AROUND_A_FALL) for a, b in falls)])


@transaction.atomic
def hold(resident: Resident, start: datetime, end: datetime, reason: str, user: User) -> None:
    stays = Stay.objects.visible_to(user).during(start, end).filter(resident=resident)
    if not stays:
        raise ValidationError(f"{resident} had no stay in your units in that period.")
    for stay in stays:
        first, last = max(start, stay.start), min(end, stay.end or end)
        made = Hold.objects.create(
            resident=resident, room=stay.room, start=first, end=last, reason=reason, author=user
        )
        _note("Held", made, user)


@transaction.atomic
def release_hold(held: Hold, user: User) -> None:
    if Hold.objects.filter(pk=held.pk, released_at=None).update(released_at=timezone.now()):
        _note("Released", held, user)


@transaction.atomic
def release_fall(event: Event, user: User) -> None:
    if FallRelease.objects.get_or_create(event=event, defaults={"author": user})[1]:
        summary = f"Released the footage of the fall in {event.room}, {moment(event.start)}"
        log.record(user, log.Action.CHANGE, summary, unit_id=event.room.unit_id)


def _note(verb: str, held: Hold, user: User) -> None:
    summary = f"{verb} {held.resident}’s footage from {moment(held.start)} to {moment(held.end)}"
    log.record(user, log.Action.CHANGE, summary, unit_id=held.room.unit_id, reason=held.reason)
