"""Where Wardlight's own copies lie. A copy is made under a draft's name, and moved in whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.utils import timezone


def new_name(*folders: object) -> str:
    """A free name under the media folder. Nothing that a user typed is part of it."""
    name = Path(*map(str, folders), f"{timezone.now():%Y-%m-%d}", uuid.uuid4().hex)
    (settings.MEDIA_ROOT / name.parent).mkdir(parents=True, exist_ok=True)
    return str(name)


@contextmanager
def draft() -> Iterator[Path]:
    path = settings.MEDIA_ROOT / "drafts" / uuid.uuid4().hex
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def copy(source: Path, target: Path) -> None:
    """An upload is already ours, so it is linked rather than written a second time."""
    spool = settings.FILE_UPLOAD_TEMP_DIR
    if source.is_relative_to(spool) and spool.stat().st_dev == target.parent.stat().st_dev:
        target.hardlink_to(source)
    else:
        shutil.copyfile(source, target)


def flush(path: Path) -> None:
    """Before its row is written, so that a power cut cannot leave a row with half a file."""
    with path.open("rb") as file:
        os.fsync(file.fileno())


def is_system_fault(error: Exception) -> bool:
    """Whether a disk or a share failed rather than the video, so that another try may work."""
    return isinstance(error, OSError) or isinstance(error.__cause__, OSError)


def remove_abandoned_drafts() -> None:
    """Those that a killed process left. One that is being written is never an hour old."""
    cutoff = timezone.now().timestamp() - 3600
    for path in settings.MEDIA_ROOT.glob("drafts/*"):
        with suppress(FileNotFoundError):  # It has just been moved in.
            if path.stat().st_ctime < cutoff:
                path.unlink()
