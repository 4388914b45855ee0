from celery import shared_task

from activities.services.object_trials import run_trial


@shared_task
def try_objects(pk: int) -> None:
    run_trial(pk)
