"""Writes down when a camera could see, in as few rows as that takes."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from activities.models import Coverage
from monitoring.facility.models import Camera
from monitoring.spans import at
from vision.findings import Gap

State = Coverage.State
SEAM = timedelta(seconds=2.5)  # Between two files, or two frames, and so no gap.
SHORTEST_SIGHT = timedelta(seconds=0.5)  # A gap ends at its last frame, and a chunk after it.


def note_chunk(camera: Camera, start: datetime, end: datetime, gaps: Iterable[Gap]) -> None:
    paint(camera, start, end, State.SEEN)
    for gap in gaps:
        first, last = at(gap.start), at(gap.end)
        if gap.reason == State.NO_FOOTAGE:  # Between files, the recorder may have told why.
            paint(camera, max(first, start), min(last, end), None)
        else:
            still = last < end and (gap.open or end - last < SHORTEST_SIGHT)
            paint(camera, first, end if still else last, gap.reason, gap.open)


def is_known(camera: Camera, time: datetime) -> bool:
    return Coverage.objects.during(time, time).filter(camera=camera).exists()


def paint(
    camera: Camera, start: datetime, end: datetime, state: str | None, open: bool = False
) -> None:
    """Make this the state of a time, whatever it was. With no state, nothing is known of it."""
    if start >= end:
        return
    near = list(Coverage.objects.during(start - SEAM, end + SEAM).filter(camera=camera))
    first, last, kept = start, end, []
    for row in near:
        if row.start < start:
            kept.append((row.start, min(row.end, start), row.state, False))
        if row.end > end:
            kept.append((max(row.start, end), row.end, row.state, row.open))
    before = max((part for part in kept if part[0] < start), default=None)
    after = min((part for part in kept if part[1] > end), default=None)
    if before and before[2] == state:
        kept.remove(before)
        first = before[0]
    if after and after[2] == state:
        kept.remove(after)
        last, open = after[1], after[3]
    kept += [(first, last, state, open)] if state else []
    Coverage.objects.filter(pk__in=[row.pk for row in near]).delete()
    Coverage.objects.bulk_create(
        Coverage(camera=camera, **dict(zip(("start", "end", "state", "open"), part, strict=True)))
        for part in kept
    )
