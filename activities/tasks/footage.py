from functools import cache
from typing import TYPE_CHECKING

from celery import shared_task
from celery.worker import state

from activities.services.footage import sweep

if TYPE_CHECKING:
    from activities.services.footage.worker import Worker


@cache
def _worker() -> Worker:
    from activities.services.footage.worker import Worker  # It loads the vision core.

    return Worker()


@shared_task
def work(queue: str) -> None:
    _worker().work(queue, must_stop=lambda: state.should_stop is not None)


@shared_task
def sweep_jobs() -> None:
    sweep.sweep()


@shared_task
def tidy_footage() -> None:
    sweep.tidy()
