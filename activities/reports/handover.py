"""What one shift needs to tell the next."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from activities.coverage import room_gaps
from activities.models import Absence, Event
from activities.plans import DueItem, DueState, due_items
from activities.plans.evidence import visits_by_room
from activities.plans.items import GIVEN
from activities.plans.schedule import DAY
from activities.reports.beds import time_in_bed
from activities.reports.shifts import Shift
from activities.ward.falls import REVIEWED_KINDS
from monitoring import spans
from monitoring.facility.models import Stay, Unit

_NOTHING_TO_SAY = (GIVEN - {DueState.LATE}) | {DueState.AWAY}


@dataclass
class Entry:
    stay: Stay
    in_bed: timedelta | None  # None if the room's beds cannot be told apart.
    last_visit: datetime | None
    unseen: timedelta
    reasons: list[str]
    absences: list[Absence]
    given: int = 0
    due: int = 0
    exceptions: list[list[DueItem]] = field(default_factory=list)  # Alike ones go together.
    still_due: dict[str, list[DueItem]] = field(default_factory=dict)
    seen: list[tuple[str, datetime]] = field(default_factory=list)


@dataclass
class Handover:
    entries: list[Entry]
    items: list[DueItem]
    falls: list[Event]
    unassigned: list[Event]


def handover(unit: Unit, shift: Shift) -> Handover:
    start, end = shift.start, shift.end
    during = Stay.objects.during(start, end).filter(room__unit=unit, start__lt=end)
    stays = sorted(
        during.select_related("resident", "room"),
        key=lambda stay: (len(stay.room.name), stay.room.name, stay.bed),
    )
    entries = _entries(stays, start, end)
    by_place = {(entry.stay.resident_id, entry.stay.room_id): entry for entry in entries}

    # An item is the business of the shift in which its window closes.
    items: list[DueItem] = []
    alike: dict[object, list[DueItem]] = defaultdict(list)
    for item in due_items({stay.resident_id for stay in stays}, start, end):
        if not (entry := by_place.get((item.resident_id, item.room_id))):
            continue
        waiting = item.state in (DueState.DUE, DueState.UPCOMING)
        if item.end > end:
            if waiting or item.needs_answer or (item.care and item.care.start >= end):
                entry.still_due.setdefault(item.label, []).append(item)
            continue
        items.append(item)
        if waiting:
            entry.still_due.setdefault(item.label, []).append(item)
            continue
        entry.due += item.state != DueState.AWAY
        entry.given += item.state in GIVEN
        if item.state not in _NOTHING_TO_SAY:
            said = item.answer.note if item.answer else item.why
            group = alike[entry.stay.pk, item.label, item.state, said]
            if not group:
                entry.exceptions.append(group)
            group.append(item)

    events = Event.objects.during(start, end).filter(
        room__in=list(unit.rooms.values_list("pk", flat=True)), end__lt=end + 7 * DAY
    )
    special = []
    fields = ("pk", "kind", "state", "resident", "room", "activity_type__label")
    for pk, kind, state, resident, room, label, began, _ in events.timings(*fields):
        counts = kind == Event.Kind.CARE and state != Event.State.REJECTED and began >= start
        if kind in REVIEWED_KINDS or (counts and not resident):
            special.append(pk)
        elif counts and (entry := by_place.get((resident, room))):
            entry.seen.append((label, began))
    for entry in entries:
        entry.seen.sort(key=lambda each: each[1])
    rows = Event.objects.filter(pk__in=special).order_by("start")
    listed = list(rows.select_related("room", "resident", "activity_type", "review"))
    return Handover(
        entries,
        items,
        falls=[event for event in listed if event.kind != Event.Kind.CARE],
        unassigned=[event for event in listed if event.kind == Event.Kind.CARE],
    )


def _entries(stays: list[Stay], start: datetime, end: datetime) -> list[Entry]:
    rooms = {stay.room_id for stay in stays}
    gaps, visits = room_gaps(rooms, start, end), visits_by_room(rooms, start, end)
    beds = time_in_bed(stays, start, end)
    absences = defaultdict(list)
    away = Absence.objects.filter(Q(end=None) | Q(end__gt=start), start__lt=end)
    for absence in away.filter(resident__in=[stay.resident_id for stay in stays]):
        absences[absence.resident_id].append(absence)
    entries = []
    for stay in stays:
        first, last = max(start, stay.start), min(end, stay.end or end, timezone.now())
        blind = [gap for gap in gaps[stay.room_id] if gap.start < last and gap.end > first]
        gone = [(one.start, one.end or end) for one in absences[stay.resident_id]]
        visited = spans.subtract(spans.clip(visits[stay.room_id], first, last), gone)
        hers, unknown = beds[stay.pk]
        entries.append(
            Entry(
                stay,
                in_bed=None if unknown and not hers else spans.total(hers),
                last_visit=visited[-1][1] if visited else None,
                unseen=spans.total(spans.clip(((g.start, g.end) for g in blind), first, last)),
                reasons=sorted({gap.reason.label.lower() for gap in blind}),
                absences=absences[stay.resident_id],
            )
        )
    return entries
