"""The activities, visits and answers that bear on some residents' due items."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.db.models import Exists, OuterRef

from activities.models import Answer, Event, PlanLine, Presence
from activities.plans.items import Care, DueItem
from activities.plans.schedule import DAY
from activities.plans.sight import Sight
from monitoring import spans
from monitoring.spans import Span


def visits_by_room(
    room_ids: Iterable[int], start: datetime, end: datetime
) -> dict[int, list[Span]]:
    """One visit seen by two cameras is one visit."""
    seen: dict[int, list[Span]] = defaultdict(list)
    rows = Presence.objects.during(start, end).filter(
        camera__room__in=list(room_ids), kind=Presence.Kind.VISIT, end__lt=end + DAY
    )
    for room, first, last in rows.values_list("camera__room", "start", "end"):
        seen[room].append((first, last))
    return defaultdict(list, {room: spans.merge(visits) for room, visits in seen.items()})


class Evidence:
    def __init__(self, lines: list[PlanLine], sight: Sight, start: datetime, end: datetime) -> None:
        self._sight = sight
        self._visits = visits_by_room(sight.room_ids, start, end)
        standing = Answer.objects.filter(withdrawn_at=None)
        answers = standing.filter(line__in=lines, due__gte=start, due__lt=end)
        self._answers = {
            (answer.line_id, answer.due): answer
            for answer in answers.select_related("event", "author")
        }
        self._activities: dict[tuple[int, int | None], list[Care]] = defaultdict(list)
        # Filtered by resident and time alone, so that every database picks that index.
        events = Event.objects.during(start, end).filter(
            resident__in={line.resident_id for line in lines}, end__lt=end + DAY
        )
        rows = events.annotate(taken=Exists(standing.filter(event=OuterRef("pk")))).values_list(
            "resident", "activity_type", "kind", "taken", "start", "end", "pk", "state"
        )
        for resident, activity, kind, taken, first, last, pk, state in rows:
            if kind == Event.Kind.CARE and state != Event.State.REJECTED and not taken:
                self._activities[resident, activity].append(Care(first, last, pk, state))

    def answer(self, item: DueItem) -> Answer | None:
        return self._answers.get((item.line.pk, item.start))

    def care(self, line: PlanLine, start: datetime, end: datetime) -> list[Care]:
        """The line's kind of care in a time, less what a person has tied to an item."""
        if line.activity_type_id:
            given = self._activities[line.resident_id, line.activity_type_id]
            return [care for care in given if care.end >= start and care.start < end]
        return [
            Care(*visit)
            for stay, first, last in self._sight.stays(line.resident_id, start, end)
            for visit in self._visits[stay.room_id]
            if visit[1] > first and visit[0] < last
        ]
