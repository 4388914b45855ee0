from django.db import models
from django.utils import timezone

from monitoring.accounts.access import Scoped
from monitoring.accounts.models import User
from monitoring.facility.models import Camera


class Status(models.TextChoices):
    NEEDS_TIME = "needs_time", "Needs a start time"
    WAITING = "waiting", "Waiting"
    ANALYSING = "analysing", "Analysing"
    DONE = "done", "Analysed"
    FAILED = "failed", "Failed"
    REFUSED = "refused", "Refused"


class Recording(models.Model):
    """One video file of a camera. A frame's time is `start` plus its offset in the file."""

    class Source(models.TextChoices):
        UPLOAD = "upload", "Upload"
        ARCHIVE = "archive", "Archive import"
        FOLDER = "folder", "Watched folder"
        LIVE = "live", "Live stream"

    camera = models.ForeignKey(Camera, models.PROTECT, related_name="recordings")
    source = models.CharField(max_length=7, choices=Source.choices)
    name = models.CharField(max_length=1000)  # As it came, with its folders.
    file = models.FileField(upload_to="footage", max_length=300, blank=True)  # Empty once deleted.
    size = models.BigIntegerField(default=0)
    start = models.DateTimeField(null=True)
    end = models.DateTimeField(null=True)
    start_source = models.CharField(max_length=100, blank=True)
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.WAITING)
    error = models.TextField(blank=True)
    imported_at = models.DateTimeField(default=timezone.now)
    imported_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    unit_path = "camera__room__unit"
    objects = Scoped.as_manager()

    class Meta:
        indexes = (models.Index(fields=("camera", "end")), models.Index(fields=("status",)))


class Trial(models.Model):
    """A video that someone is trying out. It is theirs alone, and belongs to no room."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="trials")
    name = models.CharField(max_length=1000)
    file = models.FileField(upload_to="trials", max_length=300, blank=True)
    seconds = models.FloatField(default=0)
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.WAITING)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    findings = models.JSONField(null=True)  # vision.findings.Findings, as plain data.
    imported_at = models.DateTimeField(default=timezone.now)
