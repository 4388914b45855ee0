"""Forms for the home, its units, rooms and cameras."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.exceptions import ValidationError

from monitoring.facility.models import Camera, Home, Room, Unit
from monitoring.facility.sources import stream_address, watched_folder
from monitoring.facility.stays import bed_name
from monitoring.forms import TimePicker

MAX_DAYS = 3650
SHIFTS = ("morning_starts", "evening_starts", "night_starts")


@cache
def _zones() -> list[tuple[str, str]]:
    return [(key, key.replace("_", " ")) for key in sorted(available_timezones() - {"localtime"})]


class HomeForm(forms.ModelForm):
    timezone = forms.ChoiceField(
        label="Time zone", choices=_zones, help_text="Every time is shown and typed on this clock."
    )
    footage_days = forms.IntegerField(
        label="Days to keep footage",
        min_value=1,
        max_value=MAX_DAYS,
        help_text="Counted from import. The half hour around a fall, and holds, are kept longer.",
    )
    picture_days = forms.IntegerField(
        label="Days to keep pictures",
        min_value=1,
        max_value=MAX_DAYS,
        help_text="Strips and keyframes. The records of care and falls stay.",
    )
    shorten = forms.BooleanField(
        label="Yes, delete what is older", required=False, widget=forms.HiddenInput
    )

    class Meta:
        model = Home
        fields = ("name", "timezone", *SHIFTS, "footage_days", "picture_days")
        widgets = {shift: TimePicker() for shift in SHIFTS}

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        data = self.cleaned_data
        morning, evening, night = (data[shift] for shift in SHIFTS)
        if not (morning < evening < night or night < morning < evening):
            self.add_error("night_starts", "The shifts must follow: morning, evening, night.")
        if data["picture_days"] < data["footage_days"]:
            self.add_error("picture_days", "Keep pictures at least as long as footage.")
        if self.errors:
            return
        shorter = any(data[days] < self.initial[days] for days in ("footage_days", "picture_days"))
        if shorter and not data["shorten"] and Camera.objects.filter(recordings__gt=0).exists():
            self.fields["shorten"].widget = forms.CheckboxInput()
            raise ValidationError("A shorter time deletes what is older, for good. Confirm below.")


class UnitForm(forms.ModelForm):
    class Meta:
        model = Unit
        fields = ("name",)

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if Unit.objects.filter(name__iexact=name).exclude(pk=self.instance.pk).exists():
            raise ValidationError("There is a unit of that name already.")
        return name


class RoomForm(forms.ModelForm):
    first_unit = forms.CharField(
        label="Unit",
        max_length=100,
        help_text="The wing or floor that it is on, such as Garden. Staff see only their units.",
    )

    class Meta:
        model = Room
        fields = ("name", "unit")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        units = Unit.objects.all()
        del self.fields["first_unit" if units else "unit"]
        if len(units) == 1:
            self.initial["unit"] = units[0].pk

    def clean(self) -> None:
        name, unit = self.cleaned_data.get("name"), self.cleaned_data.get("unit")
        if name and unit and unit.rooms.filter(name__iexact=name).exclude(pk=self.instance.pk):
            self.add_error("name", f"{unit} has a room of that name already.")

    def save(self, commit: bool = True) -> Room:
        if name := self.cleaned_data.get("first_unit"):
            self.instance.unit = Unit.objects.get_or_create(name=name)[0]
        return super().save(commit)


class WriteOnlyInput(forms.TextInput):
    def format_value(self, value: Any) -> None:
        return None


class CameraForm(forms.ModelForm):
    address = forms.CharField(
        label="Stream address",
        required=False,
        widget=WriteOnlyInput({"autocomplete": "off", "spellcheck": "false"}),
        help_text="From the camera’s manual, such as rtsp://192.168.1.20:554/stream1.",
    )
    stream_user = forms.CharField(
        label="Camera’s username", required=False, widget=forms.TextInput({"autocomplete": "off"})
    )
    stream_password = forms.CharField(
        label="Camera’s password",
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Neither it nor the whole address is ever shown again.",
    )
    clock_zone = forms.ChoiceField(
        label="Time zone of its clock",
        required=False,
        choices=lambda: [("", "The same as the home’s"), *_zones()],
        help_text="For the times in its file names.",
    )
    field_order = ("name", "source", "folder", "address", "stream_user", "stream_password")

    class Meta:
        model = Camera
        fields = ("name", "source", "folder", "clock_zone", "table_bed", "active")
        labels = {"source": "Its footage comes from", "active": "In use"}
        widgets = {"source": forms.RadioSelect}
        help_texts = {
            "folder": "Where the recorder writes, on the server. Wardlight changes nothing there.",
            "table_bed": "In a shared room, care at this table counts for that bed’s resident.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if host := self.instance.stream_host:
            self.fields["address"].help_text = f"Leave empty to keep the one at {host}."

    def clean_table_bed(self) -> str:
        return bed_name(self.cleaned_data["table_bed"])

    def clean(self) -> None:
        data, camera = self.cleaned_data, self.instance
        saved, folder = camera.stream_url, data.get("folder", "")
        camera.stream_url = data["folder"] = ""
        if data.get("source") == Camera.Source.FOLDER:
            try:
                # A camera can be switched off even when its folder has gone.
                unchanged = not data["active"] and folder == camera.folder
                data["folder"] = folder if unchanged else watched_folder(folder, camera)
            except ValidationError as error:
                self.add_error("folder", error)
        elif data.get("source") == Camera.Source.STREAM:
            sign_in = data.get("stream_user", ""), data.get("stream_password", "")
            try:
                camera.stream_url = stream_address(data.get("address") or saved, *sign_in)
            except ValidationError as error:
                self.add_error("address", error)
        if self.errors and (data.get("address") or data.get("stream_password")):
            self.add_error(None, "Type the stream address and password again: they are not kept.")
