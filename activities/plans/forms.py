"""Forms for plan lines, absences and answers."""

from datetime import date, time, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR

from activities.models import Absence, Answer, PlanLine
from activities.models.plans import EVERY_DAY
from activities.plans.editing import last_day_of
from activities.plans.schedule import LATEST, window
from monitoring.facility.models import ActivityType, Resident
from monitoring.formatting import duration
from monitoring.forms import FURTHEST_AHEAD, DatePicker, MomentField, TimePicker

VISIT = "visit"
INTERVALS = (15, 30, 60, 90, 120, 180, 240, 360, 480, 720)


class DayField(forms.DateField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(widget=DatePicker(), **{"required": False, **kwargs})

    def validate(self, value: date | None) -> None:
        super().validate(value)
        if value and not date(1971, 1, 1) < value < timezone.localdate() + FURTHEST_AHEAD:
            raise ValidationError("Check the year.")


class ClockField(forms.TimeField):
    def __init__(self, **kwargs: Any) -> None:
        formats = ["%H:%M", "%H:%M:%S"]
        super().__init__(widget=TimePicker(), input_formats=formats, required=False, **kwargs)


class LineForm(forms.Form):
    care = forms.ChoiceField(label="What is due")
    every_minutes = forms.TypedChoiceField(
        label="How often",
        choices=[("", "Once in the window")]
        + [(minutes, f"Once in every {duration(minutes * 60)}") for minutes in INTERVALS],
        coerce=int,
        empty_value=None,
        required=False,
    )
    opens = ClockField(label="From")
    closes = ClockField(label="Until")
    weekdays = forms.MultipleChoiceField(
        label="On",
        choices=[(str(day), name) for day, name in WEEKDAYS_ABBR.items()],
        initial=list(EVERY_DAY),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one day."},
    )
    late_minutes = forms.IntegerField(
        label="Still counts, as late, for (minutes)",
        initial=60,
        min_value=0,
        max_value=LATEST // timedelta(minutes=1),
    )
    note = forms.CharField(label="Note for staff", max_length=200, required=False)
    first_day = DayField(label="First day", help_text="Leave empty to start straight away.")
    last_day = DayField(label="Last day", help_text="Leave empty to carry on.")

    def __init__(self, data: Any, resident: Resident, old: PlanLine | None = None) -> None:
        initial = {}
        if old:
            copied = ("every_minutes", "opens", "closes", "late_minutes", "note")
            initial = {name: getattr(old, name) for name in copied} | {
                "care": old.activity_type_id or VISIT,
                "weekdays": list(old.weekdays),
                "last_day": last_day_of(old),
            }
        super().__init__(data, initial=initial)
        self.resident = resident
        kinds = [*ActivityType.objects.values_list("pk", "label"), (VISIT, "Visit")]
        self.fields["care"].choices = kinds  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.errors:
            return
        said = self.cleaned_data
        if (said["opens"] is None) != (said["closes"] is None):
            raise ValidationError("Give both times, or leave both empty for the whole day.")
        if said["first_day"] and said["last_day"] and said["last_day"] < said["first_day"]:
            raise ValidationError("The last day comes before the first.")
        self.line = PlanLine(
            resident=self.resident,
            activity_type_id=None if said["care"] == VISIT else int(said["care"]),
            opens=(said["opens"] or time.min).replace(second=0),
            closes=(said["closes"] or time.min).replace(second=0),
            weekdays="".join(sorted(set(said["weekdays"]))),
            **{name: said[name] for name in ("every_minutes", "late_minutes", "note")},
        )
        with timezone.override("UTC"):
            start, end = window(self.line, date(2001, 1, 1))
        if timedelta(minutes=said["every_minutes"] or 0) > end - start:
            raise ValidationError(f"The window lasts only {duration(end - start)}.")


class AbsenceForm(forms.ModelForm):
    start = MomentField(label="Leaves")
    end = MomentField(label="Returns", required=False, help_text="Leave empty if not known yet.")

    class Meta:
        model = Absence
        fields = ("start", "end", "reason")
        help_texts = {"reason": "Such as “Hospital” or “Out with family”."}


class AnswerForm(forms.Form):
    outcome = forms.ChoiceField(choices=[*Answer.Outcome.choices, ("undo", "")], required=False)
    event = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    time = ClockField()
    note = forms.CharField(max_length=300, required=False)

    def clean(self) -> None:
        said = self.cleaned_data
        if not self.errors and not said["outcome"] and not said["event"]:
            raise ValidationError("Choose what happened.")
        if not self.errors and said["outcome"] == Answer.Outcome.GIVEN and said["time"] is None:
            raise ValidationError("Say at what time it was given.")
