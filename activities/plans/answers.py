"""A person's word on a due item. Nothing else can make one refused or missed."""

from datetime import datetime, time, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from activities.models import Answer, Event, PlanLine
from activities.plans.items import DueItem
from activities.plans.residents import note_change
from activities.plans.schedule import DAY, LATEST, days_between
from activities.services import corrections
from monitoring import spans
from monitoring.accounts.models import User
from monitoring.facility.models import Room
from monitoring.formatting import clock, moment

EARLIEST = timedelta(hours=3)  # How long before its window care may be counted for an item.
Outcome = Answer.Outcome


@transaction.atomic
def mark(item: DueItem, outcome: str, user: User, note: str = "") -> Answer:
    """Refused, given elsewhere, away or missed."""
    _claim(item)
    if outcome == Outcome.MISSED and timezone.now() < item.end:
        raise ValidationError(f"It is not missed yet: there is time until {clock(item.end)}.")
    return _keep(item, Answer(outcome=outcome, note=note), user)


@transaction.atomic
def record_given(item: DueItem, at: time, user: User, note: str = "") -> Answer:
    """It goes on her timeline too, as recorded by staff."""
    _claim(item)
    when, now = _nearest(item, at), timezone.now()
    if when > now:
        raise ValidationError(f"{at:%H:%M} is still to come. Record care once it has been given.")
    _check_near(item, when)
    answer, line = Answer(outcome=Outcome.GIVEN, note=note), item.line
    if item.is_visit:
        answer.visited_at = when
    else:
        stay = line.resident.stays.during(when, when).last()
        room = stay.room if stay else Room.objects.get(pk=item.room_id)
        end = min(now, when + timedelta(minutes=1))
        answer.event = corrections.add(
            room, line.activity_type, when, end, user, note, resident=line.resident
        )
        answer.made_event = True
    return _keep(item, answer, user)


@transaction.atomic
def count_event(item: DueItem, event: Event, user: User, note: str = "") -> Answer:
    """Tie something that a camera saw to the item, labelling and assigning it if need be."""
    _claim(item)
    line, reason = item.line, note or "Counted against the care plan."
    if not line.activity_type or event.resident_id not in (None, item.resident_id):
        raise ValidationError("That activity cannot stand for this item.")
    if event.kind != Event.Kind.HANDLING and event.activity_type_id != line.activity_type_id:
        raise ValidationError(f"That activity is not {line.label.lower()}.")
    if event.answers.filter(withdrawn_at=None).exists():
        raise ValidationError("That activity already stands for another item.")
    _check_near(item, event.start)
    corrections.relabel(event, line.activity_type, user, reason)
    corrections.assign(event, line.resident, user, reason)
    return _keep(item, Answer(outcome=Outcome.GIVEN, event=event, note=note), user)


@transaction.atomic
def withdraw(item: DueItem, user: User) -> None:
    if not (answer := item.answer):
        return
    standing = Answer.objects.filter(pk=answer.pk, withdrawn_at=None)
    if standing.update(withdrawn_at=timezone.now(), withdrawn_by=user):
        if answer.event and answer.made_event:
            corrections.reject(answer.event, user, "Taken back on the care plan.")
        note_change(user, item.line.resident, f"{_named(item)}: took back “{_said(answer)}”")


def _claim(item: DueItem) -> None:
    line = PlanLine.objects.select_for_update().get(pk=item.line.pk)
    if item.start > timezone.now():
        raise ValidationError(f"It is not due until {moment(item.start)}.")
    if other := line.answers.filter(due=item.start, withdrawn_at=None).first():
        raise ValidationError(f"{other.author} has already answered this: {_said(other)}.")


def _keep(item: DueItem, answer: Answer, user: User) -> Answer:
    answer.line, answer.due, answer.author = item.line, item.start, user
    answer.save()
    note_change(user, item.line.resident, f"{_named(item)}: {_said(answer)}", answer.note)
    return answer


def _nearest(item: DueItem, at: time) -> datetime:
    """The moment nearest the window at which the clock showed that time."""
    days = days_between(timezone.localdate(item.start) - DAY, timezone.localdate(item.end) + DAY)
    moments = [spans.local_time(day, at.replace(fold=fold)) for day in days for fold in (0, 1)]
    last = item.end - timedelta(seconds=1)
    return min(moments, key=lambda when: max(item.start - when, when - last, timedelta(0)))


def _check_near(item: DueItem, when: datetime) -> None:
    if not item.start - EARLIEST <= when <= item.end + LATEST:
        raise ValidationError(
            f"{moment(when)} is too far from {clock(item.start)}–{clock(item.end)} to count for it."
        )


def _named(item: DueItem) -> str:
    return f"{item.label}, due {moment(item.start)}"


def _said(answer: Answer) -> str:
    return answer.get_outcome_display().lower()
