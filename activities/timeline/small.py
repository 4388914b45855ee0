"""The board's small timelines: many rooms in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from activities.coverage import room_gaps
from activities.models import Event, Presence
from activities.timeline.axis import Axis
from monitoring.spans import Span


@dataclass(frozen=True)
class SmallTimeline:
    in_bed: str
    gaps: str
    care: str
    falls: list[float]
    care_count: int
    now: float | None


def small_timelines(
    room_ids: Iterable[int], start: datetime, end: datetime
) -> dict[int, SmallTimeline]:
    room_ids, axis = list(room_ids), Axis(start, end)
    spells: dict[tuple[int, str], list[Span]] = defaultdict(list)
    events = (
        Event.objects.during(start, end)
        .filter(room__in=room_ids)
        .exclude(state=Event.State.REJECTED)
    )
    for room, kind, first, last in events.timings("room", "kind"):
        spells[room, kind].append((first, last))
    in_bed = Presence.objects.during(start, end).filter(
        camera__room__in=room_ids, kind=Presence.Kind.IN_BED
    )
    for room, first, last in in_bed.timings("camera__room"):
        spells[room, Presence.Kind.IN_BED].append((first, last))
    gaps, now = room_gaps(room_ids, start, end), axis.now
    return {
        room: SmallTimeline(
            in_bed=axis.path(spells[room, Presence.Kind.IN_BED], least=0.4),
            gaps=axis.path(((gap.start, gap.end) for gap in gaps[room]), least=0.4),
            care=axis.path(spells[room, Event.Kind.CARE], least=1.2),
            falls=[axis.x(first) for first, _ in spells[room, Event.Kind.FALL]],
            care_count=len(spells[room, Event.Kind.CARE]),
            now=now,
        )
        for room in room_ids
    }
