"""The activities, visits and answers that bear on some residents' due items."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from operator import attrgetter

from django.db.models import Exists, OuterRef

from activities.models import Answer, Event, PlanLine, Presence
from activities.plans.items import Care, DueItem
from activities.plans.schedule import DAY
from activities.plans.sight import Sight
from monitoring import spans
from monitoring.spans import Span

_START = attrgetter("start")


def visits_by_room(
    room_ids: Iterable[int], start: datetime, end: datetime
) -> dict[int, list[Span]]:
    """One visit seen by two cameras is one visit."""
    seen: dict[int, list[Span]] = defaultdict(list)
    rows = Presence.objects.during(start, end).filter(
        camera__room__in=list(room_ids), kind=Presence.Kind.VISIT, end__lt=end + DAY
    )
    for room, first, last in rows.timings("camera__room"):
        seen[room].append((first, last))
    return defaultdict(list, {room: spans.merge(visits) for room, visits in seen.items()})


class Evidence:
    def __init__(self, residents: set[int], sight: Sight, start: datetime, end: datetime) -> None:
        self._sight = sight
        visits = visits_by_room(sight.room_ids, start, end)
        self._visits = {room: [Care(*span) for span in visits[room]] for room in sight.room_ids}
        standing = Answer.objects.filter(withdrawn_at=None)
        answers = standing.filter(line__resident__in=residents, due__gte=start, due__lt=end)
        self._answers = {
            (answer.line_id, answer.due): answer
            for answer in answers.select_related("event", "author")
        }
        self._activities: dict[tuple[int, int | None], list[Care]] = defaultdict(list)
        # Filtered by resident and time alone, so that every database picks that index.
        events = Event.objects.during(start, end).filter(resident__in=residents, end__lt=end + DAY)
        rows = events.annotate(taken=Exists(standing.filter(event=OuterRef("pk")))).timings(
            "resident", "activity_type", "kind", "taken", "pk", "state"
        )
        for resident, activity, kind, taken, pk, state, first, last in rows:
            if kind == Event.Kind.CARE and state != Event.State.REJECTED and not taken:
                self._activities[resident, activity].append(Care(first, last, pk, state))
        for given in self._activities.values():
            given.sort(key=_START)

    def answer(self, item: DueItem) -> Answer | None:
        return self._answers.get((item.line.pk, item.start))

    def care(self, line: PlanLine, start: datetime, end: datetime) -> list[Care]:
        """The line's kind of care in a time, less what a person has tied to an item."""
        if line.activity_type_id:
            given = self._activities[line.resident_id, line.activity_type_id]
            return _during(given, start, end)
        away = self._sight.away(line.resident_id)  # Then whoever came was not visiting her.
        return [
            visit
            for stay, first, last in self._sight.stays(line.resident_id, start, end)
            for visit in _during(self._visits[stay.room_id], first, last)
            if not away or spans.subtract([(visit.start, visit.end)], away)
        ]


def _during(given: list[Care], start: datetime, end: datetime) -> list[Care]:
    first, last = (bisect_left(given, when, key=_START) for when in (start - DAY, end))
    return [care for care in given[first:last] if care.end > start or care.start == start]
