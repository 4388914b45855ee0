"""The browser's own date and time pickers, for every form."""

from functools import partial

from django import forms

DatePicker = partial(forms.DateInput, {"type": "date"}, "%Y-%m-%d")
TimePicker = partial(forms.TimeInput, {"type": "time"}, "%H:%M")
MomentPicker = partial(forms.DateTimeInput, {"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
SecondPicker = partial(
    forms.DateTimeInput, {"type": "datetime-local", "step": 1}, "%Y-%m-%dT%H:%M:%S"
)
