from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

from monitoring.accounts.access import Scoped
from monitoring.accounts.models import User
from monitoring.facility.models.home import Room


class Camera(models.Model):
    class Source(models.TextChoices):
        UPLOAD = "upload", "Uploads only"
        FOLDER = "folder", "Watched folder"
        STREAM = "stream", "Live RTSP stream"

    room = models.ForeignKey(Room, models.PROTECT, related_name="cameras")
    name = models.CharField(max_length=60, default="Main camera")
    source = models.CharField(max_length=6, choices=Source.choices, default=Source.UPLOAD)
    folder = models.CharField("watched folder", max_length=1000, blank=True)
    stream_url = models.CharField("stream address", max_length=1000, blank=True)  # Holds a secret.
    clock_zone = models.CharField("time zone of its clock", max_length=64, blank=True)
    table_bed = models.CharField("bed that its table serves", max_length=20, blank=True)
    active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    last_contact = models.DateTimeField(null=True, editable=False)  # Footage last arrived.
    problem = models.CharField(max_length=300, blank=True, editable=False)

    unit_path = "room__unit"
    objects = Scoped.as_manager()

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"{self.room}, {self.name}"

    @property
    def stream_host(self) -> str:
        """All of the address that may be shown: some cameras take the password in its path."""
        address = urlsplit(self.stream_url)
        return f"{address.scheme}://{address.netloc.rpartition('@')[2]}" if address.netloc else ""


class CameraSetup(models.Model):
    """One version of what was drawn for a camera. Never changed: an edit adds a version."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="setups")
    start = models.DateTimeField(default=timezone.now)
    # A scene file's keys, less `objects`. Its `activities` override the home's rules by name.
    drawing = models.JSONField(default=dict)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    unit_path = "camera__room__unit"
    objects = Scoped.as_manager()


class LearnedScene(models.Model):
    """One version of what a camera's footage has taught: a scene file's `learned`."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="learned_scenes")
    start = models.DateTimeField()
    learned = models.JSONField()


class Zone(models.Model):
    """A learned polygon. Confirming a rest zone moves it into the camera's drawing."""

    class Kind(models.TextChoices):
        WALK = "walk", "Walking zone"
        REST = "rest", "Rest zone"

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="zones")
    kind = models.CharField(max_length=4, choices=Kind.choices)
    polygon = models.JSONField()
    holes = models.JSONField(default=list)
    rejected = models.BooleanField(default=False)
    learned_at = models.DateTimeField(default=timezone.now)

    unit_path = "camera__room__unit"
    objects = Scoped.as_manager()
