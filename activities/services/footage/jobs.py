"""Asking for a job, claiming it, and proving that the claim still holds."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Least
from django.utils import timezone

from activities.models import Job
from monitoring.celery import app
from monitoring.facility.models import Camera

Kind = Job.Kind
LEASE = timedelta(seconds=8)  # A holder that is silent for this long is taken for dead.
SOON = timedelta(seconds=5)  # A worker waits for a job that is due within this.
WORK_TASK = "activities.tasks.footage.work"
_HEAD_START: dict[str, timedelta] = {
    Kind.GATE: timedelta(days=1),
    Kind.TRIAL: timedelta(minutes=10),  # Someone is watching its progress bar.
}
_STREAM_HEAD_START = timedelta(seconds=20)

logger = logging.getLogger(__name__)


class Superseded(Exception):
    """The job has been taken from this worker, so what it did must not be stored."""


def ask_for(kind: str, subject: int) -> None:
    now = timezone.now()
    job, same = Job(kind=kind, subject=subject, due=now), Job.objects.filter(kind=kind)
    same = same.filter(subject=subject)
    awake = same.filter(Q(running=True) | Q(due__lte=now + SOON)).exists()
    if not same.update(due=Least(Coalesce("due", now), now)):
        Job.objects.bulk_create(
            [job], update_conflicts=True, unique_fields=["kind", "subject"], update_fields=["due"]
        )
    if not awake:
        transaction.on_commit(lambda: wake(job.queue))


def wake(queue: str) -> None:
    """A lost message only costs the wait for the next sweep."""
    try:
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            app.send_task(
                WORK_TASK, [queue], queue=queue, connection=connection, retry=False, expires=60
            )
    except Exception as error:  # Each broker has errors of its own, and none may stop an intake.
        logger.warning("Could not wake a %s worker: %s", queue, error)


def of_queue(queue: str) -> QuerySet[Job]:
    live = Q(kind=Kind.LIVE)
    return Job.objects.filter(live if queue == "live" else ~live)


def claimable(queue: str, by: datetime, worker: str | None = None) -> QuerySet[Job]:
    abandoned = Q(heartbeat__lt=timezone.now() - LEASE)
    due = Q(running=False, due__lte=by)
    if worker:  # Their state is in their last worker's memory, unless that has died.
        due &= ~Q(kind__in=(Kind.LIVE, Kind.TRIAL)) | Q(worker__in=("", worker)) | abandoned
    return of_queue(queue).filter(due | (Q(running=True) & abandoned))


def claim(queue: str, worker: str) -> Job | None:
    now = timezone.now()
    ready = claimable(queue, now, worker)
    jobs = list(ready)
    streams = set()
    if queue == "live" and len(jobs) > 1:
        streams = set(Camera.objects.filter(source="stream").values_list("pk", flat=True))

    def turn(job: Job) -> datetime:
        usual = _STREAM_HEAD_START if job.subject in streams else timedelta(0)
        return (job.due or job.heartbeat) - _HEAD_START.get(job.kind, usual)

    for job in sorted(jobs, key=turn):
        unchanged = ready.filter(pk=job.pk, attempt=job.attempt)
        job.attempt, job.failures = job.attempt + 1, job.failures + 1
        taken = {"attempt": job.attempt, "failures": job.failures, "worker": worker}
        if unchanged.update(running=True, due=None, heartbeat=now, **taken):
            return job
    return None


def beat(job: Job, **fields: object) -> bool:
    return bool(_held(job).update(heartbeat=timezone.now(), **fields))


@contextmanager
def fenced(job: Job) -> Iterator[None]:
    """A transaction that commits only while this attempt still holds the job."""
    with transaction.atomic():
        if not beat(job):
            raise Superseded
        yield


def forgive(job: Job) -> None:
    """After progress that lasts. A chunk with no checkpoint may lead to the same crash again."""
    job.failures = 1  # This turn, until it is released.
    beat(job, failures=job.failures)


@transaction.atomic
def release(job: Job, due: datetime | None, failed: bool = False) -> None:
    """End a turn. With nothing due, and no request since the claim, the job is over."""
    ended = {"running": False, "failures": job.failures - (not failed)}
    if due:
        beat(job, **ended, due=Least(Coalesce("due", due), due))
    elif not _held(job).filter(due=None).delete()[0]:
        beat(job, **ended)


def interrupt(jobs: QuerySet[Job]) -> None:
    """Void whatever their workers have read and not yet committed."""
    free = {"running": False, "worker": "", "failures": 0}
    jobs.update(attempt=F("attempt") + 1, due=timezone.now(), **free)


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, attempt=job.attempt)
