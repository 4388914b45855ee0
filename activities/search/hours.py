"""Reads times of day: "morning", "last night", "after 2pm", "9:00-11:30"."""

import re
from dataclasses import dataclass
from datetime import datetime, time

from activities.search.dates import BEFORE, COUNT, DAY, TO, Days, count_of, read_date
from monitoring import spans

DAY_MINUTES = 24 * 60
NEAR_MINUTES = 30
PARTS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 0), "night": (20, 8)}


@dataclass(frozen=True)
class Hours:
    opens: time
    closes: time

    def __str__(self) -> str:
        return f"{self.opens:%H:%M}–{self.closes:%H:%M}"

    @property
    def overnight(self) -> bool:
        return self.closes <= self.opens


_END = r"(?![^\W_]|[/:.]\d)"
_TIME = (
    r"(?:noon|midday|midnight|\d\d?(?:[:.]\d\d)? ?[ap]\.?m\.?|\d\d?:\d\d(?::\d\d)?"
    r"|(?:[01]\d|2[0-3])[0-5]\d(?: ?(?:hours|hrs|h))?)"
)
_PART = re.compile(
    rf"(?:(?P<which>this|last) |(?P<to>to)|over)?(?P<part>{'|'.join(PARTS)})s?{_END}"
)
_NIGHTS = re.compile(rf"(?:last|past) {COUNT} nights?{_END}", re.ASCII)
_RANGE = re.compile(
    rf"(?:(?:from|after) )?(?P<first>{_TIME}|\d\d?)(?:{TO}|{BEFORE})(?P<last>{_TIME}){_END}",
    re.ASCII,
)
_SINGLE = re.compile(
    rf"(?:(?P<word>after|since|from|before|until|by|around|at) )?(?P<time>{_TIME}){_END}", re.ASCII
)
_SINCE = re.compile(r"(?:since|after) (?:the )?")
_THEN = re.compile(r",? (?:at |on )?")


def read_since(text: str, at: int, now: datetime) -> tuple[int, datetime] | None:
    """A moment in both day and time: "since last night", "since 2pm yesterday"."""
    if not (lead := _SINCE.match(text, at)):
        return None
    days: list[Days] = []
    end, clock = lead.end(), None
    for _ in range(2):
        place = then.end() if (then := _THEN.match(text, end)) else end
        if not days and (dated := read_date(text, place, now.date())) and dated[1]:
            end, days = dated
        elif not clock and (found := _SINGLE.match(text, place)) and not found["word"]:
            end, clock = found.end(), _hours(_minutes(found["time"]), 0)
        elif not clock and lead[0].startswith("since") and _PART.match(text, place):
            end, clock, day = read_hours(text, place, now) or (end, None, None)
            days = days or ([day] if day else [])
    if not clock or len(days) != 1 or re.match(f"{TO}|{BEFORE}", text[end:]):
        return None
    return end, spans.local_time(days[0].first, clock.opens)


def read_hours(text: str, at: int, now: datetime) -> tuple[int, Hours | None, Days | None] | None:
    """Where it ends, its hours (none if there is no such time), and the day if it names one."""
    if found := _PART.match(text, at):
        opens, closes = PARTS[found["part"]]
        day = now.date()
        still_night = found["part"] == "night" and now.hour < closes
        if found["which"] == "last" or still_night:
            day -= DAY
        named = Days(day, day) if found["which"] or found["to"] else None
        if still_night and found["which"] == "last" and now.hour < 5:
            named = Days(day - DAY, day)  # In the small hours, it may be either night.
        return found.end(), Hours(time(opens), time(closes)), named
    if found := _NIGHTS.match(text, at):
        latest = now.date() - DAY
        days = Days(latest - DAY * max(count_of(found["count"]) - 1, 0), latest)
        return found.end(), Hours(*map(time, PARTS["night"])), days
    if found := _RANGE.match(text, at):
        first, last = _minutes(found["first"]), _minutes(found["last"])
        bare = re.fullmatch(r"[1-9]\d?(?::\d\d)?", found["first"]) and "m" in found["last"]
        if bare and first is not None and last is not None and first < 780:
            # The nearer of the two that it could be: "2-4pm", "10-6am".
            first = min(first % 720, first % 720 + 720, key=lambda it: (last - it - 1) % 1440)
        return found.end(), _hours(first, last), None
    if found := _SINGLE.match(text, at):
        minutes = _minutes(found["time"])
        if minutes is None:
            return found.end(), None, None
        today = Days(now.date(), now.date()) if found["word"] == "since" else None
        if found["word"] in ("after", "since", "from"):
            if today and minutes > now.hour * 60 + now.minute:
                yesterday = now.date() - DAY
                return found.end(), _hours(minutes, minutes), Days(yesterday, yesterday)
            return found.end(), _hours(minutes, 0), today
        if found["word"] in ("before", "until", "by"):
            return found.end(), _hours(0, minutes), None
        near = max(0, minutes - NEAR_MINUTES), min(DAY_MINUTES, minutes + NEAR_MINUTES)
        return found.end(), _hours(*near), None
    return None


def _minutes(text: str) -> int | None:
    if text in ("noon", "midday", "midnight"):
        return 0 if text == "midnight" else 720
    hour, minute = [*map(int, re.findall(r"\d\d?", text)), 0][:2]
    if "m" in text:
        if not 1 <= hour <= 12:
            return None
        hour = hour % 12 + 12 * ("p" in text)
    return hour * 60 + minute if minute < 60 and hour * 60 + minute <= DAY_MINUTES else None


def _hours(first: int | None, last: int | None) -> Hours | None:
    if first is None or last is None:
        return None
    return Hours(*(time(*divmod(minutes % DAY_MINUTES, 60)) for minutes in (first, last)))
