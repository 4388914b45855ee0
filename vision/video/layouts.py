"""Recorders' paths that no general pattern can read: which clock they use, or what numbers mean.

Each pattern is searched for in the path without its extension. `{year}` and its like stand for a
field's digits: see `path_times`.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Layout:
    recorder: str
    pattern: str
    means: Literal["start", "utc", "end", "nothing"] = "start"


_YMD, _HMS = "{year}{month}{day}", "{hour}{minute}{second}"
_DASHED_HMS = "{hour}-{minute}-{second}"

LAYOUTS = [
    Layout("Frigate", r"{year}-{month}-{day}/{hour}/[^/]+/{minute}\.{second}$", "utc"),
    Layout("an older Frigate", r"{year}-{month}/{day}/{hour}/[^/]+/{minute}\.{second}$"),
    Layout("Pixel", rf"(^|/)PXL_{_YMD}_{_HMS}(?P<fraction>\d{{3}})[^/]*$", "utc"),
    Layout("OneDrive", rf"(^|/){_YMD}_{_HMS}(?P<fraction>\d{{3}})_iOS[^/]*$", "utc"),
    Layout("Blink", rf"(^|/){{yy}}-{{month}}-{{day}}/{_DASHED_HMS}_[^/]*_\d{{3}}$", "utc"),
    Layout("ZoneMinder", r"/{yy}/{month}/{day}/{hour}/{minute}/{second}/\d+-video[^/]*$"),
    Layout("Wyze", rf"(^|/){_YMD}/{{hour}}/{{minute}}$"),
    Layout("Yi", r"{year}Y{month}M{day}D{hour}H/(E\d)?{minute}M{second}S\d{0,2}$"),
    Layout("Xiaomi", rf"(^|/){_YMD}{{hour}}/{{minute}}M{{second}}S$"),
    Layout("Reolink", rf"(^|/)0\d{_YMD}{_HMS}$"),
    Layout("Axis", rf"(^|/|[a-z]){{yy}}-{{month}}-{{day}}_{_DASHED_HMS}-\d\d$"),
    Layout("CamHi", rf"(^|/)[AP]{{yy}}{{month}}{{day}}_{_HMS}_\d{{6}}$"),
    Layout(
        "UniFi Protect",
        r" (?P<month>\d\d?)-(?P<day>\d\d?)-{year}, (?P<hour>\d\d?)\.{minute}\.{second}"
        r"((?P<half>[ap])m|(?= GMT))(?=[^/]*$)",
    ),
    Layout(
        "UniFi Protect Backup",
        rf"/{{year}}-{{month}}-{{day}}T{_DASHED_HMS} (motion|ring|smartDetect)[^/]*$",
        "end",
    ),
    # Named when they were sent or saved, which may be days after they were filmed.
    Layout("a messaging app", r"(^|/)(WhatsApp Video |signal-\d{4}-)[^/]*$", "nothing"),
]
