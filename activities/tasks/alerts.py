from celery import shared_task

from activities.services.alerts import rounds
from activities.ward import glances


@shared_task(queue="alerts")
def tend_alerts() -> None:
    rounds.tend()


@shared_task(queue="alerts")
def check_causes() -> None:
    rounds.check_causes()


@shared_task(queue="alerts")
def renew_board() -> None:
    glances.renew_all()
