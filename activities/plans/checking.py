"""Checks care against the plan."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from activities.models import Answer, Event, PlanLine
from activities.plans import schedule
from activities.plans.evidence import Evidence
from activities.plans.items import Care, DueItem, DueState
from activities.plans.matching import match, match_long_visits
from activities.plans.sight import Sight
from monitoring.accounts.models import User
from monitoring.facility.models import Room

Run = tuple[datetime | None, list[DueItem]]  # How far the run before it reaches, and its items.


def due_items(
    resident_ids: Iterable[int], start: datetime, end: datetime, user: User | None = None
) -> list[DueItem]:
    """The items whose windows overlap a time, in order, in a fixed number of queries.

    Given a user, it leaves out what was due while a resident lived in someone else's unit.
    """
    days = schedule.days_around(start, end)
    margin = 4 * schedule.DAY
    in_force = PlanLine.objects.filter(resident__in=list(resident_ids), start__lt=end + margin)
    in_force = in_force.filter(Q(end=None) | Q(end__gt=start - margin))
    lines = list(in_force.prefetch_related("activity_type"))
    by_care: dict[tuple[int, int | None], list[PlanLine]] = defaultdict(list)
    for line in lines:
        by_care[line.resident_id, line.activity_type_id].append(line)

    runs: list[Run] = []
    for same_care in by_care.values():
        reach = None
        for run in schedule.runs(same_care, days):
            if any(item.start < end and item.end > start for item in run):
                runs.append((reach, run))
            reach = max(item.late_until for item in run)
    if not runs:
        return []

    first = min(run[0].start for _, run in runs)
    last = max(item.late_until for _, run in runs for item in run)
    sight = Sight({line.resident_id for line in lines}, first, last)
    evidence, now = Evidence(lines, sight, first, last), timezone.now()
    items = [
        item
        for run in runs
        for item in _check(run, sight, evidence, now)
        if item.start < end and item.end > start
    ]
    if user:
        visible = set(Room.objects.visible_to(user).order_by().values_list("pk", flat=True))
        items = [item for item in items if item.room_id in visible]
    return sorted(items, key=lambda item: (item.start, item.end, item.line.pk))


def _check(run: Run, sight: Sight, evidence: Evidence, now: datetime) -> list[DueItem]:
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

    items = [item for item in items if item.care or item.answer or item not in optional]
    for item in items:
        item.state, item.why = _state(item, sight, now)
    return items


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
