from celery import shared_task
from django.utils import timezone


@shared_task
def expire_footage() -> None:
    from activities.retention.expiry import expire
    from activities.retention.forecast import measure_usage

    expire(timezone.now())
    measure_usage(timezone.now())
