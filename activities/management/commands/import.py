import time
from argparse import ArgumentParser
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone
from rich.console import Console
from rich.progress import Progress

from activities.models import Recording
from activities.models.recordings import PENDING, Status
from activities.services.footage import listing
from activities.services.footage.intake import storable, take_file
from monitoring import heartbeats
from monitoring.accounts import log
from monitoring.facility.models import Camera, Home
from monitoring.facility.scenes import clock_zone


class Command(BaseCommand):
    help = "Import an archive of one camera's files. They are copied, and their falls page nobody."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--room", help="the room's name or number, if it has one camera")
        which.add_argument("--camera", type=int, help="the camera's number")
        parser.add_argument(
            "--start", help="when a single file began, such as '2026-08-29 10:00' (camera's clock)"
        )
        parser.add_argument(
            "--wait", action="store_true", help="wait for the analysis, or do it if no worker runs"
        )

    def handle(self, paths: list[Path], start: str | None, wait: bool, **options: Any) -> None:
        camera = _camera(options["camera"], options["room"])
        videos = _videos(paths)
        if start and len(videos) > 1:
            raise CommandError(f"--start is for a single file, and there are {len(videos)}.")
        began = _parse_start(start, camera) if start else None
        bars = Progress(console=Console(stderr=True))
        with bars, timezone.override(Home.get().zone):
            taken = []
            for path, name in bars.track(videos, description="Copying"):
                taken.append(take_file(camera, path, name, Recording.Source.ARCHIVE, start=began))
                if taken[-1].refusal == Recording.Refusal.DISK:
                    break
            summary = f"Imported an archive of {len(taken)} files to {camera}"
            log.record(None, log.Action.CHANGE, summary, unit_id=camera.room.unit_id)
            if wait:
                _wait_for(camera, {recording.pk for recording in taken}, bars)
        self._report(taken, len(videos))

    def _report(self, taken: list[Recording], found: int) -> None:
        latest = Recording.objects.in_bulk([recording.pk for recording in taken])
        counts = Counter({"not tried": found - len(taken)})
        for first in taken:
            recording = latest.get(first.pk, first)
            label = recording.get_status_display().lower()
            counts["already here" if first.is_repeat else label] += 1
            if recording.error:
                self.stderr.write(f"{recording.name}: {recording.error}")
        self.stdout.write(", ".join(f"{label}: {count}" for label, count in (+counts).items()))
        states = {recording.status for recording in latest.values()}
        if Status.NEEDS_TIME in states:
            self.stdout.write("Give the missing start times on the Footage page.")
        if states & {*PENDING} and not _worker_is_running():
            self.stderr.write("No worker is running. The analysis starts with `wardlight serve`.")
        if states & {Status.FAILED, Status.REFUSED, Status.NEEDS_TIME}:
            raise SystemExit(1)


def _camera(number: int | None, room: str | None) -> Camera:
    cameras = list(Camera.objects.select_related("room__unit"))
    if not cameras:
        raise CommandError("There is no camera yet. Add one in the browser first.")
    chosen = [
        camera
        for camera in cameras
        if number in (None, camera.pk)
        and (not room or room.casefold() in (camera.room.name.casefold(), f"{camera.room}".lower()))
    ]
    if len(chosen) == 1:
        return chosen[0]
    lines = [f"  --camera {one.pk}  {one.room.unit}, {one}" for one in chosen or cameras]
    cause = "Say which camera:" if chosen else "There is no such camera. These exist:"
    raise CommandError("\n".join([cause, *lines]))


def _videos(paths: list[Path]) -> list[tuple[Path, str]]:
    videos = []
    for path in paths:
        try:
            path.stat()
            found = list(listing.videos_under(path)) if path.is_dir() else [path]
        except OSError as error:
            raise CommandError(f"Cannot read {error.filename}: {error.strerror}.") from error
        videos += [(each, storable(str(each.relative_to(path.parent)))) for each in found]
    if not videos:
        raise CommandError("There is no video file there.")
    return videos


def _parse_start(text: str, camera: Camera) -> datetime:
    try:
        start = datetime.fromisoformat(text.strip().replace("/", "-"))
    except ValueError as error:
        raise CommandError("Write --start with the year first: '2026-08-29 10:00'.") from error
    if start.tzinfo:
        return start
    start = start.replace(tzinfo=clock_zone(camera))
    if start.utcoffset() != start.replace(fold=1).utcoffset():
        raise CommandError("The clocks changed in that hour. Add the offset, such as -07:00.")
    return start


def _wait_for(camera: Camera, keys: set[int], bars: Progress) -> None:
    from activities.services.footage.worker import Worker  # It loads the vision core.

    bar, worker = bars.add_task("Analysing", total=len(keys)), Worker()
    while True:
        pending = [one for one in camera.recordings.filter(status__in=PENDING) if one.pk in keys]
        bars.update(bar, completed=len(keys) - sum(1 - one.progress for one in pending))
        if not pending:
            return
        if _worker_is_running() or not worker.take_turn("video"):
            time.sleep(1)


def _worker_is_running() -> bool:
    return heartbeats.running().filter(process="video").exists()
