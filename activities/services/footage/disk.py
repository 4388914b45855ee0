"""Keeps room on the disk for live footage and the database, whatever is imported."""

import shutil
from dataclasses import dataclass

from django.conf import settings

GB = 10**9


@dataclass(frozen=True)
class Disk:
    total: int
    free: int

    @property
    def reserve(self) -> int:
        """What uploads and archives must leave free."""
        return min(max(self.total // 20, GB), 20 * GB)

    @property
    def is_filling(self) -> bool:
        return self.free < 2 * self.reserve

    @property
    def is_critical(self) -> bool:
        """From here on, live footage is deleted as soon as it has been analysed."""
        return self.free < self.reserve // 2

    def has_room_for(self, size: int, urgent: bool = False) -> bool:
        return self.free - size >= self.reserve // (10 if urgent else 1)


def disk() -> Disk:
    settings.MEDIA_ROOT.mkdir(exist_ok=True)
    usage = shutil.disk_usage(settings.MEDIA_ROOT)
    return Disk(usage.total, usage.free)
