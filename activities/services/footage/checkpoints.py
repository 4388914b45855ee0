"""Where an analysis can pick up from, and how few such places are worth their disk."""

from datetime import datetime, timedelta

from activities.models import Checkpoint, Job, Stretch
from activities.services.footage import pieces
from monitoring.facility.models import Camera, CameraSetup

# How much footage is worth reading again to reach a stretch with what went before in mind.
_RUN_UP = {Job.Kind.LIVE: timedelta(minutes=4), Job.Kind.VIDEO: timedelta(hours=25)}
# By how many have been written since: the newest all stay, and older ones are kept this far apart.
_SPACING = ((4, timedelta(0)), (8, timedelta(minutes=10)), (12, timedelta(hours=1)))
_WIDEST = timedelta(hours=12)


def latest(camera: Camera, by: datetime) -> Checkpoint | None:
    return camera.checkpoints.filter(time__lte=by).defer("state").order_by("time").last()


def origin(camera: Camera, stretch: Stretch) -> Checkpoint | datetime | None:
    """The checkpoint to resume, or else the time to start cold. None if it has no footage."""
    time, run_up = stretch.start, _RUN_UP[Job.Kind(stretch.lane)]
    later = pieces.first_after(camera, time)
    if later and later.start > stretch.end + pieces.ARCHIVE_JOIN:
        later = None
    base = latest(camera, time)
    if base and base.time == time:
        return base
    earliest = time - run_up - pieces.PAGING_JOIN
    earlier = pieces.between(camera, max(earliest, base.time) if base else earliest, time)
    if stretch.start == stretch.end and earlier and time - earlier[-1].end < pieces.SEAM:
        later = earlier.pop()  # A cursor belongs to the footage before it.
    if later is None:
        return None
    first = later.start
    for piece in reversed(earlier):
        if not pieces.joins(camera, piece.end, later):
            return later.start
        run_up -= piece.end - piece.start
        if run_up < timedelta(0):
            return first
        later = piece
    return base if base and pieces.joins(camera, base.time, later) else later.start


def store(
    camera: Camera, after: datetime, time: datetime, setup: CameraSetup | None, state: bytes
) -> int:
    """Replace those of the time that has just been read, and thin out the rest."""
    camera.checkpoints.filter(time__gt=after, time__lte=time).delete()
    camera.checkpoints.filter(time=time).delete()
    saved = Checkpoint.objects.create(camera=camera, time=time, setup=setup, state=state)
    newest_first = list(camera.checkpoints.order_by("-pk").values_list("pk", "time"))
    camera.checkpoints.filter(pk__in=surplus(newest_first)).only("pk").delete()
    return saved.pk


def surplus(newest_first: list[tuple[int, datetime]]) -> list[int]:
    """The older of any two that lie in one slot of time, where slots widen with age."""
    seen: set[tuple[timedelta, float]] = set()
    dropped = []
    for rank, (pk, time) in enumerate(newest_first):
        width = next((width for below, width in _SPACING if rank < below), _WIDEST)
        if width:
            slot = width, time.timestamp() // width.total_seconds()
            dropped += [pk] * (slot in seen)
            seen.add(slot)
    return dropped
