from celery import shared_task

from activities.services.object_trials import run_trial, sweep_trials


@shared_task
def try_objects(pk: int) -> None:
    run_trial(pk)


@shared_task
def sweep_object_trials() -> None:
    sweep_trials()
