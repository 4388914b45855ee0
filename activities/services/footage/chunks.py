"""One bounded piece of analysis: read it with no transaction open, then commit all of it."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from django.db.models import Max
from django.utils import timezone

from activities.models import Job, Stretch
from activities.services.footage import (
    agreement,
    backlog,
    checkpoints,
    jobs,
    learning,
    pieces,
    rows,
    sight,
)
from activities.services.footage.pieces import Piece
from activities.services.footage.run import Run, is_open, leave_on_the_floor, only
from vision.findings import Findings

Lane = Job.Kind
LENGTH = timedelta(seconds=60)
# The live worker serves many cameras in turn, so none may keep it for long.
BUSY_LIVE_LENGTH, QUIET_LIVE_LENGTH = timedelta(seconds=6), timedelta(seconds=15)
SAVE_EVERY = timedelta(seconds=55)
_HEAD = timedelta(minutes=1)  # A rerun that gets this near to now is the live worker's to finish.
_PATIENCE = timedelta(minutes=2)  # On top of a file's length: how long the next one may take.


@dataclass
class Chunk:
    run: Run
    job: Job
    head: Stretch  # The stretch that it serves.
    found: Findings = field(default_factory=Findings)
    ending: Findings | None = None  # Set if the stream breaks here.
    seam: agreement.Seam | None = None  # Set if it now agrees with the stored results.
    state: bytes | None = None
    following: Piece | None = None
    waits_until: datetime | None = None  # Set if more footage is on its way.

    def __post_init__(self) -> None:
        self.camera, self.after, self.was_cold = self.run.camera, self.run.cursor, self.run.is_cold
        lane = self.camera.stretches.filter(lane=self.job.kind)
        # A file that arrives during the read has not been read, so its stretch must stay.
        self.stretches = lane.filter(pk__lte=lane.aggregate(last=Max("pk"))["last"] or 0)
        self.start: datetime | None = None
        self.pages = self.head.pages

    @property
    def is_last(self) -> bool:
        return self.ending is not None or self.seam is not None

    def read(self) -> None:
        run, camera = self.run, self.camera
        self.following = piece = pieces.first_after(camera, run.cursor)
        if piece and (end := self._end_in(piece)):
            self.start = piece.start
            due = self.stretches.filter(start__lt=end, end__gte=piece.start, pages=True)
            self.pages = self.pages or due.exists()
            run.read(piece, end)
            rest = replace(piece, start=end)
            self.following = rest if end < piece.end else pieces.first_after(camera, end)
        self.found = run.analyser.take()
        if self.following and self._goes_on_with(self.following):
            self._compare()
        elif not self._waits():
            self._end()
        is_due = run.cursor - run.saved_at >= SAVE_EVERY
        is_file_end = self.waits_until and run.piece and not run.piece.recording.growing
        if not self.state and (is_due or (is_file_end and run.cursor > run.saved_at)):
            self.state = run.analyser.save()

    def commit(self) -> None:
        run, camera, end = self.run, self.camera, self.run.cursor
        learned = learning.gather(run, self.is_last)
        with jobs.fenced(self.job):
            self._write_rows()
            if self.start:
                shown = self._shown()
                sight.note_chunk(camera, self.start, end, shown.gaps)
                run.cutter.save(shown, self.start, end)
            if self.seam is None:
                if self.state and not run.is_cold:
                    run.base = checkpoints.store(camera, self.after, end, run.setup, self.state)
                    run.saved_at = end
                else:
                    camera.checkpoints.filter(time__gt=self.after, time__lte=end).delete()
            if self.state:
                jobs.forgive(self.job)
            if learned:
                learning.store(camera, run.scene, learned)
            self._move_cursor()

    def _end_in(self, piece: Piece) -> datetime | None:
        setup, edge = backlog.setup_for(self.camera, piece.start)
        if setup != self.run.setup or not pieces.joins(self.camera, self.run.cursor, piece):
            return None
        live_length = BUSY_LIVE_LENGTH if self.run.is_busy else QUIET_LIVE_LENGTH
        limit = piece.start + (live_length if self.job.kind == Lane.LIVE else LENGTH)
        # A last few frames are not worth a chunk of their own.
        end = piece.end if piece.end - limit < timedelta(seconds=2) else limit
        stored = self.camera.checkpoints.filter(time__gt=piece.start, time__lt=end)
        return min([end, edge or end, *stored.values_list("time", flat=True)])

    def _goes_on_with(self, piece: Piece) -> bool:
        same = backlog.setup_for(self.camera, piece.start)[0] == self.run.setup
        return same and pieces.joins(self.camera, self.run.cursor, piece)

    def _compare(self) -> None:
        run, time = self.run, self.run.cursor
        old = self.camera.checkpoints.filter(time=time, setup=run.setup).defer("state").first()
        if old and self.start:
            self.state = run.analyser.save()
            if not self.stretches.filter(start__lte=time, end__gt=time).exists():
                endings = run.ending(self.state), run.ending(old)
                self.seam = agreement.seam(*endings, time.timestamp())

    def _last_piece(self) -> Piece | None:
        cursor = self.run.cursor
        if not self.start and (before := pieces.between(self.camera, cursor - pieces.SEAM, cursor)):
            self.run.piece = before[-1]
        return self.run.piece

    def _waits(self) -> bool:
        last = self._last_piece()
        if last and last.is_paging and not self.following:
            recording = last.recording
            until = self.run.cursor + timedelta(seconds=recording.seconds) + _PATIENCE
            self.waits_until = until if until > timezone.now() else None
        return self.waits_until is not None

    def _end(self) -> None:
        run = self.run
        self.state = run.analyser.save()
        self.ending = run.analyser.take(final=True)
        may_return = not self.following and timezone.now() - run.cursor < pieces.PAGING_JOIN
        if run.piece and run.piece.is_paging and may_return:
            self.ending = leave_on_the_floor(self.ending, self.found)

    def _shown(self) -> Findings:
        if self.ending is None:
            return self.found
        shown = only(self.found, lambda finding: not is_open(finding))
        shown.extend(self.ending)
        return shown

    def _write_rows(self) -> None:
        camera, end = self.camera, self.run.cursor
        closed = only(self.found, lambda finding: not is_open(finding))
        pending = only(self.found, is_open) if self.ending is None else self.ending
        after, until = self.after, end + rows.TICK
        if self.seam is not None:  # What is pending here is already stored.
            closed.extend(self.seam.gained)
            rows.postpone(camera, end, self.seam.later_starts)
            pending, until = Findings(), end
        if self.was_cold:
            rows.start_afresh(camera, after)
            after += rows.TICK
        if self.ending is not None:
            rows.cut(camera, end)
        found = []
        for part, reported in ((closed, end), (pending, end + rows.TICK)):
            for row, story in rows.rows_of(part):
                row.reported = reported
                found.append((row, story))
        pages = self.pages and self.run.piece is not None and self.run.piece.is_paging
        rows.replace(camera, after, until, found, self.run.setup, pages)

    def _move_cursor(self) -> None:
        camera, run, lane = self.camera, self.run, self.job.kind
        first, end = min(self.after, self.head.start), run.cursor
        backlog.cross_off(self.stretches, first, end)
        self.stretches.filter(pk=self.head.pk, start=end, end=end).delete()
        following = self.following
        if self.ending is not None and following and pieces.joins(camera, end, following):
            # Only the set-up changes here. Unless it has its results, the rest starts cold.
            if not sight.is_known(camera, following.start + sight.SEAM):
                self._leave_cursor(following.start + rows.TICK, lane)
        elif not self.is_last:
            is_head = run.piece and run.piece.is_paging and end > timezone.now() - _HEAD
            self._leave_cursor(end, Lane.LIVE if is_head or self.waits_until else lane)
        backlog.note_progress(camera, first, end)

    def _leave_cursor(self, time: datetime, lane: str) -> None:
        there = self.camera.stretches.filter(lane=lane, start=time, pages__gte=self.pages)
        if lane != self.job.kind:
            backlog.request(self.camera, time, time, lane, pages=True)
        elif not there.exists():
            Stretch.objects.create(
                camera=self.camera, lane=lane, start=time, end=time, pages=self.pages
            )
