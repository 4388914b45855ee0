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
    room_ids, end = list(room_ids), min(end, timezone.now())
    known: dict[tuple[int, str], list[Span]] = defaultdict(list)
    stored = Coverage.objects.during(start, end).filter(camera__room__in=room_ids)
    for room, state, first, last in stored.values_list("camera__room", "state", "start", "end"):
        known[room, state].append((first, last))
    pending = Recording.objects.filter(
        status__in=(Status.WAITING, Status.ANALYSING),
        camera__room__in=room_ids,
        end__gt=start,
        start__lt=end,
    )
    for room, first, last in pending.values_list("camera__room", "start", "end"):
        known[room, State.NOT_ANALYSED].append((first, last))  # type: ignore[arg-type]
    for room, refusals in forbidden(room_ids, start, end).items():
        for first, last, reason in refusals:
            known[room, reason].append((first, last))

    gaps: dict[int, list[Gap]] = {}
    for room in room_ids:
        unexplained = spans.subtract([(start, end)], known[room, State.SEEN])
        found = []
        for state in _MOST_TELLING_FIRST:
            if unexplained and (room, state) in known:
                rest = spans.subtract(unexplained, known[room, state])
                found += [Gap(*span, state) for span in spans.subtract(unexplained, rest)]
                unexplained = rest
        found += [Gap(*span, State.NO_FOOTAGE) for span in unexplained]
        gaps[room] = sorted(gap for gap in found if gap.end - gap.start >= SHORTEST_GAP)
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
