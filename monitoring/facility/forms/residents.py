"""Forms for residents, their stays and their consent."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from monitoring.accounts.models import User
from monitoring.facility import stays
from monitoring.facility.models import Consent, Resident, Room, Stay
from monitoring.forms import DatePicker, MomentField


class RoomField(forms.ModelChoiceField):
    def label_from_instance(self, room: Any) -> str:
        return f"{room}, {room.unit}"


class ResidentForm(forms.ModelForm):
    class Meta:
        model = Resident
        fields = (
            "first_name",
            "last_name",
            "born",
            "reference",
            "alert_leaving_bed",
            "alert_out_of_sight_minutes",
            "alert_overdue_care",
        )
        widgets = {"born": DatePicker()}
        help_texts = {"alert_out_of_sight_minutes": "Leave empty for no such alert."}

    def clean_born(self) -> Any:
        born = self.cleaned_data["born"]
        if born and not (born.year >= 1900 and born <= timezone.localdate()):
            raise ValidationError("Check the year.")
        return born

    def clean_reference(self) -> str:
        reference = self.cleaned_data["reference"]
        if reference and Resident.objects.filter(reference=reference).exclude(pk=self.instance.pk):
            raise ValidationError("Another resident has this record number.")
        return reference

    def clean_alert_out_of_sight_minutes(self) -> int | None:
        minutes = self.cleaned_data["alert_out_of_sight_minutes"]
        if minutes is not None and not 1 <= minutes <= 720:
            raise ValidationError("Give 1 to 720 minutes, or leave it empty.")
        return minutes


class GuardedForm(forms.Form):
    """A change that could delete footage. Only if it would does the form ask about that."""

    may_erase = forms.BooleanField(
        label="Yes, delete that footage", required=False, widget=forms.HiddenInput
    )

    def __init__(self, data: Any, user: User, stay: Stay, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        self.user, self.stay = user, stay

    def apply(self, may_erase: bool) -> None:
        raise NotImplementedError

    def submit(self) -> bool:
        if not self.is_valid():
            return False
        try:
            with transaction.atomic():
                self.apply(self.cleaned_data["may_erase"])
        except ValidationError as error:
            self.add_error(None, error)
            if error.code == stays.ERASES:
                self.fields["may_erase"].widget = forms.CheckboxInput()
        return not self.errors


class ConsentForm(GuardedForm):
    given_by = forms.CharField(
        label="Consent given by", max_length=150, help_text="The resident, or who may act for them."
    )
    consent_start = MomentField(label="Consent from")
    clear_viewing = forms.BooleanField(
        label="Also to unmasked viewing by a supervisor",
        required=False,
        help_text="Each such viewing needs a reason, and is logged. Hygiene is never unmasked.",
    )

    def consent(self) -> Consent | None:
        data = self.cleaned_data
        start = data["consent_start"] or data["start"]
        given = Consent(given_by=data["given_by"], start=start, clear_viewing=data["clear_viewing"])
        return given if given.given_by else None

    def apply(self, may_erase: bool) -> None:
        if consent := self.consent():
            stays.give_consent(self.stay, consent, self.user, may_erase=may_erase)


class WithdrawalForm(GuardedForm):
    scope = forms.ChoiceField(
        label="Withdraw consent to",
        choices=[("all", "All monitoring"), ("clear", "Unmasked viewing only, at once")],
        initial="all",
        widget=forms.RadioSelect,
    )
    end = MomentField(label="Monitoring stops", required=False, help_text="Leave empty for now.")

    def apply(self, may_erase: bool) -> None:
        if self.cleaned_data["scope"] == "clear":
            stays.withdraw_clear_viewing(self.stay, self.user)
        else:
            when = self.cleaned_data["end"] or timezone.now()
            stays.withdraw_consent(self.stay, when, self.user, may_erase=may_erase)


class StayForm(GuardedForm):
    room = RoomField(Room.objects.none())
    bed = forms.CharField(max_length=20, required=False, help_text="In a shared room: A, B…")
    start = MomentField(label="Moved in", help_text="Only footage from then on counts as theirs.")
    end = MomentField(label="Moved out", required=False, help_text="Leave empty while they stay.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        rooms = Room.objects.visible_to(self.user).select_related("unit")
        self.fields["room"].queryset = rooms  # type: ignore[attr-defined]

    def consent(self) -> Consent | None:
        return None

    def apply(self, may_erase: bool) -> None:
        for field in ("room", "bed", "start", "end"):
            if not self.stay.pk or field in self.changed_data:  # The picker drops seconds.
                setattr(self.stay, field, self.cleaned_data[field])
        stays.save_stay(self.stay, self.user, self.consent(), may_erase=may_erase)


class MoveInForm(StayForm, ConsentForm):
    """A stay together with its consent, so that no footage is refused between the two."""

    field_order = ("room", "bed", "start", "end")
    consent = ConsentForm.consent

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        given_by, start = self.fields["given_by"], self.fields["consent_start"]
        given_by.required = start.required = False
        given_by.help_text = f"{given_by.help_text} While it is empty, the room is not monitored."
        start.help_text = "Leave empty for the time of moving in."

    def clean(self) -> None:
        data = self.cleaned_data
        if not data.get("given_by") and (data.get("clear_viewing") or data.get("consent_start")):
            self.add_error("given_by", "Say who gave this consent.")
