"""Reads ranges of dates: "since Monday", "before March", "28 Dec to 2 Jan"."""

import re
from datetime import date
from itertools import product

from activities.search.dates import (
    BEFORE,
    DAY,
    EARLIEST,
    ORDINAL,
    TO,
    WEEKDAY,
    Days,
    Found,
    read_date,
)

OPEN_ENDED = r"since|after|before|until|till|up to|(?:to|by)(?= (?:the )?\d)"
_LEAD = re.compile(rf"({OPEN_ENDED}|from) (?:the )?")
_JOIN = re.compile(rf"(?:{TO}|(?P<before>{BEFORE}))(?:the )?")
_RELATIVE = re.compile(r"last|past|previous|this|today|tomorrow|yesterday|yday|ago|weekend")
_WITH_YEAR = re.compile(r"\d{4}|[-/.]\w+[-/.]\d\d")


def read_days(text: str, at: int, today: date) -> Found | None:
    """A date or a range of dates that starts at a place in folded text."""
    lead = _LEAD.match(text, at)
    word, begins = (lead[1], lead.end()) if lead else ("", at)
    if not (found := read_date(text, begins, today)):
        return None
    end, meanings = found
    if (join := _JOIN.match(text, end)) and (second := read_date(text, join.end(), today)):
        found_between = [
            Days(
                first.last + DAY if word == "after" else first.first,
                last.first - DAY if join["before"] else last.last,
            )
            for first, last in _ends(text[begins:end], text[join.end() : second[0]], today)
        ]
        return second[0], [days for days in found_between if days.first <= days.last]
    if word in ("since", "after"):
        firsts = [one.first if word == "since" else one.last + DAY for one in meanings]
        return end, [Days(first, max(first, today)) for first in firsts]
    if word not in ("", "from"):
        lasts = [one.first - DAY if word == "before" else one.last for one in meanings]
        return end, [Days(EARLIEST, last) for last in lasts if last >= EARLIEST]
    if word == "from" and not _RELATIVE.search(text, begins, end):
        # "Falls from 3 March" may mean that day, or every day since.
        since = [Days(one.first, today) for one in meanings if one.first == one.last < today]
        return end, meanings + since
    return found


def _ends(opening: str, closing: str, today: date) -> list[tuple[Days, Days]]:
    firsts, lasts = _read(opening, today), _read(closing, today)
    if _WITH_YEAR.search(closing) and lasts and not _RELATIVE.search(opening):
        firsts = _read(opening, max(lasts).last)
    elif firsts and not _RELATIVE.search(closing):
        # The end is the next such day, even if that is still to come.
        ahead = 300
        if re.fullmatch(WEEKDAY, closing):
            ahead = 6
        elif re.fullmatch(rf"\d+{ORDINAL}", closing):
            ahead = 27
        elif lasts and min(firsts) <= min(lasts) and not _WITH_YEAR.search(opening):
            ahead = (today - min(firsts).first).days
        lasts = _read(closing, min(firsts).first + DAY * ahead)
    # Two ends in figures are written the same way round.
    firsts, lasts = _same_way(firsts, closing), _same_way(lasts, opening)
    alike = len(firsts) == len(lasts)
    return list(zip(firsts, lasts, strict=True) if alike else product(firsts, lasts))


def _same_way(meanings: list[Days], other_end: str) -> list[Days]:
    """Meanings come day first, then month first. A figure over 12 at the other end tells which."""
    figures = re.match(r"(\d\d?)[-/.](\d\d?)\b", other_end)
    if figures and len(meanings) == 2 and max(map(int, figures.groups())) > 12:
        return [meanings[int(figures[2]) > 12]]
    return meanings


def _read(text: str, today: date) -> list[Days]:
    found = read_date(text, 0, today)
    return found[1] if found else []
