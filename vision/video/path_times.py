"""Reads the time out of a recording's path: by recorders' layouts first, then general patterns."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache

from vision.video.layouts import LAYOUTS

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_PIECES = {
    "year": r"(?P<year>20\d\d)",
    "yy": r"(?P<year>\d\d)",
    "month": r"(?P<month>0[1-9]|1[0-2])",
    "day": r"(?P<day>[0-3]\d)",
    "hour": r"(?P<hour>[0-2]\d)",
    "minute": r"(?P<minute>[0-5]\d)",
    "second": r"(?P<second>[0-5]\d)",
    "name": rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?",
    "half": r"([-_ \u202f]?(?P<half>[ap])\.?m(?![a-z]))",
}
_DATES = (
    r"(?<!\d){year}_?{month}{day}",
    r"(?<!\d){year}(?P<by>[-_./ ])(?P<month>\d\d?)(?P=by)(?P<day>\d\d?)",
    r"(?<!\d){year}[-_]?{month}/{day}(?=/)",
    r"(?<!\d){year}[年y](?P<month>\d\d?)[月m](?P<day>\d\d?)[日d]",
    r"(?<!\d){year}[-_. ]?{name}[-_. ]?(?P<day>\d\d?)",
    r"(?<!\d)(?P<day>\d\d?)(st|nd|rd|th)?[-_. ]{0,2}{name}[-_., ]{0,2}{year}",
    r"{name}[-_. ]?(?P<day>\d\d?)(st|nd|rd|th)?[-_., ]{1,2}{year}",
    r"(?<!\d)(?P<one>\d\d?)(?P<by>[-_.])(?P<other>\d\d?)(?P=by){year}",
    r"(?<!\d)(?P<one>[0-3]\d)(?P<other>[0-3]\d){year}(?!\d)",
    r"(?<=\d){year}{month}{day}(?=[-_T]\d{6}(?!\d))",  # A camera's number runs into the date.
)
_JOINT = r"[-_.,T @]{0,3}(at |um |à |a las )?"
_SPELT_CLOCKS = (
    r"(?P<hour>\d\d?)(?P<by>[-_.:/ ꞉]){minute}(?P=by){second}"
    r"([.,](?P<fraction>\d{3}|\d{6}))?(?!\.?\d){half}?",
    r"(?P<hour>\d\d?)[h时時][-_ ]?{minute}((min|[m分])[-_ ]?({second}[s秒]?)?)?(?!\d){half}?",
)
_BARE_CLOCK = r"{hour}{minute}{second}(\.?(?P<fraction>\d{3}|\d{6}))?(?!\d){half}?"
# Times with no seconds look like other numbers, so they count only straight after their date.
_SHORT_CLOCKS = (
    r"(?P<hour>\d\d|\d(?=.\d\d ?[ap]m))[-_.:]{minute}(?![-_.:]?\d){half}?",
    r"{hour}[-_]{minute}(?=_+20\d\d[-_]\d\d[-_]\d\d)",
    r"(?!00){hour}{minute}{half}?$",
)
_CLOCK_UNDER_HOUR = r"{hour}/{minute}[-_.m]?{second}s?$"
_ZONE_NAME = r"[-_ (]{0,2}(?-i:(?P<name>[A-Z]{1,4}))(?![a-z])"
_OFFSET = r"(?P<sign>[+-])(?P<hours>0\d|1[0-4])[:_-]?(?P<minutes>00|30|45)(?![-_.:]?\d)"
_OFFSET_AFTER_NAME = r"(?P<sign>[+-])(?P<hours>1[0-4]|0?\d)[:_.]?(?P<minutes>00|30|45)?(?!\d)"
# Only abbreviations with one meaning: CST, IST and BST have several.
_ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6}
_ZONE_HOURS |= {"PST": -8, "PDT": -7, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_ZONE_HOURS |= {"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}
_EPOCH = r"(?<![a-z\d])(?P<seconds>(1[3-9]|2\d)\d{8})(?P<fraction>\.\d+|(\d{3}){1,3})?(?![a-z\d])"
_EXTENSION = r"\.[a-z][a-z\d]{1,4}$|\.26[45]$"


@dataclass(frozen=True)
class PathTime:
    time: datetime  # Naive where it is the camera's local time.
    source: str
    is_end: bool = False


def times_in(path: str) -> list[PathTime]:
    """The time that a path states: none, one, or two if day and month could be swapped."""
    path = _compiled(_EXTENSION).sub("", path)
    for layout in LAYOUTS:
        if found := _compiled(layout.pattern).search(path):
            if layout.means == "nothing":
                return []
            zone = UTC if layout.means == "utc" else _named_zone(path, found.end())
            source = f"the path, as {layout.recorder} writes it"
            times = _readings(found.groupdict(), zone)
            return [PathTime(time, source, layout.means == "end") for time in times]
    name_at = path.rfind("/") + 1
    written = next(_written_times(path, name_at), [])
    if epoch := _epoch(path[name_at:], written):
        return [PathTime(epoch, "the Unix time in the file's name")]
    return written


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    expanded = re.sub(r"\{([a-z]+)\}", lambda piece: _PIECES[piece[1]], pattern)
    return re.compile(expanded, re.IGNORECASE | re.ASCII)


def _epoch(name: str, written: list[PathTime]) -> datetime | None:
    """A long number is a time unless it lies ahead, or disagrees with a time written beside it."""
    for found in _compiled(_EPOCH).finditer(name):
        fraction = (found["fraction"] or "0").lstrip(".")
        time = datetime.fromtimestamp(float(f"{found['seconds']}.{fraction}"), UTC)
        for each in written:
            apart = abs(time.replace(tzinfo=None) - each.time.replace(tzinfo=None))
            # They may differ by a zone's offset, and by nothing else.
            if apart < timedelta(hours=15) and (apart.total_seconds() + 5) % 900 < 10:
                return time
        if not written and time < datetime.now(UTC) + timedelta(days=2):
            return time
    return None


def _written_times(path: str, name_at: int) -> Iterator[list[PathTime]]:
    """Best first: the name's first date and time, then a folder's date with a time below it."""
    dates = [
        date
        for start in range(len(path))
        for pattern in _DATES
        if (date := _compiled(pattern).match(path, start)) and _readings(date.groupdict(), None)
    ]
    dates.sort(key=lambda date: -path.count("/", 0, date.end()))
    for date in dates:
        source = "the file's name" if date.start() >= name_at else "its folder and name"
        for clock in _clocks_for(date, path, name_at):
            parts = date.groupdict() | clock.groupdict()
            if times := _readings(parts, _zone(path, date, clock)):
                yield [PathTime(time, source) for time in times]


def _clocks_for(date: re.Match[str], path: str, name_at: int) -> Iterator[re.Match[str]]:
    """A folder's own time is that of its first file at best, so each clock ends in the name."""
    tries: list[tuple[int, tuple[str, ...]]] = []
    if date.end() > name_at:
        joint = _compiled(_JOINT).match(path, date.end())
        assert joint
        tries.append((joint.end(), (*_SPELT_CLOCKS, _BARE_CLOCK, *_SHORT_CLOCKS)))
    elif path[date.end()].isdigit():
        return
    else:
        tries.append((date.end() + 1, (*_SPELT_CLOCKS, _CLOCK_UNDER_HOUR)))
        tries.append((name_at, (*_SPELT_CLOCKS, rf"(?!000){_BARE_CLOCK}")))  # Not a counter.
        if date.end() + 1 == name_at:
            tries.append((name_at, (r"{hour}[-.h]{minute}$",)))
    apart = _compiled(r"(?<![\d.:])(?<!\d\d[-_])\d\d([-.:]\d\d[-.:]|h\d\dm)\d\d(?![.:]?\d)")
    for found in apart.finditer(path, name_at):
        if found.start() >= date.end() or found.end() <= date.start():
            tries.append((found.start(), _SPELT_CLOCKS))
    for place, patterns in tries:
        for pattern in patterns:
            if (clock := _compiled(pattern).match(path, place)) and clock.end() > name_at:
                yield clock


def _zone(path: str, date: re.Match[str], clock: re.Match[str]) -> tzinfo | None:
    if path[: date.start()].endswith(("GMT", "UTC", "UTC_", "UTC-")):
        return UTC
    offset = _compiled(_OFFSET).match(path, clock.end())
    # After a dash, four digits may be an end or a counter, unless the rest is spelt out in full.
    spelt = path[clock.start() - 1] == "T" or (clock.groupdict().get("by") or "-") in ".:"
    if offset and (offset["sign"] == "+" or spelt):
        return _offset_zone(offset)
    return _named_zone(path, clock.end())


def _named_zone(path: str, place: int) -> tzinfo | None:
    named = _compiled(_ZONE_NAME).match(path, place)
    if not named or named["name"] not in _ZONE_HOURS:
        return None
    offset = _compiled(_OFFSET_AFTER_NAME).match(path, named.end())
    if offset and named["name"] in ("UTC", "GMT"):
        return _offset_zone(offset)
    return timezone(timedelta(hours=_ZONE_HOURS[named["name"]]))


def _offset_zone(found: re.Match[str]) -> tzinfo:
    offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
    return timezone(-offset if found["sign"] == "-" else offset)


def _readings(parts: dict[str, str | None], zone: tzinfo | None) -> list[datetime]:
    def number(key: str) -> int:
        text = (parts.get(key) or "0").lower()
        return _MONTHS.index(text) + 1 if text in _MONTHS else int(text)

    hour, half = number("hour"), (parts.get("half") or "").lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    clock = (hour, number("minute"), number("second"))
    microsecond = int((parts.get("fraction") or "").ljust(6, "0"))
    orders = [("one", "other"), ("other", "one")] if parts.get("one") else [("month", "day")]
    times = set()
    for month, day in orders:
        with suppress(ValueError):
            date = (2000 + number("year") % 100, number(month), number(day))
            times.add(datetime(*date, *clock, microsecond, zone))
    return sorted(times)
