"""Whose plan a user may act on. Her past stays do not keep her in her old unit's hands."""

from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from activities.models import PlanLine
from monitoring.accounts import log
from monitoring.accounts.access import find
from monitoring.accounts.models import User
from monitoring.facility.models import Resident, Room, Stay


def room_of(resident: Resident, user: User) -> Room | None:
    """Where she lives, or last lived, if the user looks after that room."""
    stay = resident.latest_stay
    return Room.objects.visible_to(user).filter(pk=stay.room_id).first() if stay else None


def find_in_care(user: User, pk: int) -> Resident:
    resident = find(Resident, user, pk)
    if not resident.is_in_care_of(user):
        raise Http404
    return resident


def with_plans(user: User) -> QuerySet[Resident]:
    """Those in the user's care now, whose plan could start another's."""
    now = timezone.now()
    present = Stay.objects.visible_to(user).during(now, now).values("resident")
    planned = PlanLine.objects.filter(end=None).values("resident")
    return Resident.objects.filter(pk__in=present).filter(pk__in=planned)


def note_change(user: User, resident: Resident, what: str, reason: str = "") -> None:
    stay = resident.latest_stay
    unit_id = stay.room.unit_id if stay else None
    summary = f"Care plan of {resident}: {what}"
    log.record(user, log.Action.CHANGE, summary, unit_id=unit_id, reason=reason)
