"""Reads cells as people type them and as spreadsheets rewrite them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from decimal import Decimal

from dateutil import parser
from django.core.exceptions import ValidationError
from django.utils import timezone

from monitoring.facility.words import key

SERIAL_DAY_ZERO = date(1899, 12, 30)
_DAY_AND_MONTH = re.compile(r"(\d\d?) ?[./-] ?(\d\d?) ?[./-] ?\d{2,4}\b")
_NOTHING = {"", "na", "none", "null", "unknown", "tbc", "tbd"}
_NO = _NOTHING | {"no", "n", "false", "0"}
_YES = {"yes", "y", "true", "1", "x"}
_NOT_CONSENT = {"no", "not", "none", "nobody", "refused", "declined", "pending", "withdrawn"}
_NOT_CONSENT |= {"awaiting", "waiting", "revoked", "denied"}


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """What the file's own dates show: 24/03/1938 can be read only one way."""
    found = [match for cell in cells if (match := _DAY_AND_MONTH.match(cell))]
    day_first, month_first = (any(int(match[place]) > 12 for match in found) for place in (1, 2))
    return None if day_first == month_first else day_first


def read_date(cell: str, day_first: bool | None, *, years_ahead: int = 1) -> date | None:
    if key(cell) in _NOTHING:
        return None
    numbers = _DAY_AND_MONTH.match(cell)
    pair = {int(numbers[1]), int(numbers[2])} if numbers else set()
    if day_first is None and len(pair) == 2 and max(pair) <= 12:
        raise ValidationError(f"“{cell}” can be read two ways. Choose the order of dates.")
    latest = timezone.localdate().year + years_ahead
    try:
        day = _parse(cell, bool(numbers and day_first))
        if str(day.year) not in cell and not cell.replace(".", "").isdigit():
            day = day.replace(year=latest - (latest - day.year) % 100)  # It had two digits.
    except ValueError, ArithmeticError:
        raise ValidationError(f"“{cell}” is not a date. Write it like 1938-03-24.") from None
    if not 1900 <= day.year <= latest:
        raise ValidationError(f"Check the year of “{cell}”.")
    return day


def _parse(cell: str, day_first: bool) -> date:
    if re.fullmatch(r"\d{4,5}(\.\d+)?", cell):
        if 1900 <= float(cell) <= 2100:
            raise ValueError("only a year")
        return SERIAL_DAY_ZERO + timedelta(days=int(float(cell)))
    # Two different defaults show up a part that is missing.
    one, other = (
        parser.parse(cell, default=default, dayfirst=day_first, ignoretz=True).date()
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if one != other:
        raise ValueError("incomplete")
    return one


def read_label(cell: str, what: str) -> str:
    """A room, bed or record number. “12.0” is 12, but 1.10 and 00412 are names."""
    if re.fullmatch(r"(?i)#.*[!?]|#N/A|#{2,}|nan|-?inf(inity)?", cell):
        raise ValidationError(f"The {what} is “{cell}”, a spreadsheet’s error.")
    if re.fullmatch(r"\d+\.0+|\d(\.\d+)?[eE]\+\d\d?|\d\.\d+[eE]\d", cell):
        return f"{Decimal(cell).normalize():f}"
    return "" if key(cell) in _NOTHING else cell


def read_room(cell: str) -> str:
    return read_label(re.sub(r"(?i)^(room|rm\.?) ?(?=\d)", "", cell), "room")


def read_name(cells: dict[str, str]) -> tuple[str, str]:
    first, last, whole = cells["first_name"], cells["last_name"], cells["name"]
    if last:
        first = first or whole.removesuffix(last).strip()  # Beside “Surname”, “Name” is the rest.
    elif "," in whole:
        last, first = (part.strip() for part in whole.split(",", 1))
    elif whole:
        first, _, last = whole.rpartition(" ")
    if not (first and last):
        raise ValidationError("It needs a first and a last name.")
    return first, last


def read_yes(cell: str) -> bool:
    if key(cell) not in _YES | _NO:
        raise ValidationError(f"“{cell}” should be yes or no.")
    return key(cell) in _YES


def read_consenter(cell: str) -> str:
    """A note such as “refused” must never pass for the name of someone who consented."""
    if key(cell) in _NO or _NOT_CONSENT & {key(word) for word in cell.split()}:
        return ""
    if key(cell) in _YES or not any(map(str.isalpha, cell)):
        raise ValidationError(f"“{cell}” does not say who gave consent. Give their name.")
    return cell
