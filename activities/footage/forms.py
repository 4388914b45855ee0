from datetime import UTC, datetime, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone

from monitoring.forms import MomentPicker, SecondPicker, check_year

CLOCK_ERROR = timedelta(minutes=10)


def check_start(start: datetime) -> None:
    check_year(start)
    if start > timezone.now() + CLOCK_ERROR:
        raise ValidationError("That start time is in the future.")


class StartField(forms.DateTimeField):
    """On the home's clock. For a time that came twice, it keeps both to choose from."""

    default_validators = [check_start]
    readings: tuple[datetime, ...] = ()

    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except ValidationError as error:
            if error.code != "ambiguous_timezone":
                raise
            zone = timezone.get_current_timezone()
            typed = error.params["datetime"].replace(tzinfo=zone)  # type: ignore[index]
            first, second = (typed.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
            if first > second:
                raise ValidationError(
                    "The clocks skipped that time when they went forward."
                ) from None
            self.readings = first, second
            raise ValidationError(self.error_messages["twice"]) from None


class StartForm(forms.Form):
    start = StartField(
        label="It began at",
        widget=SecondPicker(),
        error_messages={"twice": "That time came twice when the clocks went back. Choose one."},
    )


class VideoForm(forms.Form):
    file = forms.FileField(label="Video", allow_empty_file=True, max_length=1000)
    path = forms.CharField(required=False, widget=forms.HiddenInput, max_length=1000)

    @property
    def video(self) -> tuple[Any, str]:
        """Where it lies, and its name with the folders that it came in."""
        file = self.cleaned_data["file"]
        return file.temporary_file_path(), self.cleaned_data["path"] or file.name


class UploadForm(VideoForm):
    start = StartField(
        label="Start time",
        required=False,
        widget=SecondPicker(),
        help_text="For a single file. Leave it empty to take it from the file’s name or contents.",
        error_messages={
            "twice": "That time came twice when the clocks went back. "
            "Send the file without it, and enter it on the file’s page."
        },
    )


class HoldForm(forms.Form):
    start = forms.DateTimeField(label="From", widget=MomentPicker(), validators=[check_year])
    end = forms.DateTimeField(label="Until", widget=MomentPicker(), validators=[check_year])
    reason = forms.CharField(max_length=300)

    def clean(self) -> None:
        start, end = self.cleaned_data.get("start"), self.cleaned_data.get("end")
        if start and end and end <= start:
            raise ValidationError("The period must end after it starts.")

    @property
    def period(self) -> tuple[datetime, datetime]:
        return self.cleaned_data["start"].astimezone(UTC), self.cleaned_data["end"].astimezone(UTC)
