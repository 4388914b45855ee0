"""Reads dates as staff type them. A spelling that could mean two things gives both."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from django.utils.dates import MONTHS, WEEKDAYS

DAY = timedelta(days=1)
EARLIEST, LATEST = date(1970, 1, 2), date(2199, 12, 31)


@dataclass(frozen=True, order=True)
class Days:
    first: date
    last: date

    def __str__(self) -> str:
        if self.first == self.last:
            return f"{self.first:%A} {spell(self.first)}"
        if self.first == EARLIEST:
            return f"up to {spell(self.last)}"
        return f"{spell(self.first)} to {spell(self.last)}"


def spell(day: date) -> str:
    return f"{day.day} {MONTHS[day.month]} {day.year}"


def _any_start_of(names: list[str]) -> str:
    return "|".join(name[:size] for name in names for size in range(len(name), 2, -1))


_MONTHS = [str(name).lower() for name in MONTHS.values()]
_WEEKDAYS = [str(name).lower() for name in WEEKDAYS.values()]
CALENDAR_WORDS = (*_MONTHS, *_WEEKDAYS, "today", "yesterday", "week", "month")
_COUNTS = ["a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
MONTH = rf"(?P<month>{'|'.join(_MONTHS)}|sept|{'|'.join(name[:3] for name in _MONTHS)})\.?"
WEEKDAY = rf"(?P<weekday>{_any_start_of(_WEEKDAYS)}|weds)\.?"
COUNT = rf"(?P<count>\d{{1,4}}|{'|'.join(_COUNTS)})"
UNIT = r"(?P<unit>day|week|fortnight|month|year)s?"
ORDINAL = r"(?:st|nd|rd|th)"
NUMBER = rf"(?P<day>\d{{1,2}}){ORDINAL}?"
YEAR = r"(?:(?:,? ?|[-/.])(?P<year>(?:19|2[01])\d\d)|[-/](?P<short>\d\d))?"
TO = r" ?(?:-|to|until|till|through|thru) ?"
BEFORE = r",? (?:and |but )?before "
END = r"(?![^\W_]|[/:.]\d| ?[ap]m\b)"
Match = re.Match[str]


def count_of(text: str | None) -> int:
    if text and text.isdigit():
        return int(text)
    return max(1, _COUNTS.index(text or "a"))


def _month(found: Match) -> int:
    return [name[:3] for name in _MONTHS].index(found["month"][:3]) + 1


def _year(found: Match) -> int | None:
    text = found["year"] or found.groupdict().get("short")
    return (int(text) + 2000 * (len(text) == 2)) if text else None


def _on(year: int | None, month: int, day: int, today: date) -> list[Days]:
    """Without a year, the latest such date that is not in the future."""
    for candidate in [year] if year else range(today.year, today.year - 9, -1):
        with suppress(ValueError):
            found = date(candidate, month, day)
            if year or found <= today:
                return [Days(found, found)]
    return []


def _length(found: Match) -> relativedelta:
    count = count_of(found.groupdict().get("count"))
    if found["unit"] == "fortnight":
        return relativedelta(weeks=2 * count)
    return relativedelta(**{f"{found['unit']}s": count})  # type: ignore[arg-type]


def _whole(unit: str, day: date) -> list[Days]:
    if unit == "day":
        return [Days(day, day)]
    if unit == "month":
        return [Days(day.replace(day=1), day + relativedelta(day=31))]
    if unit == "year":
        return [Days(date(day.year, 1, 1), date(day.year, 12, 31))]
    monday = day - DAY * day.weekday()
    return [Days(monday, monday + 6 * DAY)]


def _named_day(found: Match, today: date) -> list[Days]:
    back = {"today": 0, "tomorrow": -1, "day before yesterday": 2}.get(found[0], 1)
    return _whole("day", today - DAY * back)


def _calendar(found: Match, today: date) -> list[Days]:
    return _whole(found["unit"], today if found["which"] == "this" else today - _length(found))


def _weekend(found: Match, today: date) -> list[Days]:
    saturday = today - DAY * ((today.weekday() - 5) % 7)
    if found[0].startswith("last") and today.weekday() >= 5:
        saturday -= 7 * DAY
    return [Days(saturday, saturday + DAY)]


def _weekday(found: Match, today: date) -> list[Days]:
    wanted = [name[:3] for name in _WEEKDAYS].index(found["weekday"][:3])
    if found["week"]:
        monday = today - DAY * (today.weekday() + 7 * (found["week"] == "last"))
        return _whole("day", monday + DAY * wanted)
    back = (today.weekday() - wanted) % 7
    return _whole("day", today - DAY * (back or 7 * (found["which"] == "last")))


def _figures(found: Match, today: date) -> list[Days]:
    first, second, year = int(found["first"]), int(found["second"]), _year(found)
    return list(dict.fromkeys(_on(year, second, first, today) + _on(year, first, second, today)))


def _year_first(found: Match, today: date) -> list[Days]:
    return _on(_year(found), int(found["number"]), int(found["day"]), today)


def _in_words(found: Match, today: date) -> list[Days]:
    return _on(_year(found), _month(found), int(found["day"]), today)


def _days_of_month(found: Match, today: date) -> list[Days]:
    return [
        Days(first.first, last.last)
        for first in _in_words(found, today)
        for last in _on(first.first.year, _month(found), int(found["until"]), today)
        if first <= last
    ]


def _whole_month(found: Match, today: date) -> list[Days]:
    (first,) = _on(_year(found), _month(found), 1, today)
    return _whole("month", first.first)


def _whole_year(found: Match, today: date) -> list[Days]:
    """Only a recent one: 2000 and 2130 are times of day."""
    year = int(found["year"])
    return _whole("year", date(year, 1, 1)) if 0 <= today.year - year < 10 else []


def _day_of_month(found: Match, today: date) -> list[Days]:
    months = (today - relativedelta(months=back) for back in range(3))
    days = [one for m in months for one in _on(m.year, m.month, int(found["day"]), today)]
    return [one for one in days if one.first <= today][:1]


_FULL_YEAR = r"(?P<year>(?:19|2[01])\d\d)"
_UNTIL = rf"{TO}(?P<until>\d{{1,2}}){ORDINAL}?"
_OF = r"(?:\.? of |\.? ?|[-/])"
_SPELLINGS: list[tuple[str, Callable[[Match, date], list[Days]]]] = [
    (r"today|yesterday|yday|tomorrow|day before yesterday", _named_day),
    (r"(?P<which>this|last|previous) (?P<unit>week|month|year)", _calendar),
    (
        rf"(?:last|past|previous) (?:{COUNT} ?)?{UNIT}",
        lambda found, today: [Days(today - _length(found) + DAY, today)],
    ),
    (rf"{COUNT} {UNIT} ago", lambda found, today: _whole(found["unit"], today - _length(found))),
    (r"(?:(?:last|this) )?weekend", _weekend),
    (rf"(?:(?P<which>last|this) )?{WEEKDAY}(?: (?P<week>last|this) week)?", _weekday),
    (rf"{_FULL_YEAR}(?P<mark>[-/.])(?P<number>\d\d?)(?P=mark)(?P<day>\d\d?)", _year_first),
    (rf"{_FULL_YEAR}(?P<number>\d\d)(?P<day>\d\d)", _year_first),
    (
        r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)",
        _figures,
    ),
    (r"(?P<first>\d\d?)/(?P<second>\d\d?)(?P<year>)", _figures),
    (rf"{NUMBER}{_UNTIL}{_OF}{MONTH}{YEAR}", _days_of_month),
    (rf"{MONTH} {NUMBER}{_UNTIL}{YEAR}", _days_of_month),
    (rf"{NUMBER}{_OF}{MONTH}{YEAR}", _in_words),
    (rf"{MONTH}[ -]?(?:the )?{NUMBER}{YEAR}", _in_words),
    (rf"{_FULL_YEAR}[ -]{MONTH}[ -]{NUMBER}", _in_words),
    (rf"{MONTH}(?:,? {_FULL_YEAR})?", _whole_month),
    (
        rf"{_FULL_YEAR}[-/](?P<number>0[1-9]|1[0-2])",
        lambda found, _: _whole("month", date(int(found["year"]), int(found["number"]), 1)),
    ),
    (_FULL_YEAR, _whole_year),
    (rf"(?P<day>\d\d?){ORDINAL}", _day_of_month),
]
_PATTERNS = [(re.compile(f"(?:{pattern}){END}", re.ASCII), read) for pattern, read in _SPELLINGS]
_LEADING_WEEKDAY = re.compile(rf"{WEEKDAY},? (?:the )?")
Found = tuple[int, list[Days]]  # Where it ends, and its meanings: none if there is no such date.


def read_date(text: str, at: int, today: date) -> Found | None:
    """A day, week, month or year that starts at a place in folded text."""
    weekday = _LEADING_WEEKDAY.match(text, at)
    if weekday and (dated := _longest(text, weekday.end(), today)):
        end, meanings = dated
        if re.search(r"\d", text[at:end]) and all(one.first == one.last for one in meanings):
            name = weekday["weekday"][:3]
            return end, [m for m in meanings if _WEEKDAYS[m.first.weekday()].startswith(name)]
    return _longest(text, at, today)


def _longest(text: str, at: int, today: date) -> Found | None:
    matches = [(found, read) for pattern, read in _PATTERNS if (found := pattern.match(text, at))]
    if not matches:
        return None
    found, read = max(matches, key=lambda pair: pair[0].end())
    try:
        meanings = read(found, today)
    except ValueError, OverflowError:  # Such as 9999 years ago.
        meanings = []
    return found.end(), [m for m in meanings if EARLIEST <= m.first <= m.last <= LATEST]
