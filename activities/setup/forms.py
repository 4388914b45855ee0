from pathlib import PurePath
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from pydantic import TypeAdapter
from pydantic import ValidationError as Malformed

from activities.models import Recording
from activities.setup.footage import kept_recordings
from monitoring.facility import scene_files
from monitoring.facility.models import Camera, CameraSetup, ObjectTemplate
from monitoring.formatting import duration, moment
from monitoring.forms import MomentField, SeveralFiles
from vision.geometry import Box
from vision.scene import Fraction

LISTED = 100


class SceneForm(forms.Form):
    scene = forms.FileField(
        label="A zip, or a scene.json",
        required=False,
        widget=forms.FileInput({"accept": ".zip,.json"}),
    )
    pictures = SeveralFiles(label="With a scene.json: the pictures that it names", required=False)
    folder = SeveralFiles(label="Or the whole folder that holds them", required=False)
    paths = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        suffixes = ",".join(scene_files.SUFFIXES)
        self.fields["folder"].widget.attrs |= {"webkitdirectory": True, "data-suffixes": suffixes}

    def contents(self) -> dict[str, bytes]:
        """By relative name. Raises BadScene."""
        data = self.cleaned_data
        try:
            paths = TypeAdapter(list[str]).validate_json(data["paths"])
            files = dict(zip(paths, data["folder"], strict=True))
        except ValueError:  # With no script, the paths are not sent.
            files = {file.name: file for file in data["folder"]}
        files |= {file.name: file for file in data["pictures"]}
        if scene := data["scene"]:
            if PurePath(scene.name).suffix.lower() == ".zip":
                return scene_files.unzip(scene)
            files[scene_files.SCENE_NAME] = scene
        files = {name: file for name, file in files.items() if scene_files.belongs(name)}
        scene_files.check_sizes([file.size for file in files.values()])
        return {name: file.read() for name, file in files.items()}


class SetupField(forms.ModelChoiceField):
    def label_from_instance(self, setup: Any) -> str:
        return f"Saved {moment(setup.start)}" + (f" by {setup.author}" if setup.author else "")


class ReanalysisForm(forms.Form):
    start = MomentField(label="From")
    end = MomentField(label="To")
    setup = SetupField(CameraSetup.objects.none(), label="With the set-up", empty_label=None)

    def __init__(self, camera: Camera, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        setups = camera.setups.defer("drawing").select_related("author").order_by("-start", "-pk")
        self.fields["setup"].queryset = setups  # type: ignore[attr-defined]

    def clean(self) -> None:
        start, end = self.cleaned_data.get("start"), self.cleaned_data.get("end")
        if start and end and end <= start:
            self.add_error("end", "The end must come after the start.")


class CropForm(forms.Form):
    template = forms.ModelChoiceField(
        ObjectTemplate.objects.all(), label="This is", empty_label="Choose the object"
    )
    at = forms.IntegerField(min_value=0, max_value=10**10)
    box = forms.CharField(widget=forms.HiddenInput, initial="[0.45, 0.4, 0.55, 0.55]")

    def clean_box(self) -> Box:
        try:
            edges = TypeAdapter(tuple[Fraction, Fraction, Fraction, Fraction])
            box = edges.validate_json(self.cleaned_data["box"])
        except Malformed:
            box = (0, 0, 0, 0)
        if box[0] >= box[2] or box[1] >= box[3]:
            raise ValidationError("Drag a box round the object.")
        return box


class RecordingField(forms.ModelChoiceField):
    def label_from_instance(self, recording: Any) -> str:
        length = duration(recording.end - recording.start)
        return f"{moment(recording.start)}, {length}"


class ObjectTrialForm(forms.Form):
    recording = RecordingField(Recording.objects.none(), empty_label=None)
    minutes_in = forms.IntegerField(label="From minute", min_value=0, max_value=10**5, initial=0)

    def __init__(self, *args: Any, camera: Camera | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["recording"]
        field.queryset = kept_recordings().filter(camera=camera)
        listed = field.queryset.order_by("-end")[:LISTED]
        field.widget.choices = [(one.pk, field.label_from_instance(one)) for one in listed]

    def clean(self) -> None:
        recording, minutes = self.cleaned_data.get("recording"), self.cleaned_data.get("minutes_in")
        if (
            recording
            and minutes
            and minutes * 60 >= (recording.end - recording.start).total_seconds()
        ):
            self.add_error("minutes_in", "The recording is not that long.")
