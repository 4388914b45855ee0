"""Privacy pauses. Each ends by itself, so that fall detection cannot be left off."""

from datetime import timedelta

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from monitoring.accounts.log import Action, record
from monitoring.accounts.models import User
from monitoring.facility.models import PrivacyPause, Room
from monitoring.facility.privacy import mark_changed
from monitoring.formatting import clock

PAUSE_LENGTH = timedelta(minutes=30)


def with_pauses(rooms: QuerySet[Room]) -> QuerySet[Room]:
    """Fills in each room's `paused_until` as part of the same query."""
    now = timezone.now()
    running = PrivacyPause.objects.filter(room=OuterRef("pk"), start__lte=now, end__gt=now)
    until = Subquery(running.order_by("-end").values("end")[:1])
    return rooms.annotate(paused_until=until)  # type: ignore[no-redef]


@transaction.atomic
def pause(room: Room, user: User) -> PrivacyPause:
    """Pauses from now. A second tap starts the time again; it does not add to it."""
    now = timezone.now()
    room.pauses.filter(start__lte=now, end__gt=now).update(end=now)
    made = PrivacyPause.objects.create(room=room, start=now, end=now + PAUSE_LENGTH, by=user)
    mark_changed(room.pk)
    record(user, Action.CHANGE, f"Paused {room} until {clock(made.end)}", unit_id=room.unit_id)
    return made


@transaction.atomic
def resume(room: Room, user: User) -> None:
    now = timezone.now()
    if room.pauses.filter(start__lte=now, end__gt=now).update(end=now):
        mark_changed(room.pk)
        record(user, Action.CHANGE, f"Ended the privacy pause in {room}", unit_id=room.unit_id)
