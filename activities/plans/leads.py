"""Things that a camera saw, which may be the care that an item lacks. A person decides."""

from collections import defaultdict
from datetime import datetime, timedelta

from activities.models import Event
from activities.plans.items import DueItem, DueState, Lead
from activities.plans.schedule import DAY

NEAR = timedelta(hours=3)
MOST = 3


def add_leads(items: list[DueItem], context: list[DueItem]) -> None:
    """`context` holds every item within `NEAR` of these, so that no lead is already counted."""
    lacking = [
        item
        for item in items
        if not item.is_visit and (item.needs_answer or item.state in _MAY_HAVE_LEADS)
    ]
    if not lacking:
        return
    start, end = min(item.start for item in lacking), max(item.end for item in lacking)
    events = Event.objects.during(start - NEAR, end + NEAR).filter(
        room__in={item.room_id for item in lacking}, end__lt=end + DAY
    )
    counted = {item.care.event_id for item in context if item.care}
    by_room = defaultdict(list)
    fields = ("pk", "room", "resident", "kind", "activity_type", "state", "start", "end")
    for event in events.values_list(*fields, named=True):
        if event.pk not in counted and event.state != Event.State.REJECTED:
            by_room[event.room].append(event)

    for item in lacking:
        leads = []
        for event in by_room[item.room_id]:
            distance = _distance(item, event.start, event.end)
            if event.resident not in (None, item.resident_id) or distance > NEAR:
                continue
            if event.kind == Event.Kind.HANDLING and not distance:
                leads.append((NEAR, event.start, event.pk, "Objects were handled"))
            elif event.activity_type == item.line.activity_type_id:
                how = "recorded" if event.state == Event.State.RECORDED else "seen"
                whose = "" if event.resident else " in the room, for no known resident,"
                leads.append((distance, event.start, event.pk, f"{item.label} was {how}{whose}"))
        item.leads = tuple(Lead(pk, when, text) for _, when, pk, text in sorted(leads)[:MOST])


def _distance(item: DueItem, start: datetime, end: datetime) -> timedelta:
    return max(item.start - end, start - item.end, timedelta(0))


_MAY_HAVE_LEADS = (DueState.DUE, DueState.MISSED)
