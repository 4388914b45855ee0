from celery import shared_task

from activities.services.alerts import rounds


@shared_task(queue="alerts")
def tend_alerts() -> None:
    rounds.tend()


@shared_task(queue="alerts")
def check_causes() -> None:
    rounds.check_causes()
