from typing import Any

from django import forms

from activities.models import Event, FallReview
from monitoring.accounts.models import User
from monitoring.facility.forms.residents import RoomField
from monitoring.facility.models import Resident, Room, Stay
from monitoring.forms import MomentPicker, check_year

Outcome = FallReview.Outcome


class FindingsForm(forms.Form):
    outcome = forms.ChoiceField(
        label="What happened?", choices=Outcome.choices, widget=forms.RadioSelect
    )
    injury = forms.CharField(max_length=2000, required=False, widget=forms.Textarea)
    action = forms.CharField(
        label="Action taken", max_length=2000, required=False, widget=forms.Textarea
    )

    @property
    def findings(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in FindingsForm.base_fields}


class ReviewForm(FindingsForm):
    """It asks who fell only where there is a doubt."""

    def __init__(self, data: Any, fall: Event) -> None:
        said = FallReview.objects.filter(event=fall).values(*self.base_fields).first() or {}
        super().__init__(data, initial={**said, "resident": fall.resident_id})
        stays = Stay.objects.during(fall.start, fall.end).filter(room=fall.room_id)
        lived_there = Resident.objects.filter(pk__in=stays.values("resident"))
        if any(resident != fall.resident for resident in lived_there):
            self.fields["resident"] = forms.ModelChoiceField(
                lived_there, label="Who was it?", required=False, empty_label="Not known"
            )
            self.order_fields(["outcome", "resident"])


class MissedFallForm(FindingsForm):
    field_order = ["room", "resident", "start", "minutes"]
    room = RoomField(Room.objects.none())
    resident = forms.ModelChoiceField(
        Resident.objects.none(),
        required=False,
        empty_label="Whoever lived in the room",
        help_text="Choose one if the room is shared.",
    )
    start = forms.DateTimeField(
        label="When they fell, or were found", widget=MomentPicker(), validators=[check_year]
    )
    minutes = forms.IntegerField(
        label="Minutes on the floor, if known", min_value=0, max_value=24 * 60, required=False
    )
    outcome = forms.ChoiceField(
        label="What happened?",
        choices=[(each.value, each.label) for each in (Outcome.FALL, Outcome.LOWERED)],
        initial=Outcome.FALL,
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        fields["room"].queryset = Room.objects.visible_to(user).select_related("unit")
        fields["resident"].queryset = Resident.objects.visible_to(user)
