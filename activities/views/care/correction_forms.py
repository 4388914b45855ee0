from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone

from activities.models import Correction, Event
from monitoring import spans
from monitoring.accounts.models import User
from monitoring.facility.models import ActivityType, Resident, Room, Stay
from monitoring.formatting import moment
from monitoring.forms import MomentPicker, SecondPicker

Action = Correction.Action


class NearField(forms.DateTimeField):
    """When the clocks go back an hour repeats, and this takes the pass nearer its first value."""

    def to_python(self, value: Any) -> datetime | None:
        zone = timezone.get_current_timezone()
        with timezone.override("UTC"):
            typed = super().to_python(value)
        if not typed:
            return None
        if not 1971 < typed.year < 2200:
            raise ValidationError("Check the year.")
        passes = [spans.local_time(typed.date(), typed.time().replace(fold=n)) for n in (0, 1)]
        if passes[0].astimezone(zone).time() != typed.time():
            raise ValidationError("The clocks went forward then, and skipped that time.")
        return min(passes, key=lambda when: abs(when - self.initial))


class CorrectionForm(forms.Form):
    action = forms.ChoiceField(choices=[each for each in Action.choices if each[0] != Action.ADD])
    activity_type = forms.ModelChoiceField(ActivityType.objects, label="It was", required=False)
    start = NearField(widget=SecondPicker(), required=False)
    end = NearField(widget=SecondPicker(), required=False)
    resident = forms.ModelChoiceField(Resident.objects, required=False)
    reason = forms.CharField(max_length=500, required=False)

    def __init__(self, data: Any, event: Event) -> None:
        super().__init__(data, auto_id="correct-%s")
        self.fields["start"].initial, self.fields["end"].initial = event.start, event.end
        self.fields["resident"].queryset = occupants(event)  # type: ignore[attr-defined]

    def clean(self) -> None:
        needed = {Action.RELABEL: ["activity_type"], Action.RETIME: ["start", "end"]}
        for name in needed.get(self.cleaned_data.get("action"), []):  # type: ignore[arg-type]
            if name not in self.errors and not self.cleaned_data[name]:
                self.add_error(name, "This is needed.")


def occupants(event: Event) -> Any:
    stays = Stay.objects.during(event.start, event.end).filter(room=event.room_id)
    return Resident.objects.filter(pk__in=stays.values("resident"))


class AddForm(forms.Form):
    activity_type = forms.ModelChoiceField(ActivityType.objects, label="What", empty_label=None)
    whose = forms.ChoiceField(label="For")
    start = NearField(label="Started", widget=MomentPicker())
    minutes = forms.IntegerField(label="Took (minutes)", initial=5, min_value=1, max_value=1440)
    reason = forms.CharField(label="Note", max_length=500, required=False)

    def __init__(
        self, data: Any, user: User, start: datetime, resident: int | None, room: int | None
    ) -> None:
        if room and not resident:
            stays = Stay.objects.visible_to(user).during(start, start).filter(room=room)
            resident = stays[0].resident_id if len(stays) == 1 else None
        whose = f"resident-{resident}" if resident else f"room-{room}" if room else ""
        super().__init__(data, initial={"whose": whose})
        self.user, self.fields["start"].initial = user, start
        people = Resident.objects.visible_to(user)
        rooms = Room.objects.visible_to(user).select_related("unit")
        self.fields["whose"].choices = [  # type: ignore[attr-defined]
            ("", "Choose…"),
            ("A resident", [(f"resident-{each.pk}", str(each)) for each in people]),
            ("A room", [(f"room-{each.pk}", f"{each}, {each.unit}") for each in rooms]),
        ]

    def clean(self) -> None:
        if self.errors:
            return
        said = self.cleaned_data
        start, (kind, pk) = said["start"], said["whose"].split("-")
        # Care is often recorded as it begins.
        said["end"] = max(start, min(start + timedelta(minutes=said["minutes"]), timezone.now()))
        if kind == "room":
            said["room"], said["resident"] = Room.objects.get(pk=pk), None
            return
        stay = Stay.objects.visible_to(self.user).during(start, start).filter(resident=pk).last()
        if not stay:
            resident = Resident.objects.get(pk=pk)
            raise ValidationError(f"{resident} was in none of your rooms on {moment(start)}.")
        said["room"], said["resident"] = stay.room, stay.resident
