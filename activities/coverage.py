"""When each room could be seen, and why not. "Not seen" means nothing without this."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from activities.models import Coverage, Recording
from activities.models.recordings import Status
from monitoring import spans
from monitoring.facility.privacy import forbidden
from monitoring.spans import Span

State = Coverage.State
SHORTEST_GAP = timedelta(seconds=5)  # Less than this is the seam between two files.


@dataclass(frozen=True, order=True)
class Gap:
    start: datetime
    end: datetime
    reason: Coverage.State


def room_gaps(room_ids: Iterable[int], start: datetime, end: datetime) -> dict[int, list[Gap]]:
    """For each room, the times up to now when none of its cameras could see. Five queries."""
    return _gaps({room: room for room in room_ids}, "camera__room", start, end)


def camera_gaps(rooms: dict[int, int], start: datetime, end: datetime) -> dict[int, list[Gap]]:
    """The same for single cameras, given each one's room."""
    return _gaps(rooms, "camera", start, end)


def _gaps(rooms: dict[int, int], by: str, start: datetime, end: datetime) -> dict[int, list[Gap]]:
    wanted, end = {f"{by}__in": list(rooms)}, min(end, timezone.now())
    known: dict[tuple[int, str], list[Span]] = defaultdict(list)
    stored = Coverage.objects.during(start, end).filter(**wanted)
    for key, state, first, last in stored.timings(by, "state"):
        known[key, state].append((first, last))
    pending = Recording.objects.filter(
        status__in=(Status.WAITING, Status.ANALYSING), end__gt=start, start__lt=end, **wanted
    )
    for key, first, last in pending.values_list(by, "start", "end"):
        known[key, State.NOT_ANALYSED].append((first, last))
    refusals = forbidden(set(rooms.values()), start, end)

    gaps: dict[int, list[Gap]] = {}
    for key, room in rooms.items():
        for first, last, reason in refusals[room]:
            known[key, reason].append((first, last))
        unexplained = spans.subtract([(start, end)], known[key, State.SEEN])
        found = []
        for state in _MOST_TELLING_FIRST:
            if unexplained and (key, state) in known:
                rest = spans.subtract(unexplained, known[key, state])
                found += [Gap(*span, state) for span in spans.subtract(unexplained, rest)]
                unexplained = rest
        found += [Gap(*span, State.NO_FOOTAGE) for span in unexplained]
        gaps[key] = sorted(gap for gap in found if gap.end - gap.start >= SHORTEST_GAP)
    return gaps


_MOST_TELLING_FIRST = (
    State.PAUSED,
    State.NO_CONSENT,
    State.DARK,
    State.FROZEN,
    State.MOVED,
    State.DAMAGED,
    State.NOT_ANALYSED,
    State.OFFLINE,
)
