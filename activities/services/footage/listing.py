"""Which of a folder's files may be finished videos. Only their content says whether they are."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePath

_UNFINISHED = (".tmp", ".temp", ".part", ".partial", ".crdownload", ".filepart", "_", "~")
_SIDECARS = (
    *(".idx", ".xml", ".txt", ".json", ".log", ".ini", ".db", ".csv", ".srt", ".lock", ".m3u8"),
    *(".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".thm", ".pdf", ".exe", ".dll", ".inf"),
)
_HIDDEN = (".", "@eadir", "#recycle", "$recycle.bin")


def is_candidate(name: str) -> bool:
    """False for what recorders keep beside their videos, and for their unfinished files."""
    name = PurePath(name).name.casefold()
    return not (
        name.startswith((*_HIDDEN, "incomplete.")) or name.endswith(_UNFINISHED + _SIDECARS)
    )


def entries(folder: Path) -> tuple[list[Path], list[Path]]:
    """Its folders and its candidates. A link is not followed: it could lead to another room's."""
    folders, videos = [], []
    with os.scandir(folder) as found:
        for entry in found:
            if entry.is_dir(follow_symlinks=False):
                folders += [Path(entry)] * (not entry.name.casefold().startswith(_HIDDEN))
            elif entry.is_file(follow_symlinks=False) and is_candidate(entry.name):
                videos.append(Path(entry))
    return sorted(folders), sorted(videos)


def videos_under(folder: Path) -> Iterator[Path]:
    ahead = [folder]
    while ahead:
        folders, videos = entries(ahead.pop())
        yield from videos
        ahead += reversed(folders)
