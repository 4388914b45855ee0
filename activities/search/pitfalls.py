"""Ways of writing whose parts are each understood, but would together be misread."""

import re

from activities.search.dates import MONTH, ORDINAL, TO, WEEKDAY
from activities.search.ranges import OPEN_ENDED

_OPEN_ENDED = re.compile(rf"(?:{OPEN_ENDED}) ")
_JOINER = re.compile(r"\band\b|\bor\b|[,&+]")
_AND = r"(?:,| and| or| ?&) ?"
_BEFORE_A_NUMBER = re.compile(
    rf"(?:\b(?:at|by|about|from|last|latest|recent) |[<>] ?|\d{TO}"
    rf"|\b(?:{MONTH}|\d\d?{ORDINAL})(?: \d\d?{ORDINAL}?)?(?:{_AND}| ))$"
)
_AFTER_A_NUMBER = re.compile(
    rf"{TO}\d\d?\b(?![ /.:]\w)| (?:in the|at|this|last) (?:morning|afternoon|evening|night)"
    rf"|(?:{_AND}\d\d?{ORDINAL}?)+ (?:of )?{MONTH}\b"
)
_WITHOUT_HALF_OF_DAY = re.compile(r"(?<![\d:])[1-7]:\d\d(?![\d:]| ?[ap]\.?m)")


def may_not_be_a_room(text: str, at: int, end: int) -> bool:
    """A bare number is a room in "BP 12", but not in "BP at 12" or "last 5 falls"."""
    return text[at:end].isdecimal() and bool(
        _BEFORE_A_NUMBER.search(text[:at]) or _AFTER_A_NUMBER.match(text, end)
    )


def is_negated(text: str, at: int) -> bool:
    return bool(re.search(r"(?:^| )[-!]$", text[:at]))


def clash_of_dates(first: str, between: str, second: str) -> str:
    """Why the second date is not simply another to search, or nothing if it is."""
    if not _JOINER.search(between):
        return "Join them with “to” or “and”."
    if _OPEN_ENDED.match(first) or _OPEN_ENDED.match(second):
        return "Give the earlier first, and join them with “to”."
    lacks_month = any(
        re.fullmatch(rf"\d+{ORDINAL}", one) and re.search(MONTH, other)
        for one, other in ((first, second), (second, first))
    )
    lacks_week = re.fullmatch(WEEKDAY, first) and re.fullmatch(rf"{WEEKDAY} \w+ week", second)
    return "Give each in full." if lacks_month or lacks_week else ""


def bounds_at_a_time(date: str, between: str, time: str) -> bool:
    """As in "until 3 March 2pm", which is not 2pm on each of those days."""
    is_a_point = re.fullmatch(r"(?:at )?[\d:. ]+(?:[ap]\.?m\.?)?", time)
    return bool(_OPEN_ENDED.match(date) and is_a_point and not between.strip(" ,"))


def in_the_afternoon(time: str) -> str:
    """The other meaning of "2:30", or nothing if there is no doubt."""
    found = list(_WITHOUT_HALF_OF_DAY.finditer(time))
    if not found or re.search(r"\d ?[ap]\.?m", time):
        return ""
    return f"{time[: found[-1].end()]}pm{time[found[-1].end() :]}"
