"""Which of a folder's files may be finished videos. Only their content says whether they are."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_UNFINISHED = (".tmp", ".temp", ".part", ".partial", ".crdownload", ".filepart", "_", "~")
_SIDECARS = (
    *(".idx", ".xml", ".txt", ".json", ".log", ".ini", ".db", ".csv", ".srt", ".lock", ".m3u8"),
    *(".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".thm", ".pdf", ".exe", ".dll", ".inf"),
)
_HIDDEN = (".", "@eadir", "#recycle", "$recycle.bin")
_NOT_READY = (*_HIDDEN, "incomplete.")
_ACTIVE_SECONDS = 2 * 3600
_IDLE_FOLDERS_SECONDS = 30  # Between looks at folders that have not changed for longer than that.


def is_candidate(name: str) -> bool:
    """False for what recorders keep beside their videos, and for their unfinished files."""
    name = name.casefold()
    return not (name.startswith(_NOT_READY) or name.endswith(_UNFINISHED + _SIDECARS))


def entries(folder: Path) -> tuple[list[Path], list[str]]:
    """Its folders, and its candidates' names. A link could lead to another room's, so is left."""
    folders, names = [], []
    with os.scandir(folder) as found:
        for entry in found:
            if entry.is_dir(follow_symlinks=False):
                folders += [Path(entry)] * (not entry.name.casefold().startswith(_HIDDEN))
            elif entry.is_file(follow_symlinks=False) and is_candidate(entry.name):
                names.append(entry.name)
    return folders, names


def videos_under(folder: Path) -> Iterator[Path]:
    ahead = [folder]
    while ahead:
        folders, names = entries(parent := ahead.pop())
        yield from (parent / name for name in sorted(names))
        ahead += sorted(folders, reverse=True)


@dataclass
class _Listed:
    changed_ns: int
    folders: list[Path]
    names: set[int]  # Hashes: a recorder may keep a month of files in one folder.
    is_active: bool = True  # It changed lately, or a folder under it did.


class Tree:
    """Tells of a folder's new files, at a cost that does not grow with its old ones."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._listed: dict[Path, _Listed] = {}
        self._walked_at = 0.0

    def new_files(self) -> list[Path]:
        """At first that is all of them, and later it may name some again. Raises OSError."""
        everywhere = time.monotonic() - self._walked_at > _IDLE_FOLDERS_SECONDS
        found: list[Path] = []
        self._visit(self._root, found, everywhere)
        if everywhere:
            self._walked_at = time.monotonic()
        return found

    def _visit(self, folder: Path, found: list[Path], everywhere: bool) -> bool:
        status, listed = folder.stat(), self._listed.get(folder)
        age = time.time() - status.st_mtime
        # A share's times are coarse, so a folder that has just changed may do so again unseen.
        if not listed or listed.changed_ns != status.st_mtime_ns or 0 <= age < 5:
            folders, names = entries(folder)
            known = listed.names if listed else set()
            found += [folder / name for name in names if hash(name) not in known]
            listed = _Listed(status.st_mtime_ns, folders, set(map(hash, names)))
            self._listed[folder] = listed
        listed.is_active = age < _ACTIVE_SECONDS
        if not listed.is_active:
            listed.names = set()
        for child in listed.folders:
            if everywhere or child not in self._listed or self._listed[child].is_active:
                with suppress(OSError):  # Recorders delete old days. Any other is tried again.
                    listed.is_active |= self._visit(child, found, everywhere)
        return listed.is_active
