"""A worker's turn: claim what is due on a queue, keep the claim alive, and survive its faults."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

import av
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone

from activities.models import Job
from activities.services.footage import analysis, gate, jobs, learning, trials
from activities.services.footage.problems import note_problem
from vision.errors import BadScene, ModelUnavailable

Kind = Job.Kind
SHIFT_SECONDS = 45  # One task does many turns, because each message costs a wait.
TURN_SECONDS = 4  # After which an import lets other jobs have the worker.
MAX_FAILURES = 5
_BEAT_SECONDS = 2
_HUNG_SECONDS = 900
_OUTAGE = timedelta(seconds=15)
_OUTAGES = (OperationalError, InterfaceError, ModelUnavailable, BadScene, OSError)

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self) -> None:
        self.name = uuid.uuid4().hex
        self._analysis = analysis.Analysis()
        self._trials: dict[int, trials.TrialRun] = {}
        self._held: tuple[Job, float] | None = None

    def work(self, queue: str, must_stop: Callable[[], bool]) -> None:
        """Do one shift, and leave a message for the next if there is more."""
        deadline = time.monotonic() + SHIFT_SECONDS
        with self._beating():
            while time.monotonic() < deadline and not must_stop():
                if self.take_turn(queue):
                    continue
                now = timezone.now()
                next_up = jobs.claimable(queue, now + jobs.SOON, self.name).order_by("due").first()
                if not next_up:
                    return
                time.sleep(min(max(((next_up.due or now) - now).total_seconds(), 0.02), 0.5))
        jobs.wake(queue)

    def take_turn(self, queue: str) -> bool:
        """Returns whether any job was due."""
        if not (job := jobs.claim(queue, self.name)):
            return False
        self._held = job, time.monotonic()
        try:
            jobs.release(job, self._turn(job))
        except jobs.Superseded:
            pass
        except Exception as error:
            if isinstance(error, _OUTAGES) and not isinstance(error, av.FFmpegError):
                self._wait_out(job, error)
            else:
                logger.exception("Job %s %s failed.", job.kind, job.subject)
                jobs.release(job, timezone.now() + timedelta(seconds=job.failures), failed=True)
        finally:
            self._held = None
        return True

    def _turn(self, job: Job) -> datetime | None:
        if job.failures > MAX_FAILURES:
            return _give_up(job)
        deadline = time.monotonic() + (0 if job.kind == Kind.LIVE else TURN_SECONDS)
        while (due := self._step(job)) and due <= timezone.now() and time.monotonic() < deadline:
            self._held = job, time.monotonic()
        _note_problem(job, "")
        return due

    def _step(self, job: Job) -> datetime | None:
        if job.kind == Kind.GATE:
            return gate.apply(job)
        if job.kind == Kind.ADAPT:
            learning.adapt_camera(job)
            return None
        if job.kind == Kind.TRIAL:
            run = self._trials.pop(job.subject, None) or trials.TrialRun(job.subject)
            if not run.step(job):
                return None
            self._trials[job.subject] = run
            return timezone.now()
        return self._analysis.step(job)

    def _wait_out(self, job: Job, error: Exception) -> None:
        """The fault is not the footage's, so it does not count against it."""
        logger.warning("Job %s %s has to wait: %s", job.kind, job.subject, error)
        if isinstance(error, OperationalError | InterfaceError):
            connection.close()
            jobs.release(job, timezone.now() + timedelta(seconds=1))
        else:
            _note_problem(job, str(error))
            jobs.release(job, timezone.now() + _OUTAGE)

    @contextmanager
    def _beating(self) -> Iterator[None]:
        """From a thread, because one chunk on a busy machine can outlast a lease."""
        over = threading.Event()

        def beat() -> None:
            while not over.wait(_BEAT_SECONDS):
                job, since = self._held or (None, 0.0)
                if job and time.monotonic() - since < _HUNG_SECONDS:
                    try:
                        jobs.beat(job)
                    except OperationalError, InterfaceError:
                        connection.close()
            with suppress(OperationalError, InterfaceError):
                connection.close()

        threading.Thread(target=beat, daemon=True).start()
        try:
            yield
        finally:
            over.set()


def _give_up(job: Job) -> datetime | None:
    jobs.forgive(job)
    if job.kind == Kind.TRIAL:
        trials.fail(job.subject, analysis.GAVE_UP)
    elif job.kind in (Kind.LIVE, Kind.VIDEO):
        analysis.give_up(job)
        return timezone.now()
    return timezone.now() + _OUTAGE if job.kind == Kind.GATE else None  # A gate never gives up.


def _note_problem(job: Job, problem: str) -> None:
    if job.kind in (Kind.LIVE, Kind.VIDEO):
        note_problem(job.subject, problem, of_analysis=True)


def drain() -> None:
    """Do all that is due now, in this process, with no broker."""
    worker = Worker()
    while worker.take_turn("live") or worker.take_turn("video"):
        pass
