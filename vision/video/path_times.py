"""Reads the time out of a recording's path: by recorders' layouts first, then general patterns."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Literal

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
}


def _pattern(text: str) -> re.Pattern[str]:
    expanded = re.sub(r"\{([a-z]+)\}", lambda piece: _PIECES[piece[1]], text)
    return re.compile(expanded, re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class PathTime:
    time: datetime  # Naive where it is the camera's local time.
    source: str
    is_end: bool = False


@dataclass(frozen=True)
class _Layout:
    recorder: str
    pattern: str  # Searched for in the path without its extension.
    means: Literal["local", "utc", "end", "nothing"] = "local"


_YMD, _HMS = "{year}{month}{day}", "{hour}{minute}{second}"
# What no general pattern can tell: which clock it is, or what bare numbers stand for.
_LAYOUTS = [
    _Layout("Frigate", r"{year}-{month}-{day}/{hour}/[^/]+/{minute}\.{second}$", "utc"),
    _Layout("Frigate", r"{year}-{month}/{day}/{hour}/[^/]+/{minute}\.{second}$", "utc"),
    _Layout("Pixel", rf"(^|/)PXL_{_YMD}_{_HMS}(?P<fraction>\d{{3}})[^/]*$", "utc"),
    _Layout("Blue Iris", rf"\.{_YMD}_{_HMS}(?P<fraction>\d{{3}})?Z[^/]*$", "utc"),
    _Layout("ZoneMinder", r"/{yy}/{month}/{day}/{hour}/{minute}/{second}/\d+-video[^/]*$"),
    _Layout("Wyze", rf"(^|/){_YMD}/{{hour}}/{{minute}}$"),
    _Layout("Yi", r"{year}Y{month}M{day}D{hour}H/(E\d)?{minute}M{second}S\d{0,2}$"),
    _Layout("Xiaomi", rf"(^|/){_YMD}{{hour}}/{{minute}}M{{second}}S$"),
    _Layout("Foscam", rf"(^|/)(MD|SD|HM|IO)?(alarm|schedule)_{_YMD}_{_HMS}$"),
    _Layout("Blink", r"(^|/){yy}-{month}-{day}/{hour}-{minute}-{second}_[^/]*_\d{3}$", "utc"),
    _Layout(
        "UniFi Protect",
        r" (?P<month>\d\d?)-(?P<day>\d\d?)-{year}, (?P<hour>\d\d?)\.{minute}\.{second}(?P<half>[ap])m$",
    ),
    # Named when they were sent or saved, which may be days after they were filmed.
    _Layout("WhatsApp", r"(^|/)(WhatsApp Video |VID-\d{8}-WA|signal-\d{4}-)[^/]*$", "nothing"),
]

_DATES = [
    _pattern(text)
    for text in (
        r"(?<!\d){year}{month}{day}",
        r"(?<!\d){year}(?P<by>[-_./ ])(?P<month>\d\d?)(?P=by)(?P<day>\d\d?)",
        r"(?<!\d){year}[-_]?{month}/{day}(?=/)",
        r"(?<!\d){year}[年y](?P<month>\d\d?)[月m](?P<day>\d\d?)[日d]",
        r"(?<!\d){year}[-_. ]?{name}[-_. ]?(?P<day>\d\d?)",
        r"(?<!\d)(?P<day>\d\d?)(st|nd|rd|th)?[-_. ]{0,2}{name}[-_., ]{0,2}{year}",
        r"{name}[-_. ]?(?P<day>\d\d?)(st|nd|rd|th)?[-_., ]{1,2}{year}",
        r"(?<!\d)(?P<one>\d\d?)(?P<by>[-_.])(?P<other>\d\d?)(?P=by){year}",
        r"(?<!\d)(?P<one>[0-3]\d)(?P<other>[0-3]\d){year}(?!\d)",
        # A camera's number may run straight into the date.
        r"{year}{month}{day}(?=[-_T]\d{6}(?!\d))",
        # Two-digit years pass only in the shape that dash cameras and DVRs give them.
        r"(?<![\d])(?P<year>[12]\d){month}{day}(?=[-_]\d{6}(?!\d)[^/]*$)",
    )
]
_HALF = r"([-_ \u202f]?(?P<half>[ap])\.?m(?![a-z]))"
_CLOCKS = [
    _pattern(text + rf"{_HALF}?")
    for text in (
        r"(?P<hour>\d\d?)(?P<by>[-_.:/ ꞉]){minute}(?P=by){second}"
        r"([.,](?P<fraction>\d{3}|\d{6}))?(?!\d)",
        r"(?P<hour>\d\d?)[h时時][-_ ]?{minute}(?:(?:min|[m分])[-_ ]?(?:{second}[s秒]?)?)?(?!\d)",
        r"{hour}{minute}{second}(\.?(?P<fraction>\d{3}|\d{6}))?(?!\d)",
        r"{hour}/{minute}[-_.m]?{second}s?(?![^/]*\d)(?!.*/)",
        r"(?P<hour>\d\d?)[-_.:]{minute}(?![-_.:]?\d)(?!.*/)",
        r"(?<=\d[-_T ]){hour}{minute}$",
    )
]
_JOINT = _pattern(r"[-_.,T @]{0,3}(at |um |à |a las )?")
_ZONE = _pattern(
    r"[-_ (]{0,2}(?P<utc>Z|UTC|GMT)(?![a-z])((?P<sign>[+-])(?P<hours>\d\d?)[:_.]?(?P<minutes>\d\d)?)?"
)
_OFFSET = _pattern(r" ?(?P<sign>[+-])(?P<hours>0\d|1[0-4])[:_-]?(?P<minutes>00|30|45)(?![-_.:]?\d)")
_EPOCH = _pattern(
    r"(?<![a-z\d])(?P<seconds>(1[2-9]|2[01])\d{8})(\.(\d{1,6})|(\d{3}|\d{6}))?(?![a-z\d])"
)
_EXTENSION = _pattern(r"\.[a-z][a-z\d]{1,4}$|\.26[45]$")


def times_in(path: str) -> list[PathTime]:
    """The time that a path states: none, one, or two if day and month could be swapped."""
    path = _EXTENSION.sub("", path)
    for layout in _LAYOUTS:
        if found := _pattern(layout.pattern).search(path):
            if layout.means == "nothing":
                return []
            zone = UTC if layout.means == "utc" else None
            source = f"the path, as {layout.recorder} writes it{' in UTC' if zone else ''}"
            return [PathTime(time, source) for time in _readings(found.groupdict(), zone)]
    name_at = path.rfind("/") + 1
    written = next(_written_times(path, name_at), [])
    if epoch := _epoch(path[name_at:], written):
        return [PathTime(epoch, "the Unix time in the file's name")]
    return written


def _epoch(name: str, written: list[PathTime]) -> datetime | None:
    """A long number is a time unless it is a date's digits, or disagrees with a written time."""
    for found in _EPOCH.finditer(name):
        time = datetime.fromtimestamp(float(f"{found['seconds']}.{found[4] or found[5] or 0}"), UTC)
        if written:
            apart = [abs(time.replace(tzinfo=None) - w.time.replace(tzinfo=None)) for w in written]
            # They may differ by a zone's offset, and by nothing else.
            if any(a < timedelta(hours=15) and (a.total_seconds() + 5) % 900 < 10 for a in apart):
                return time
        elif not found["seconds"].startswith("20") and time < datetime.now(UTC) + timedelta(days=2):
            return time
    return None


def _written_times(path: str, name_at: int) -> Iterator[list[PathTime]]:
    """Best first: the name's first date and time, then a folder's date with a time below it."""
    dates = [
        date
        for pattern in _DATES
        for start in range(len(path))
        if (date := pattern.match(path, start))
    ]
    dates.sort(key=lambda date: -path.count("/", 0, date.end()))
    for date in dates:
        in_name = date.end() > name_at
        joint = _JOINT.match(path, date.end())
        assert joint
        places = [joint.end()] if in_name else _places_below(path, date.end(), name_at)
        for place in places:
            for clock in filter(None, (pattern.match(path, place) for pattern in _CLOCKS)):
                if clock.end() <= name_at:
                    continue  # A folder's time is that of its first file at best.
                zone = _zone(path, clock.end(), joint[0])
                source = "the file's name" if date.start() >= name_at else "its folder and name"
                if times := _readings(date.groupdict() | clock.groupdict(), zone):
                    yield [PathTime(time, source) for time in times]


def _places_below(path: str, date_end: int, name_at: int) -> list[int]:
    """Where a time may start, given a date in a folder: next to it, or in the file's name."""
    if path[date_end].isdigit():
        return []
    # Six bare digits after a word are as likely a counter, so those must open the name.
    spelt = re.compile(r"(?<![\d.:-])(?<!\d_)\d\d([-_.:])\d\d\1\d\d(?!\d)")
    return [date_end + 1, name_at, *(found.start() for found in spelt.finditer(path, name_at))]


def _zone(path: str, place: int, joint: str) -> tzinfo | None:
    found = _ZONE.match(path, place)
    # After a dash, four digits are an offset only in ISO's own form: otherwise an end, or a count.
    if not found and (joint.upper() == "T" or path[place:].lstrip().startswith("+")):
        found = _OFFSET.match(path, place)
    if not found:
        return None
    offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    if offset > timedelta(hours=14):
        return UTC
    return timezone(-offset if found["sign"] == "-" else offset)


def _readings(parts: dict[str, str | None], zone: tzinfo | None) -> list[datetime]:
    def number(key: str) -> int:
        text = (parts.get(key) or "0").lower()
        return _MONTHS.index(text) + 1 if text in _MONTHS else int(text)

    hour, half = number("hour"), (parts.get("half") or "").lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    orders = [("month", "day")]
    if parts.get("one"):
        orders = [("one", "other"), ("other", "one")]
    microsecond = int((parts.get("fraction") or "").ljust(6, "0"))
    times = []
    for month, day in orders:
        with suppress(ValueError):
            date = (2000 + number("year") % 100, number(month), number(day))
            times.append(
                datetime(*date, hour, number("minute"), number("second"), microsecond, zone)
            )
    return sorted(set(times))
