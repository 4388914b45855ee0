"""How the installation is doing: its processes, cameras, backlog and disk."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, QuerySet, Sum
from django.utils import timezone

from activities.models import Recording
from activities.models.recordings import PENDING
from activities.services.alerts.rounds import is_tended
from activities.services.footage.disk import Disk, disk
from activities.ward import cameras as watch
from monitoring import heartbeats
from monitoring.facility.models import Camera
from monitoring.models import Heartbeat


@dataclass(frozen=True)
class CameraStatus:
    camera: Camera
    label: str
    tone: str
    waiting_files: int
    waiting_seconds: float


@dataclass(frozen=True)
class Status:
    processes: dict[Heartbeat.Process, int]
    cameras: list[CameraStatus]
    disk: Disk
    alerts_are_tended: bool  # With the broker down, workers run and yet get no work.

    @property
    def stopped(self) -> list[str]:
        stopped = [str(process.label) for process, count in self.processes.items() if not count]
        return stopped or ([] if self.alerts_are_tended else ["Message broker"])

    @property
    def faulty_cameras(self) -> int:
        return sum(row.tone == "bad" for row in self.cameras)

    @property
    def waiting_files(self) -> int:
        return sum(row.waiting_files for row in self.cameras)

    @property
    def waiting_seconds(self) -> float:
        return sum(row.waiting_seconds for row in self.cameras)

    @property
    def is_healthy(self) -> bool:
        return not self.stopped and not self.disk.is_critical

    def as_json(self) -> dict[str, object]:
        return {
            "healthy": self.is_healthy,
            "processes": {process.value: count for process, count in self.processes.items()},
            "cameras": len(self.cameras),
            "faulty_cameras": self.faulty_cameras,
            "waiting_files": self.waiting_files,
            "waiting_seconds": round(self.waiting_seconds),
            "free_bytes": self.disk.free,
            "disk_is_filling": self.disk.is_filling,
        }


def status_of(cameras: QuerySet[Camera]) -> Status:
    now = timezone.now()
    listed = list(cameras.select_related("room__unit").order_by("room__unit", "room", "pk"))
    refusals = watch.recent_refusals([camera.room_id for camera in listed], now)
    faults = {fault.camera.pk: fault for fault in watch.faults(cameras, refusals, now)}
    pending = Recording.objects.filter(status__in=PENDING, growing=False).values_list("camera")
    waiting = {pk: rest for pk, *rest in pending.annotate(Count("pk"), Sum("seconds"))}
    rows = [
        CameraStatus(
            camera,
            *_state(
                camera, faults.get(camera.pk), watch.refused_now(refusals[camera.room_id], now)
            ),
            *waiting.get(camera.pk, (0, 0)),
        )
        for camera in listed
    ]
    running = Counter(heartbeats.running().values_list("process", flat=True))
    processes = {process: running[process] for process in Heartbeat.Process}
    return Status(processes, rows, disk(), is_tended(now))


def _state(camera: Camera, fault: watch.Fault | None, refused: set[str]) -> tuple[str, str]:
    if not camera.active:
        return "Switched off", "neutral"
    if refused:
        return ("No consent" if "no_consent" in refused else "Paused"), "warn"
    if fault:
        return fault.reason, "bad"
    if camera.source not in watch.WATCHING:
        return "Uploads only", "neutral"
    return ("Watching", "good") if camera.last_contact else ("No footage yet", "warn")
