import signal
import threading
from typing import Any

from django.core.management import BaseCommand

from activities.services.footage.recorder import record


class Command(BaseCommand):
    help = "Record the live cameras and take files from the watched folders, until stopped."
    requires_system_checks = ()

    def handle(self, **_: Any) -> None:
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        record(stopping)
