"""Forms for the objects and activity types that the whole home shares."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from PIL import Image

from monitoring.facility import catalogue
from monitoring.facility.models import ActivityType, ObjectTemplate
from monitoring.facility.photos import MAX_PHOTO_BYTES, read_photo
from monitoring.forms import SeveralFiles

ALWAYS_PRIVATE = "hygiene"


class EntryForm(forms.ModelForm):
    def clean_label(self) -> str:
        label, kind = self.cleaned_data["label"], type(self.instance)
        if kind.objects.filter(label__iexact=label).exclude(pk=self.instance.pk).exists():
            raise ValidationError("There is one of that name already.")
        self.instance.name = self.instance.name or catalogue.name_for(kind, label)
        return label


class ObjectForm(EntryForm):
    photos = SeveralFiles(
        label="Add photos",
        required=False,
        help_text="Three to five, each filled by the object, from above as the camera sees it. "
        "No people in them.",
    )

    class Meta:
        model = ObjectTemplate
        fields = ("label",)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # An iPhone converts its photos to JPEG if HEIC is not in this list.
        self.fields["photos"].widget.attrs["accept"] = "image/jpeg,image/png,image/webp"

    def clean_photos(self) -> list[Image.Image]:
        files = self.cleaned_data["photos"]
        if len(files) > catalogue.MAX_PICTURES:
            raise ValidationError(f"Send {catalogue.MAX_PICTURES} photos at most.")
        photos = [read_photo(file.name, file.read(MAX_PHOTO_BYTES + 1)) for file in files]
        if self.instance.pk:
            catalogue.unseen_pictures(self.instance, photos)
        return photos


class ActivityTypeForm(EntryForm):
    min_objects = forms.IntegerField(
        label="How many of them must be seen", min_value=1, max_value=100
    )
    min_appearances = forms.IntegerField(
        label="Times on the table, at least",
        min_value=1,
        max_value=100,
        help_text="Over all its objects. Put down, taken to the bed and put back is two.",
    )
    min_seconds = forms.FloatField(
        label="Shortest length, in seconds",
        min_value=0,
        max_value=86_400,
        help_text="From the first handling to the last.",
    )
    timeout_seconds = forms.FloatField(
        label="Timeout, in seconds",
        min_value=1,
        max_value=86_400,
        help_text="It ends once its objects have been gone, or unmoved, this long. 600 is 10 min.",
    )

    class Meta:
        model = ActivityType
        fields = (
            *("label", "group", "keywords", "templates", "min_objects", "min_appearances"),
            *("min_seconds", "timeout_seconds", "needs_bed_edge", "always_masked"),
        )
        widgets = {"templates": forms.CheckboxSelectMultiple}
        help_texts = {
            "keywords": "For search, with commas between them.",
            "templates": "With none, it can only be recorded by staff.",
            "needs_bed_edge": "Only where the camera has a bed-edge line.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["always_masked"].disabled = self.instance.name == ALWAYS_PRIVATE

    def clean(self) -> None:
        super().clean()
        ticked = len(self.cleaned_data.get("templates", ()))
        if ticked and self.cleaned_data.get("min_objects", 0) > ticked:
            self.add_error("min_objects", f"It could never be seen: it has only {ticked}.")
