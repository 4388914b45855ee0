"""The browser's own date, time and file pickers, for every form."""

from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Any

from django import forms
from django.utils import timezone

EARLIEST = datetime(1950, 1, 1, tzinfo=UTC)
FURTHEST_AHEAD = timedelta(days=3650)
WIDEST_OFFSET = timedelta(hours=14)  # PostgreSQL refuses much more.

DatePicker = partial(forms.DateInput, {"type": "date"}, "%Y-%m-%d")
TimePicker = partial(forms.TimeInput, {"type": "time"}, "%H:%M")
MomentPicker = partial(forms.DateTimeInput, {"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
SecondPicker = partial(
    forms.DateTimeInput, {"type": "datetime-local", "step": 1}, "%Y-%m-%dT%H:%M:%S"
)


def check_year(when: date) -> None:
    if not 2000 <= when.year < 2200:
        raise forms.ValidationError(f"Check the year: it reads {when.year}.")
    _check_offset(when)


def _check_offset(when: date | None) -> None:
    if isinstance(when, datetime) and abs(when.utcoffset() or timedelta(0)) > WIDEST_OFFSET:
        raise forms.ValidationError("Check the offset from UTC: no place has that one.")


class MomentField(forms.DateTimeField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(widget=MomentPicker(), **kwargs)

    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value and not EARLIEST < value < timezone.now() + FURTHEST_AHEAD:
            raise forms.ValidationError("Check the year.")
        _check_offset(value)


class SeveralFilesInput(forms.FileInput):
    allow_multiple_selected = True


class SeveralFiles(forms.FileField):
    widget = SeveralFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or ()]
