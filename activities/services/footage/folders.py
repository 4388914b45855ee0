"""Watched folders. They are polled, because a network share sends no notice of a change."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from django.db import connection
from django.db.models import Q
from django.utils import timezone

from activities.models import Recording
from activities.models.recordings import Status
from activities.services.footage import erasing, listing
from activities.services.footage.disk import disk
from activities.services.footage.intake import storable, take_file
from activities.services.footage.problems import note_problem
from activities.services.footage.stream import folder_fault
from monitoring.facility.models import Camera, Home

SETTLE_SECONDS = 4.0  # A file that has not changed for this long is taken for finished.
_AFRESH_SECONDS = 3600  # Finds a file that was written over under its old name.
_RETRY_SECONDS = 60
_RECENT_SECONDS = 900  # A file this young may still grow, and is worth a fall alert's hurry.
_BACKLOG_SECONDS = 1.0  # Spent on a folder's old files before the other folders get a look.
PATIENCE_SECONDS = 2.0  # After this long on one folder, another thread sees to the rest.
_HUNG_SECONDS = 60.0
_BATCH = 500


@dataclass
class Seen:
    """A file as it last looked."""

    stamp: str = ""
    changed: float = 0  # On the clock of whatever wrote it.
    since: float = 0  # On ours.
    is_taken: bool = False


class Folder:
    def __init__(self, camera: Camera) -> None:
        self.camera, self.root = camera, Path(camera.folder)
        self._tree = listing.Tree(self.root)
        self._watching: dict[Path, Seen] = {}
        self._finished: dict[Path, Seen] = {}  # Old files that wait their turn.
        self._afresh_at = self._retried_at = time.monotonic()
        self._trouble = ""
        self.lock, self.polled_at = threading.Lock(), time.monotonic()

    def is_slower_than(self, seconds: float) -> bool:
        return self.lock.locked() and time.monotonic() - self.polled_at > seconds

    def poll(self) -> None:
        try:
            for path in self._new_files():
                if path not in self._finished:
                    self._watching.setdefault(path, Seen())
        except OSError as error:
            note_problem(self.camera.pk, folder_fault(error))
            return
        self._look_again()
        deadline = time.monotonic() + _BACKLOG_SECONDS
        for path in sorted(self._finished, key=self._turn):
            if not _is_recent(self._finished[path]) and time.monotonic() > deadline:
                break
            # If it raises, it is tried again after a rest, and holds up no other.
            seen = self._finished.pop(path)
            self._watching[path] = replace(seen, since=time.monotonic() + _RETRY_SECONDS)
            if self._take(path, seen.stamp) or not _is_recent(seen):
                self._done_with(path, seen)
        note_problem(self.camera.pk, self._trouble)

    def _new_files(self) -> list[Path]:
        now = time.monotonic()
        if now - self._afresh_at > _AFRESH_SECONDS:
            self._tree, self._afresh_at = listing.Tree(self.root), now
        found = self._tree.new_files()
        if now - self._retried_at > _RETRY_SECONDS:
            self._retried_at = now
            refused = Recording.objects.filter(refusal__in=Recording.Refusal.values)
            again = Q(stamp="")  # The gate has let it in since.
            if not disk().is_filling:
                again |= Q(refusal=Recording.Refusal.DISK)
            refused = refused.filter(again, camera=self.camera, source=Recording.Source.FOLDER)
            for name in refused.values_list("name", flat=True):
                self._watching[self.root / name] = Seen()
        return found

    def _look_again(self) -> None:
        now, changed = time.monotonic(), []
        for path, seen in list(self._watching.items()):
            try:
                status = path.stat()
            except OSError as error:
                if isinstance(error, FileNotFoundError):  # Any other fault is the share's.
                    del self._watching[path]
                continue
            stamp = f"{status.st_size} {status.st_mtime_ns}"
            if stamp != seen.stamp:
                self._watching[path] = Seen(stamp, status.st_mtime, now)
                changed.append(path)
            elif seen.is_taken or not status.st_size:
                self._done_with(path, seen)
            elif now - seen.since >= SETTLE_SECONDS:
                self._finished[path] = self._watching.pop(path)
        for first in range(0, len(changed), _BATCH):
            self._skip_taken(changed[first : first + _BATCH])

    def _skip_taken(self, paths: list[Path]) -> None:
        known = Recording.objects.filter(stamp__in=[self._watching[path].stamp for path in paths])
        known = known.exclude(refusal=Recording.Refusal.DISK)
        taken = set(known.values_list("camera", "name", "stamp"))
        for path in paths:
            if (self.camera.pk, self._name(path), self._watching[path].stamp) in taken:
                self._done_with(path, self._watching[path])

    def _done_with(self, path: Path, seen: Seen) -> None:
        seen.is_taken, self._watching[path] = True, seen
        if not _is_recent(seen):
            del self._watching[path]

    def _turn(self, path: Path) -> tuple[bool, float]:
        """Recent files in their order, then the others, newest first: those may still alert."""
        seen = self._finished[path]
        return (False, seen.changed) if _is_recent(seen) else (True, -seen.changed)

    def _take(self, path: Path, stamp: str) -> bool:
        """Returns False if the share or the disk failed, rather than the file."""
        name = self._name(path)
        recording = take_file(self.camera, path, name, Recording.Source.FOLDER, stamp=stamp)
        if recording.is_repeat:
            if recording.name == name:
                self.camera.recordings.filter(pk=recording.pk).update(stamp=stamp)
            return True
        if recording.file:
            self._drop_shorter_copies(recording)
        is_stuck = recording.status == Status.NEEDS_TIME or recording.refusal == "disk"
        is_stuck |= not recording.stamp
        self._trouble = f"{path.name}: {recording.error}" if is_stuck else ""
        if recording.start:
            Camera.objects.filter(pk=self.camera.pk).update(last_contact=timezone.now())
        return bool(recording.stamp)

    def _drop_shorter_copies(self, recording: Recording) -> None:
        """Taken when the recorder had only paused."""
        same = self.camera.recordings.filter(name=recording.name, source=recording.source)
        if recording.end:
            same = same.filter(end__range=(recording.start, recording.end), start=recording.start)
            for earlier in same.exclude(pk=recording.pk):
                erasing.discard(earlier)
                earlier.delete()

    def _name(self, path: Path) -> str:
        return storable(str(path.relative_to(self.root)))


def _is_recent(seen: Seen) -> bool:
    return time.time() - seen.changed < _RECENT_SECONDS


class Folders:
    """A call on a dead share may never return, so a round can be finished by another thread."""

    def __init__(self) -> None:
        self._folders: dict[tuple[int, int, str, str], Folder] = {}
        self._ahead: deque[Folder] = deque()
        self._latest: Folder | None = None
        self._zone = timezone.get_current_timezone()

    def tick(self, is_relieved: Callable[[], bool] = lambda: False) -> None:
        if not self._ahead:
            self._begin_round()
        while not is_relieved() and self._ahead:
            folder = self._ahead.popleft()
            if not folder.lock.acquire(blocking=False):
                continue
            try:
                self._latest, folder.polled_at = folder, time.monotonic()
                if any(one.is_slower_than(PATIENCE_SECONDS) for one in self._folders.values()):
                    connection.close()  # A thread for each camera of a dead share would hold one.
                with timezone.override(self._zone):
                    folder.poll()
            finally:
                folder.lock.release()

    def needs_relief(self) -> bool:
        """True once for each poll that has outlasted the others' patience."""
        is_stuck = self._latest is not None and self._latest.is_slower_than(PATIENCE_SECONDS)
        if is_stuck:
            self._latest = None
        return is_stuck

    def _begin_round(self) -> None:
        cameras = Camera.objects.filter(source=Camera.Source.FOLDER, active=True).exclude(folder="")
        keyed = {(one.pk, one.room_id, one.folder, one.clock_zone): one for one in cameras}
        self._folders = {key: self._folders.get(key) or Folder(one) for key, one in keyed.items()}
        if self._folders:
            self._zone = Home.get().zone
        for folder in self._folders.values():
            if folder.is_slower_than(_HUNG_SECONDS):
                note_problem(folder.camera.pk, "The folder does not answer, or is very slow.")
        self._ahead.extend(self._folders.values())
