"""Checks care against the plan."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from activities.models import Answer, Event, PlanLine
from activities.plans.evidence import Evidence
from activities.plans.items import Care, DueItem, DueState
from activities.plans.matching import match, match_long_visits, note_long_waits
from activities.plans.schedule import Run, Schedule
from activities.plans.sight import Sight
from monitoring.accounts.models import User
from monitoring.facility.models import ActivityType, Room


def due_items(
    resident_ids: Iterable[int], start: datetime, end: datetime, user: User | None = None
) -> list[DueItem]:
    """The items whose windows overlap a time, in order, in a fixed number of queries.

    Given a user, it leaves out what was due while a resident lived in someone else's unit.
    """
    schedule = Schedule(start, end)
    lines = PlanLine.objects.filter(resident__in=list(resident_ids), start__lt=schedule.latest)
    lines = lines.filter(Q(end=None) | Q(end__gt=schedule.earliest)).order_by("pk")
    types = ActivityType.objects.in_bulk()
    by_care: dict[tuple[int, int | None], list[PlanLine]] = defaultdict(list)
    for line in lines:
        # Filled in by hand, since joining or prefetching would cost more than the checking.
        PlanLine.activity_type.field.set_cached_value(line, types.get(line.activity_type_id))
        by_care[line.resident_id, line.activity_type_id].append(line)
    runs = [run for same_care in by_care.values() for run in schedule.runs(same_care)]
    if not runs:
        return []

    first = min(run.items[0].start for run in runs)
    last = max(item.late_until for run in runs for item in run.items)
    residents = {resident for resident, _ in by_care}
    sight, now = Sight(residents, first, last), timezone.now()
    evidence = Evidence(residents, sight, first, last)
    items = [
        item
        for run in runs
        for item in _share_out(run, sight, evidence)
        if item.start < end and item.end > start
    ]
    for item in items:
        item.state, item.why = _state(item, sight, now)
    if user:
        visible = set(Room.objects.visible_to(user).order_by().values_list("pk", flat=True))
        items = [item for item in items if item.room_id in visible]
    return sorted(items, key=lambda item: (item.start, item.end, item.line.pk))


def _share_out(run: Run, sight: Sight, evidence: Evidence) -> list[DueItem]:
    taken_until, scheduled = run
    items, optional = [], set()
    for item in scheduled:
        lived = timedelta(0)
        for stay, first, last in sight.stays(item.resident_id, item.start, item.end):
            item.room_id, lived = stay.room_id, lived + (last - first)
        if lived:
            items.append(item)
            _take_answer(item, evidence.answer(item))
            # Cut short by moving in or out, or by stopping the line: it shows only if it was met.
            if lived * 2 < item.end - item.start or (item.line.end or item.end) < item.end:
                optional.add(item)
            if item in optional or sight.absence(item):
                item.late_until = item.end
    if not items:
        return []

    waiting = [item for item in items if not item.answer]
    given = evidence.care(items[0].line, items[0].start, max(item.late_until for item in items))
    fresh = [care for care in given if not taken_until or care.start >= taken_until]
    match(waiting, fresh, watched=lambda item: not sight.blindness(item))
    if items[0].is_visit:
        match_long_visits(waiting, given)
    if any(item.line.every_minutes for item in items):
        note_long_waits(items, given)

    return [item for item in items if item.care or item.answer or item not in optional]


def _take_answer(item: DueItem, answer: Answer | None) -> None:
    item.answer = answer
    if answer and answer.event:
        event = answer.event
        item.care = Care(event.start, event.end, event.pk, event.state)
    elif answer and answer.visited_at:
        item.care = Care(answer.visited_at, answer.visited_at, None, Event.State.RECORDED)


def _state(item: DueItem, sight: Sight, now: datetime) -> tuple[DueState, str]:
    if item.care:
        late = item.care.start >= item.end
        return DueState.LATE if late else DueState[item.care.state.upper()], ""
    if item.answer:
        return DueState[item.answer.outcome.upper()], ""
    if absence := sight.absence(item):
        return DueState.AWAY, absence.reason
    if now < item.end:
        return DueState.DUE if item.start <= now else DueState.UPCOMING, ""
    why = sight.blindness(item)
    return DueState.COULD_NOT_SEE if why else DueState.NOT_SEEN, why
