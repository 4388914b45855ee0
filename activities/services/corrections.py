"""People's decisions about events. Each keeps what it replaced, its author and its reason."""

from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone

from activities.models import Answer, Correction, Event
from monitoring.accounts import log
from monitoring.accounts.models import User
from monitoring.facility.models import ActivityType, Resident, Room, Stay
from monitoring.formatting import moment

LONGEST = timedelta(hours=24)
CARE_KINDS = (Event.Kind.CARE, Event.Kind.HANDLING)
Action = Correction.Action


def confirm(event: Event, user: User, reason: str = "") -> Event:
    """Also restores a rejected event."""
    if event.kind == Event.Kind.HANDLING:
        return _correct(event, Action.CONFIRM, user, reason, state=Event.State.SEEN)
    return _correct(event, Action.CONFIRM, user, reason, state=_vouched_for(event))


def reject(event: Event, user: User, reason: str = "") -> Event:
    return _correct(event, Action.REJECT, user, reason, state=Event.State.REJECTED)


def relabel(event: Event, activity_type: ActivityType, user: User, reason: str = "") -> Event:
    """Also names handling that matched no rule."""
    if event.kind not in CARE_KINDS:
        raise ValidationError("Only care can be relabelled. Review a fall on its own page.")
    changes = {"kind": Event.Kind.CARE, "activity_type": activity_type}
    return _correct(event, Action.RELABEL, user, reason, **changes, state=_vouched_for(event))


def retime(event: Event, start: datetime, end: datetime, user: User, reason: str = "") -> Event:
    if event.open and event.kind not in CARE_KINDS:
        raise ValidationError("This is still going on, so it cannot be retimed yet.")
    _check_times(start, end)
    _check_stay(event.resident, event.room, start, end)
    return _correct(event, Action.RETIME, user, reason, start=start, end=end, open=False)


def assign(event: Event, resident: Resident | None, user: User, reason: str = "") -> Event:
    """With no resident, it becomes the room's."""
    _check_stay(resident, event.room, event.start, event.end)
    return _correct(event, Action.ASSIGN, user, reason, resident=resident, assigned=True)


@transaction.atomic
def add(
    room: Room,
    activity_type: ActivityType | None,
    start: datetime,
    end: datetime,
    user: User,
    reason: str = "",
    *,
    resident: Resident | None = None,
    kind: str = Event.Kind.CARE,
) -> Event:
    """Record what the cameras did not."""
    _check_times(start, end)
    _check_stay(resident, room, start, end)
    facts = {"activity_type": activity_type, "resident": resident, "start": start, "end": end}
    event = Event.objects.create(
        room=room, kind=kind, state=Event.State.RECORDED, assigned=bool(resident), **facts
    )
    _keep(event, Action.ADD, user, reason, {}, facts)
    return event


@transaction.atomic
def _correct(event: Event, action: Action, user: User, reason: str, **changes: Any) -> Event:
    current = Event.objects.select_for_update().get(pk=event.pk)
    after = {name: value for name, value in changes.items() if getattr(current, name) != value}
    if after:  # A second tap changes nothing, and leaves no trace.
        before = {name: getattr(current, name) for name in after}
        Event.objects.filter(pk=event.pk).update(**after)
        if action == Action.REJECT or after.keys() & {"activity_type", "resident"}:
            # It can no longer stand for the due item that someone tied it to.
            tied = Answer.objects.filter(event=event, withdrawn_at=None)
            tied.update(withdrawn_at=timezone.now(), withdrawn_by=user)
        _keep(current, action, user, reason, before, after)
    event.refresh_from_db()
    return event


def _keep(
    event: Event,
    action: Action,
    user: User,
    reason: str,
    before: dict[str, Any],
    after: dict[str, Any],
) -> None:
    Correction.objects.create(
        event=event,
        action=action,
        before=_plain(before),
        after=_plain(after),
        reason=reason,
        author=user,
    )
    summary = f"{action.label}: {event.title}, {event.room}, {moment(event.start)}"
    log.record(user, log.Action.CHANGE, summary, unit_id=event.room.unit_id, reason=reason)


def _plain(facts: dict[str, Any]) -> dict[str, Any]:
    """A row is kept as its name at the time, with its key beside it."""
    plain: dict[str, Any] = {}
    for name, value in facts.items():
        if isinstance(value, models.Model):
            plain[name], plain[f"{name}_id"] = str(value), value.pk
        else:
            plain[name] = value.isoformat() if isinstance(value, datetime) else value
    return plain


def _vouched_for(event: Event) -> str:
    added = event.corrections.filter(action=Action.ADD).exists()
    recorded = added or event.state == Event.State.RECORDED
    return Event.State.RECORDED if recorded else Event.State.CONFIRMED


def _check_times(start: datetime, end: datetime) -> None:
    if end < start:
        raise ValidationError("It cannot end before it starts.")
    if end - start > LONGEST:
        raise ValidationError("It cannot last more than 24 hours. Check the dates.")
    if end > timezone.now() + timedelta(minutes=1):
        raise ValidationError("That time is in the future. Record care once it has been given.")


def _check_stay(resident: Resident | None, room: Room, start: datetime, end: datetime) -> None:
    if resident and not Stay.objects.during(start, end).filter(resident=resident, room=room):
        raise ValidationError(f"{resident} was not living in {room} on {moment(start)}.")
