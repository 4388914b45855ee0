from celery import shared_task
from django.utils import timezone


@shared_task
def expire_footage() -> None:
    from activities.retention.expiry import expire

    expire(timezone.now())
