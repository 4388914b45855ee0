from celery import shared_task

from monitoring.serving import broker


@shared_task
def purge_broker() -> None:
    broker.purge_delivered()
