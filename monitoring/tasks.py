from celery import shared_task

from monitoring.serving import broker


@shared_task(queue="alerts")
def purge_broker() -> None:
    broker.purge_delivered()
