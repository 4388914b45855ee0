"""A camera's job: take its earliest stretch, and advance through it a chunk at a time."""

import time
from datetime import datetime, timedelta

from django.utils import timezone

from activities.models import Checkpoint, Coverage, Job, Recording, Stretch
from activities.models.recordings import Status
from activities.services.footage import backlog, checkpoints, jobs, pieces, rows, sight
from activities.services.footage.chunks import Chunk
from activities.services.footage.run import Run
from monitoring.facility.models import Camera
from vision.errors import UnreadableVideo

# Between two looks at a file that is being recorded. A fall takes longer to be sure of than either.
BUSY_PACE, QUIET_PACE = timedelta(seconds=1.5), timedelta(seconds=3.5)
GAVE_UP = "Its analysis failed again and again. The worker's log has the cause."
_MOST_PRECEDENCE = timedelta(seconds=5)
_WARM_SECONDS = 1200
_WARM_IMPORTS = 3


class Analysis:
    """Keeps analysers warm between turns: every live camera's, and the last few imports'."""

    def __init__(self) -> None:
        self._warm: dict[int, tuple[Run, float]] = {}

    def step(self, job: Job) -> datetime | None:
        """Do one chunk, and return when the next is due."""
        run = self._warm.pop(job.pk, (None,))[0]  # Kept again only if this chunk commits.
        camera = Camera.objects.filter(pk=job.subject).first()
        if not camera or not (head := _head(job)):
            return None
        if not (run and _can_go_on(run, job, head)) and not (run := _resume(camera, head)):
            _drop(job, head)
            return timezone.now()
        chunk = Chunk(run, job, head)
        try:
            chunk.read()
        except UnreadableVideo as error:
            assert chunk.following
            if chunk.following.recording.growing:  # Too little of it is there yet.
                return timezone.now() + BUSY_PACE
            with jobs.fenced(job):
                _fail(chunk.following, str(error))
            return timezone.now()
        chunk.commit()
        run.attempt = job.attempt
        if not chunk.is_last:
            self._keep(job, run)
        if not _head(job):
            return None
        if chunk.waits_until and job.kind == Job.Kind.LIVE and run.piece:
            pace = BUSY_PACE if run.is_busy else QUIET_PACE
            # It may not be the file read last: a new one can begin by overlapping that.
            near = pieces.stored(camera, run.cursor - pieces.SEAM, chunk.waits_until)
            is_recording = run.piece.recording.growing or near.filter(growing=True).exists()
            return timezone.now() + pace if is_recording else chunk.waits_until
        if job.kind == Job.Kind.LIVE and run.piece and run.piece.recording.source == "live":
            # The stream that is furthest behind goes first: it is where something is happening.
            return max(min(run.cursor, timezone.now()), timezone.now() - _MOST_PRECEDENCE)
        return timezone.now()

    def _keep(self, job: Job, run: Run) -> None:
        now = time.monotonic()
        self._warm[job.pk] = run, now
        warm = [(pk, kept) for pk, kept in self._warm.items() if now - kept[1] < _WARM_SECONDS]
        self._warm = dict(warm if job.kind == Job.Kind.LIVE else warm[-_WARM_IMPORTS:])


def give_up(job: Job) -> None:
    """Mark the file at the cursor as failed, and go on with the next one."""
    with jobs.fenced(job):
        if not (head := _head(job)):
            return
        piece = pieces.first_after(head.camera, head.start)
        if piece and piece.start <= head.end + pieces.SEAM:
            _fail(piece, GAVE_UP)
        else:
            head.delete()
        # The fault may lie in the saved state, and would then fail every file.
        if base := checkpoints.latest(head.camera, head.start):
            Checkpoint.objects.filter(pk=base.pk).update(state=b"")


def _fail(piece: pieces.Piece, cause: str) -> None:
    recording = piece.recording
    assert recording.end
    # One that was deleted during the read has not failed.
    still_there = Recording.objects.filter(pk=recording.pk).exclude(file="")
    if still_there.update(status=Status.FAILED, error=cause):
        sight.paint(recording.camera, piece.start, recording.end, Coverage.State.DAMAGED)


def _head(job: Job) -> Stretch | None:
    """A late file that may hold a fall goes before an archive."""
    order = ("start", "end") if job.kind == Job.Kind.LIVE else ("-pages", "start", "end")
    return Stretch.objects.filter(camera=job.subject, lane=job.kind).order_by(*order).first()


def _can_go_on(run: Run, job: Job, head: Stretch) -> bool:
    if job.attempt - run.attempt > 1 or head.start != run.cursor:
        return False
    latest = checkpoints.latest(run.camera, run.cursor)
    return latest is None or latest.pk == run.base or latest.time < run.saved_at


def _resume(camera: Camera, head: Stretch) -> Run | None:
    origin = checkpoints.origin(camera, head)
    if isinstance(origin, Checkpoint):
        run = Run(camera, origin.setup, origin.time, bytes(origin.state))
        run.base = origin.pk
        piece = pieces.first_after(camera, origin.time)
        same_setup = piece is None or backlog.setup_for(camera, piece.start)[0] == run.setup
        is_cursor = head.start == head.end == origin.time
        if not run.is_cold and (is_cursor or (same_setup and _reaches(run, piece))):
            return run
        origin = piece.start if piece and piece.start <= head.end + pieces.ARCHIVE_JOIN else None
    if origin is None:
        return None
    run = Run(camera, backlog.setup_for(camera, origin)[0], origin, None)
    known = checkpoints.latest(camera, origin)
    run.base = known.pk if known else None
    return run


def _reaches(run: Run, piece: pieces.Piece | None) -> bool:
    return piece is not None and pieces.joins(run.camera, run.cursor, piece)


def _drop(job: Job, head: Stretch) -> None:
    with jobs.fenced(job):
        head.delete()
        rows.close(head.camera, head.start)  # Its footage has been taken from under it.
        backlog.note_progress(head.camera, head.start, head.end)
