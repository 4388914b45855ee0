"""What pictures, playback and timelines take in their addresses."""

from datetime import UTC, date, datetime
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest

from activities.timeline.zoom import LEVELS
from monitoring import spans

_LAST_DAY = date(2200, 1, 1)
_LONGEST_STRIP_DAYS = 7


class Epoch(forms.FloatField):
    def __init__(self, required: bool = False) -> None:
        last = datetime(_LAST_DAY.year, 1, 1, tzinfo=UTC).timestamp()
        super().__init__(required=required, min_value=0, max_value=last)

    def clean(self, value: Any) -> datetime | None:
        seconds = super().clean(value)
        return None if seconds is None else spans.at(seconds)


class Query(forms.Form):
    @classmethod
    def read(cls, request: HttpRequest) -> dict[str, Any]:
        form = cls(request.GET)
        if not form.is_valid():
            raise BadRequest(
                " ".join(f"{name}: {faults[0]}" for name, faults in form.errors.items())
            )
        return form.cleaned_data


class TimelineQuery(Query):
    at = Epoch()
    zoom = forms.ChoiceField(choices=LEVELS, required=False)
    date = forms.DateField(required=False)

    def clean_date(self) -> object:
        day = self.cleaned_data["date"]
        if day and not 1970 < day.year < _LAST_DAY.year:
            raise forms.ValidationError(f"Give a year from 1971 to {_LAST_DAY.year - 1}.")
        return day


class PictureQuery(Query):
    at = Epoch()
    width = forms.IntegerField(required=False, min_value=64, max_value=1920)
    clear = forms.BooleanField(required=False)
    edges = forms.BooleanField(required=False)  # The room's straight edges, to draw by.
    slate = forms.BooleanField(required=False)  # Rather than 404, where there is no picture.


class StripQuery(Query):
    start = Epoch(required=True)
    end = Epoch(required=True)
    width = forms.IntegerField(min_value=4, max_value=2880)
    view = forms.ChoiceField(choices={"room": "Room", "table": "Table"})

    def clean_end(self) -> datetime:
        start, end = self.cleaned_data.get("start"), self.cleaned_data["end"]
        if start and not (start < end and (end - start).days < _LONGEST_STRIP_DAYS):
            raise forms.ValidationError(
                f"It must follow the start, by under {_LONGEST_STRIP_DAYS} days."
            )
        return end


class TrialQuery(Query):
    at = forms.FloatField(required=False, min_value=0, max_value=10**6)
