"""Whether the disk will hold the footage that the home means to keep."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Sum

from activities.models import Recording, Usage
from activities.services.footage.disk import Disk, disk
from monitoring.facility.models import Camera, Home

DAY = timedelta(days=1)
SHORTEST_SAMPLE = timedelta(hours=1)


@dataclass(frozen=True)
class CameraUse:
    camera: Camera
    daily_bytes: int
    settled_bytes: int  # Once it deletes as fast as it records.
    growth_bytes: int


@dataclass(frozen=True)
class Forecast:
    disk: Disk
    cameras: list[CameraUse]

    @property
    def daily_bytes(self) -> int:
        return sum(use.daily_bytes for use in self.cameras)

    @property
    def settled_bytes(self) -> int:
        return sum(use.settled_bytes for use in self.cameras)

    @property
    def free_when_settled(self) -> int:
        return self.disk.free - sum(use.growth_bytes for use in self.cameras)

    @property
    def days_until_full(self) -> float | None:
        if self.free_when_settled >= self.disk.reserve:
            return None
        growing = sum(use.daily_bytes for use in self.cameras if use.growth_bytes)
        return max(self.disk.free - self.disk.reserve, 0) / max(growing, 1)


def forecast(footage_days: int) -> Forecast:
    uses = []
    usages = Usage.objects.filter(camera__active=True).select_related("camera__room")
    for usage in usages.order_by("camera"):
        settled = usage.daily_bytes * footage_days
        growth = max(settled - usage.stored_bytes, 0)
        uses.append(CameraUse(usage.camera, usage.daily_bytes, settled, growth))
    return Forecast(disk(), uses)


def measure_usage(now: datetime) -> None:
    """Sum what streams and watched folders brought. That is a row a minute: too many for a page."""
    brought, stored = _bytes_since(now - DAY), _bytes_since(now - Home.get().footage_days * DAY)
    usages = []
    for camera in Camera.objects.filter(pk__in=brought):
        age = max(now - camera.created_at, SHORTEST_SAMPLE) / DAY
        daily = round(brought[camera.pk] / min(age, 1))
        usages.append(
            Usage(camera=camera, daily_bytes=daily, stored_bytes=stored.get(camera.pk, 0))
        )
    with transaction.atomic():
        Usage.objects.all().delete()
        Usage.objects.bulk_create(usages, ignore_conflicts=True)  # Another worker may be at it.


def _bytes_since(when: datetime) -> dict[int, int]:
    came = Recording.objects.filter(imported_at__gt=when, source__in=Recording.PAGING)
    return dict(came.exclude(file="").values_list("camera").annotate(Sum("size")))
