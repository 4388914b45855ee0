from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class FacilityConfig(AppConfig):
    name = "monitoring.facility"

    def ready(self) -> None:
        post_migrate.connect(_furnish, sender=self)


def _furnish(**_: Any) -> None:
    from monitoring.facility.presets import furnish_new_home

    furnish_new_home()
