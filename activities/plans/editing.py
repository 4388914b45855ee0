"""Changes to a plan. None of them alters what has already fallen due."""

from datetime import date, datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from activities.models import Absence, PlanLine
from activities.plans.residents import note_change
from activities.plans.schedule import DAY, rounds, window
from monitoring import spans
from monitoring.accounts.models import User
from monitoring.facility.models import Resident
from monitoring.formatting import moment


@transaction.atomic
def add_line(
    line: PlanLine, user: User, first_day: date | None = None, last_day: date | None = None
) -> PlanLine:
    """Without a first day, it starts now. It may start in the past if that care had no plan."""
    _lock(line.resident_id)
    line.start = window(line, first_day)[0] if first_day else timezone.now()
    line.end = window(line, last_day)[1] if last_day else None
    midnight = spans.local_time(timezone.localdate())
    if line.start < midnight and _same_care(line).filter(start__lt=midnight):
        raise ValidationError(
            f"{line.label} was already planned on some of those days, and past days are never "
            "rewritten. Start it today or later."
        )
    _save(line, user, last_day)
    note_change(user, line.resident, f"added {line}")
    return line


@transaction.atomic
def copy_lines(source: Resident, resident: Resident, user: User) -> int:
    """Starts an empty plan with another's lasting lines, less their notes. Gives how many."""
    _lock(resident.pk)
    if in_force(resident.pk, timezone.now()):
        raise ValidationError(f"{resident} has a plan already.")
    fields = ("activity_type_id", "opens", "closes", "every_minutes", "weekdays", "late_minutes")
    lines = source.plan_lines.filter(end=None).values(*fields).distinct()
    return len([add_line(PlanLine(resident=resident, **line), user) for line in lines])


@transaction.atomic
def change_line(
    old: PlanLine,
    new: PlanLine,
    user: User,
    first_day: date | None = None,
    last_day: date | None = None,
) -> PlanLine:
    """Ends the old version where the new one starts, so that nothing is due twice."""
    _lock(old.resident_id)
    now, today = timezone.now(), timezone.localdate()
    if not in_force(old.resident_id, now).filter(pk=old.pk, successor=None).exists():
        raise ValidationError("Someone has changed or stopped this line meanwhile.")
    if first_day and first_day < today:
        raise ValidationError("A change cannot start in the past: past days keep their plan.")
    earlier = PlanLine.objects.filter(successor=old).first()
    if earlier and old.start > now:  # It has not begun, so this changes the version before it.
        earlier.end, earlier.successor = old.end, None
        old.delete()
        old = earlier
    elif old.start > now:
        first_day = first_day or timezone.localdate(old.start)

    ends, new.start = _handover(old, new, first_day or today, now)
    old.end = min(ends, old.end or ends)
    old.save()
    if last_day == today and window(new, today)[1] <= new.start:  # Today was its last day.
        note_change(user, old.resident, f"ended {old}")
        return old
    if old.start > now:
        old.delete()
        _save(new, user, last_day)
    else:
        _save(new, user, last_day)
        PlanLine.objects.filter(pk=old.pk).update(successor=new)
    note_change(user, new.resident, f"changed {old} to {new}, from {moment(new.start)}")
    return new


@transaction.atomic
def stop_line(line: PlanLine, user: User) -> None:
    """What has closed stays. An item whose window is open stays only if it was met."""
    _lock(line.resident_id)
    now = timezone.now()
    if current := in_force(line.resident_id, now).filter(pk=line.pk).first():
        if current.successor:
            stop_line(current.successor, user)
        note_change(user, line.resident, f"stopped {line}")
        if current.start > now:
            current.delete()
        else:
            PlanLine.objects.filter(pk=line.pk).update(end=now)


def in_force(resident_id: int, since: datetime) -> QuerySet[PlanLine]:
    return PlanLine.objects.filter(Q(end=None) | Q(end__gt=since), resident=resident_id)


def last_day_of(line: PlanLine) -> date | None:
    if not line.end:
        return None
    day = timezone.localdate(line.end)
    return day if window(line, day)[0] < line.end else day - DAY


@transaction.atomic
def save_absence(absence: Absence, user: User) -> None:
    _lock(absence.resident_id)
    if absence.end and absence.end <= absence.start:
        raise ValidationError("The return must come after leaving.")
    others = absence.resident.absences.exclude(pk=absence.pk)
    others = others.filter(Q(end=None) | Q(end__gt=absence.start))
    if clash := (others.filter(start__lt=absence.end) if absence.end else others).first():
        raise ValidationError(f"This overlaps the absence from {moment(clash.start)}.")
    absence.author = absence.author or user
    absence.save()
    until = moment(absence.end) or "further notice"
    note_change(user, absence.resident, f"away from {moment(absence.start)} until {until}")


@transaction.atomic
def remove_absence(absence: Absence, user: User) -> None:
    note_change(user, absence.resident, f"removed the absence from {moment(absence.start)}")
    absence.delete()


def _handover(old: PlanLine, new: PlanLine, day: date, now: datetime) -> tuple[datetime, datetime]:
    """When the old version ends, and when the new one starts."""
    if day == timezone.localdate(now):
        if old.every_minutes and new.every_minutes:
            # Closer watching cannot wait for tomorrow: it starts with the next round of either.
            running = [
                end
                for line in (old, new)
                for start, end in (*rounds(line, day - DAY), *rounds(line, day))
                if start <= now < end
            ]
            switch = min(running, default=now)
            return switch, switch
        begun = any(start <= now for start, _ in rounds(old, day)) and old.start <= now
        if begun or window(new, day)[1] <= now:
            day += DAY
    return max(now, window(old, day - DAY)[1]), max(now, window(new, day)[0])


def _save(line: PlanLine, user: User, last_day: date | None) -> None:
    line.author, line.end = user, window(line, last_day)[1] if last_day else None
    if line.end and line.end <= line.start:
        raise ValidationError("Nothing would fall due by that last day.")
    twins = _same_care(line).filter(
        opens=line.opens,
        closes=line.closes,
        every_minutes=line.every_minutes,
        weekdays=line.weekdays,
        note=line.note,
    )
    if twins:
        raise ValidationError("The plan already has this line.")
    line.save()


def _same_care(line: PlanLine) -> QuerySet[PlanLine]:
    lines = in_force(line.resident_id, line.start).filter(activity_type=line.activity_type)
    return lines.filter(start__lt=line.end) if line.end else lines


def _lock(resident_id: int) -> None:
    Resident.objects.select_for_update().get(pk=resident_id)
