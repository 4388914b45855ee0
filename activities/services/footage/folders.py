"""Watched folders. They are polled, because a network share sends no notice of a change."""

import time
from contextlib import suppress
from pathlib import Path

from django.utils import timezone

from activities.models import Recording
from activities.models.recordings import Status
from activities.services.footage import erasing, listing
from activities.services.footage.intake import storable, take_file
from activities.services.footage.problems import note_problem
from activities.services.footage.stream import folder_fault
from monitoring.facility.models import Camera, Home

SETTLE_SECONDS = 4.0  # A file that has not changed for this long is taken for finished.
_FULL_SCAN_SECONDS = 600
_RECENT_SECONDS = 900  # A file this young may still grow, and is worth a fall alert's hurry.
_BACKLOG_SECONDS = 1.0  # Spent on a folder's old files before the other folders get a look.


class Folder:
    def __init__(self, camera: Camera) -> None:
        self.camera, self.root = camera, Path(camera.folder)
        self._listed: dict[Path, tuple[int, list[Path]]] = {}  # Its time, and its folders.
        self._watching: dict[Path, tuple[str, float]] = {}  # Its stamp, and since when.
        self._taken: set[tuple[str, str]] = set()
        self._scanned_at = -float("inf")
        self._trouble = ""

    def poll(self) -> None:
        try:
            self._list()
        except OSError as error:
            note_problem(self.camera.pk, folder_fault(error))
            return
        deadline = time.monotonic() + _BACKLOG_SECONDS
        for changed, path, stamp in sorted(self._finished(), reverse=True):
            is_recent = time.time() - changed < _RECENT_SECONDS
            if not is_recent and time.monotonic() > deadline:
                break
            self._take(path, stamp)
        note_problem(self.camera.pk, self._trouble)

    def _list(self) -> None:
        """Only a folder whose entries have changed is read again, and all of them now and then."""
        if time.monotonic() - self._scanned_at > _FULL_SCAN_SECONDS:
            known = self.camera.recordings.exclude(stamp="")
            known = known.exclude(refusal=Recording.Refusal.DISK)
            self._taken, self._listed = set(known.values_list("name", "stamp")), {}
            self._scanned_at = time.monotonic()
        ahead = self._read(self.root).copy()
        while ahead:
            with suppress(FileNotFoundError, PermissionError):  # Recorders delete their old days.
                ahead += self._read(ahead.pop())

    def _read(self, folder: Path) -> list[Path]:
        changed = folder.stat().st_mtime_ns
        # A share's times are coarse, so a folder that has just changed may do so again unseen.
        if self._listed.get(folder, (None,))[0] != changed or time.time() - changed / 1e9 < 10:
            folders, videos = listing.entries(folder)
            self._listed[folder] = changed, folders
            for path in videos:
                self._watching.setdefault(path, ("", 0))
        return self._listed[folder][1]

    def _finished(self) -> list[tuple[float, Path, str]]:
        finished, now = [], time.monotonic()
        for path, (was, since) in list(self._watching.items()):
            try:
                status = path.stat()
            except OSError:
                del self._watching[path]
                continue
            stamp = f"{status.st_size} {status.st_mtime_ns}"
            if (self._name(path), stamp) in self._taken:
                if time.time() - status.st_mtime > _RECENT_SECONDS:
                    del self._watching[path]
            elif stamp != was:
                self._watching[path] = stamp, now
            elif status.st_size and now - since >= SETTLE_SECONDS:
                finished.append((status.st_mtime, path, stamp))
        return finished

    def _take(self, path: Path, stamp: str) -> None:
        name = self._name(path)
        recording = take_file(self.camera, path, name, Recording.Source.FOLDER, stamp=stamp)
        self._taken.add((name, stamp))
        if recording.is_repeat:
            if recording.name == name:
                self.camera.recordings.filter(pk=recording.pk).update(stamp=stamp)
            return
        if recording.file:
            self._drop_shorter_copies(recording)
        is_stuck = recording.status == Status.NEEDS_TIME or recording.refusal == "disk"
        self._trouble = f"{path.name}: {recording.error}" if is_stuck else ""
        if recording.start:
            Camera.objects.filter(pk=self.camera.pk).update(last_contact=timezone.now())

    def _drop_shorter_copies(self, recording: Recording) -> None:
        """Taken when the recorder had only paused, or before consent was recorded."""
        same = self.camera.recordings.filter(name=recording.name, source=recording.source)
        if recording.end:
            same = same.filter(end__range=(recording.start, recording.end), start=recording.start)
            for earlier in same.exclude(pk=recording.pk):
                erasing.discard(earlier)
                earlier.delete()

    def _name(self, path: Path) -> str:
        return storable(str(path.relative_to(self.root)))


class Folders:
    def __init__(self) -> None:
        self._folders: dict[tuple[int, int, str, str], Folder] = {}

    def tick(self) -> None:
        cameras = Camera.objects.filter(source=Camera.Source.FOLDER, active=True).exclude(folder="")
        keyed = {(one.pk, one.room_id, one.folder, one.clock_zone): one for one in cameras}
        self._folders = {key: self._folders.get(key) or Folder(one) for key, one in keyed.items()}
        if self._folders:
            with timezone.override(Home.get().zone):
                for folder in self._folders.values():
                    folder.poll()
