"""A camera's files as one stream: which file supplies each moment, and where the stream breaks."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import QuerySet

from activities.models import Coverage, Recording
from activities.models.recordings import Status
from monitoring import spans
from monitoring.facility.models import Camera
from monitoring.facility.privacy import forbidden
from monitoring.spans import Span

LONGEST_FILE = timedelta(hours=49)  # Only bounds searches: intake refuses longer ones.
# Across a gap up to this long, what was going on is still going on. After a longer one the
# analysis starts afresh, so an archive's last fall cannot run on into next week's upload.
ARCHIVE_JOIN = timedelta(minutes=30)
PAGING_JOIN = timedelta(hours=12)
SEAM = timedelta(seconds=10)


@dataclass(frozen=True)
class Piece:
    recording: Recording
    start: datetime
    end: datetime

    @property
    def is_paging(self) -> bool:
        return self.recording.source in Recording.PAGING


def stored(camera: Camera, start: datetime, end: datetime) -> QuerySet[Recording]:
    """The recordings of this time whose file is still there."""
    during = camera.recordings.filter(end__gt=start, end__lt=end + LONGEST_FILE, start__lt=end)
    return during.exclude(file="")


def spans_of(recording: Recording) -> list[Span]:
    start, end = recording.start, recording.end
    if start is None or end is None:
        return []
    if recording.kept is None:
        return [(start, end)]
    return [
        (start + timedelta(seconds=first), start + timedelta(seconds=last))
        for first, last in recording.kept
    ]


def between(camera: Camera, start: datetime, end: datetime) -> list[Piece]:
    """Where files overlap, the one that began first wins, in whatever order they came.

    An upload only fills what watched and live footage leave, as it could hide a fall that pages.
    """
    recordings = list(_readable(stored(camera, start, end)).order_by("start", "-end", "pk"))
    if not recordings:
        return []
    refusals = forbidden([camera.room_id], start, end)[camera.room_id]
    banned = [(first, last) for first, last, _ in refusals]
    pieces: list[Piece] = []
    for is_paging in (True, False):
        taken = banned + [(piece.start, piece.end) for piece in pieces]
        for recording in recordings:
            if (recording.source in Recording.PAGING) != is_paging:
                continue
            own = spans.clip(spans_of(recording), start, end)
            pieces += [Piece(recording, *span) for span in spans.subtract(own, taken)]
            if own:
                taken = [span for span in spans.merge(taken + own) if span[1] > own[0][0]]
    return sorted(pieces, key=lambda piece: piece.start)


def first_after(camera: Camera, time: datetime) -> Piece | None:
    """The next footage. Its end may fall short of its file's."""
    reach = timedelta(minutes=2)
    ends = _readable(camera.recordings.exclude(file="")).order_by("end")
    while end := ends.filter(end__gt=time).values_list("end", flat=True).first():
        end = max(end, time + reach)
        if pieces := between(camera, time, end):
            return pieces[0]
        time, reach = end, reach * 4
    return None


def joins(camera: Camera, end: datetime, later: Piece) -> bool:
    """Whether footage that stopped at `end` goes on with this piece."""
    gap = later.start - end
    if gap <= 2 * SEAM:
        return True
    if gap > (PAGING_JOIN if later.is_paging else ARCHIVE_JOIN):
        return False
    if later.is_paging and _ends_an_upload(camera, end):
        return False  # What was going on in it must not page anybody now.
    # Results whose footage has since been deleted must not be run over.
    seen = Coverage.objects.filter(camera=camera, state=Coverage.State.SEEN)
    return not seen.filter(end__gt=end + SEAM, start__lt=later.start - SEAM).exists()


def _ends_an_upload(camera: Camera, time: datetime) -> bool:
    near = camera.recordings.filter(end__range=(time - SEAM, time + LONGEST_FILE), start__lt=time)
    sources = set(near.values_list("source", flat=True))
    return bool(sources) and sources.isdisjoint(Recording.PAGING)


def _readable(recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    return recordings.exclude(status=Status.FAILED)
