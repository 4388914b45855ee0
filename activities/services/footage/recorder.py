"""The recorder process: live streams in one thread, watched folders in others."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from django.db import connection

from activities.services.footage.folders import Folders
from activities.services.footage.segments import close_abandoned
from activities.services.footage.streams import Streams

STREAM_TICK_SECONDS = 0.5
FOLDER_TICK_SECONDS = 2

logger = logging.getLogger(__name__)


def record(stopping: threading.Event) -> None:
    """Runs until it is told to stop."""
    while not _survive(close_abandoned):
        if stopping.wait(1):
            return
    # A share that hangs, or a long copy, must not hold up the streams.
    threading.Thread(target=_keep_a_watcher, args=[stopping], daemon=True).start()
    streams = Streams()
    _repeat(streams.tick, STREAM_TICK_SECONDS, stopping)
    streams.stop()


def _keep_a_watcher(stopping: threading.Event) -> None:
    """One that is held up by a folder is replaced, and ends when that folder lets it."""
    folders = Folders()
    while not stopping.is_set():
        relieved = threading.Event()
        threading.Thread(target=_watch, args=[folders, relieved], daemon=True).start()
        while not (stopping.wait(STREAM_TICK_SECONDS) or folders.needs_relief()):
            pass
        relieved.set()


def _watch(folders: Folders, relieved: threading.Event) -> None:
    tick = partial(folders.tick, relieved.is_set)
    _survive(tick)
    _repeat(tick, FOLDER_TICK_SECONDS, relieved)
    connection.close()


def _repeat(tick: Callable[[], None], seconds: float, stopping: threading.Event) -> None:
    while not stopping.wait(seconds):
        if not _survive(tick):
            stopping.wait(1)


def _survive(action: Callable[[], None]) -> bool:
    try:
        action()
    except Exception:
        logger.exception("The recorder's round failed, and will be tried again.")
        connection.close()
        return False
    return True
