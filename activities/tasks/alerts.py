from celery import shared_task

from activities.services.alerts import rounds
from activities.ward import glances


@shared_task
def tend_alerts() -> None:
    rounds.tend()


@shared_task
def check_causes() -> None:
    rounds.check_causes()


@shared_task
def renew_board() -> None:
    glances.renew_all()
