"""When a recording began, from its path or its contents. No start is better than a wrong one."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import PurePath

from vision.video.info import VideoInfo
from vision.video.path_times import PathTime, times_in

# An unset clock starts at 1970, 1904 or 2000.
_FIRST_YEAR, _LAST_YEAR = 2005, 2099
_MAX_PATH_CHARACTERS = 600


@dataclass(frozen=True)
class StatedStart:
    time: datetime
    source: str  # Completes "The start time was taken from ...".
    alternative: datetime | None = None  # The later reading, in the hour that autumn repeats.


def find_start(
    relative_path: str | PurePath,
    info: VideoInfo | None,
    zone: tzinfo,
    written: datetime | None = None,
) -> StatedStart | None:
    """`zone` is that of the camera's clock, for times that state none.

    `written` is when the recorder itself wrote the file, if that is known.
    """
    path = re.sub(r"\\", "/", str(relative_path))[-_MAX_PATH_CHARACTERS:]
    inside = info.stated_start if info else None
    if inside and not _FIRST_YEAR <= inside.year <= _LAST_YEAR:
        inside = None
    named = [found for found in times_in(path) if _FIRST_YEAR <= found.time.year <= _LAST_YEAR]
    if len(named) > 1 and (near := inside or written):  # Day and month could be either way round.
        named = [found for found in named if _same_day(found, near)]
    if len(named) == 1:
        time = named[0].time
        if named[0].is_end and info:
            return _in_zone(time, zone, named[0].source, inside, timedelta(seconds=info.seconds))
        return None if named[0].is_end else _in_zone(time, zone, named[0].source, inside)
    if inside:
        source = "the file's creation time" if inside.tzinfo else "the recorder's clock in the file"
        return _in_zone(inside, zone, source, None)
    return None


def _same_day(found: PathTime, inside: datetime) -> bool:
    return abs(found.time.replace(tzinfo=None) - inside.replace(tzinfo=None)) < timedelta(days=2)


def _in_zone(
    time: datetime,
    zone: tzinfo,
    source: str,
    inside: datetime | None,
    earlier_by: timedelta = timedelta(),
) -> StatedStart:
    if time.tzinfo:
        readings = [time.astimezone(UTC)]
    else:
        readings = [time.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)]
        if readings[1] <= readings[0]:  # In spring's missing hour, the clock has yet to change.
            readings.pop()
    readings = [reading - earlier_by for reading in readings]
    if inside and inside.tzinfo:
        agreed = [each for each in readings if abs(each - inside) < timedelta(minutes=20)]
        readings = agreed or readings
    first, *later = (reading.astimezone(zone) for reading in readings)
    return StatedStart(first, source, later[0] if later else None)
