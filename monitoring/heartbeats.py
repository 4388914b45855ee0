import logging
import os
import socket
import threading
import time
from datetime import timedelta

from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone

from monitoring.models import Heartbeat

BEAT_SECONDS = 10
SILENCE = timedelta(seconds=35)

logger = logging.getLogger(__name__)


def running() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(at__gte=timezone.now() - SILENCE)


def beat(process: str) -> None:
    now = timezone.now()
    Heartbeat.objects.update_or_create(
        process=process, host=socket.gethostname(), pid=os.getpid(), defaults={"at": now}
    )
    Heartbeat.objects.filter(at__lt=now - SILENCE).delete()


def keep_beating(process: str) -> None:
    def loop() -> None:
        while True:
            try:
                beat(process)
            except Error as error:
                logger.warning("The %s process cannot reach the database: %s", process, error)
                connection.close()
            time.sleep(BEAT_SECONDS)

    threading.Thread(target=loop, daemon=True).start()
