"""An alert's steps. Each is a conditional update, so that of two at once only one counts."""

from datetime import datetime, timedelta
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from activities.models import Alert, AlertStep, Presence
from monitoring.accounts import log
from monitoring.accounts.models import User
from monitoring.facility.models import Room

State, Action = Alert.State, AlertStep.Action
TIME_TO_ATTEND = timedelta(minutes=5)


def take(alert: Alert, user: User, note: str = "") -> bool:
    """Stop the sound and the escalation. False if someone else was first."""
    sounding = Alert.objects.filter(state=State.SOUNDING)
    changes = {"state": State.TAKEN, "taken_at": timezone.now(), "taken_by": user}
    taken = _step(alert, sounding, Action.TAKEN, user, note, changes)
    if taken and (alert.kind == Alert.Kind.TEST or alert.cleared_at):
        close(alert, None, "Nothing more was needed.")
    return taken


def attend(alert: Alert, user: User, note: str = "") -> bool:
    """Someone is with the resident, so it need not sound again."""
    take(alert, user, note)
    return _mark_attended(alert, user, note, timezone.now())


def close(alert: Alert, user: User | None, note: str = "") -> bool:
    if user:
        take(alert, user)
    changes = {"state": State.CLOSED, "closed_at": timezone.now()}
    return _step(alert, Alert.objects.open(), Action.CLOSED, user, note, changes)


def raise_test(room: Room, user: User) -> Alert:
    if waiting := Alert.objects.open().filter(room=room, kind=Alert.Kind.TEST).first():
        return waiting
    alert = Alert.objects.create(
        kind=Alert.Kind.TEST, cause=f"test {uuid4()}", room=room, detail="Nobody needs help."
    )
    log.record(user, log.Action.CHANGE, f"Raised “{alert}”", unit_id=room.unit_id)
    return alert


def sound_unattended_again(now: datetime) -> None:
    waiting = Alert.objects.filter(state=State.TAKEN, kind__in=Alert.ON_THE_FLOOR, attended_at=None)
    for alert in waiting.all():
        # A visit alone proves nothing. One that follows a promise to go is taken to be its keeping.
        visit = (
            Presence.objects.filter(
                camera__room=alert.room_id,
                kind=Presence.Kind.VISIT,
                start__gte=alert.since,
                end__gte=alert.taken_at,
            )
            .order_by("end")
            .first()
        )
        if visit:
            _mark_attended(alert, None, "The camera saw someone come.", visit.start)
        elif alert.taken_at and alert.taken_at <= now - TIME_TO_ATTEND:
            unchanged = waiting.filter(taken_at=alert.taken_at)
            changes = {"state": State.SOUNDING, "sounded_at": now}
            _step(alert, unchanged, Action.SOUNDED_AGAIN, None, "Nobody had attended.", changes)


def _mark_attended(alert: Alert, user: User | None, note: str, when: datetime) -> bool:
    waiting = Alert.objects.filter(state=State.TAKEN, attended_at=None)
    return _step(alert, waiting, Action.ATTENDED, user, note, {"attended_at": when})


@transaction.atomic
def _step(
    alert: Alert, among: QuerySet[Alert], action: str, user: User | None, note: str, changes: dict
) -> bool:
    changed = bool(among.filter(pk=alert.pk).update(**changes))
    alert.refresh_from_db()
    if changed:
        step = AlertStep.objects.create(alert=alert, action=action, user=user, note=note)
        if user:
            summary = f"{step.get_action_display()}: alert {alert.pk}, “{alert}”"
            unit_id = alert.room.unit_id if alert.room else None
            log.record(user, log.Action.CHANGE, summary, unit_id=unit_id, reason=note)
    return changed
