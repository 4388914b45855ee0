from importlib import import_module

from django.apps import AppConfig


class MonitoringConfig(AppConfig):
    name = "monitoring"

    def ready(self) -> None:
        # Here rather than in __init__, so that `wardlight analyse` does not pay for Celery.
        import_module("monitoring.celery")
