from pathlib import Path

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


PENDING = (Status.WAITING, Status.ANALYSING)


class Recording(models.Model):
    """One video file of a camera. A frame's time is `start` plus its offset in the file."""

    class Source(models.TextChoices):
        UPLOAD = "upload", "Upload"
        ARCHIVE = "archive", "Archive import"
        FOLDER = "folder", "Watched folder"
        LIVE = "live", "Live stream"

    class Refusal(models.TextChoices):
        NO_CONSENT = "no_consent", "a resident had not consented"
        PAUSED = "paused", "the room was paused"
        DISK = "disk", "the disk is nearly full"

    PAGING = (Source.FOLDER, Source.LIVE)

    camera = models.ForeignKey(Camera, models.PROTECT, related_name="recordings")
    source = models.CharField(max_length=7, choices=Source.choices)
    name = models.CharField(max_length=1000)  # As it came, with its folders.
    file = models.FileField(upload_to="footage", max_length=300, blank=True)  # Empty once deleted.
    size = models.BigIntegerField(default=0)
    digest = models.CharField(max_length=64, blank=True)  # Of the file as it came.
    stamp = models.CharField(max_length=50, blank=True)  # A watched original's size and age.
    seconds = models.FloatField(default=0)
    kept = models.JSONField(null=True)  # The spans of offsets left, if some were cut out.
    growing = models.BooleanField(default=False)  # The recorder is still writing it.
    start = models.DateTimeField(null=True)
    end = models.DateTimeField(null=True)
    start_source = models.CharField(max_length=100, blank=True)
    readings = models.JSONField(default=list)  # Both possible starts, in autumn's repeated hour.
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.WAITING)
    analysed_until = models.DateTimeField(null=True)
    refusal = models.CharField(max_length=10, choices=Refusal.choices, blank=True)  # Or of a part.
    error = models.TextField(blank=True)  # Why it failed, was refused or cut, or needs a time.
    pictures_erased = models.BooleanField(default=False)
    imported_at = models.DateTimeField(default=timezone.now)
    imported_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    unit_path = "camera__room__unit"
    objects = Scoped.as_manager()

    is_repeat = False  # Set on what intake returns for a file that it already had.

    class Meta:
        indexes = (
            models.Index(fields=("camera", "end", "start")),
            models.Index(fields=("stamp",)),
            models.Index(fields=("status",)),
            models.Index(fields=("digest",)),
            models.Index(fields=("imported_at",), condition=~models.Q(file=""), name="stored"),
            models.Index(
                fields=("imported_at",), condition=models.Q(pictures_erased=False), name="pictured"
            ),
            models.Index(fields=("refusal", "imported_at")),
        )

    @property
    def path(self) -> Path:
        return Path(self.file.path)

    @property
    def progress(self) -> float:
        """How much of it has been analysed, from 0 to 1."""
        start, end, until = self.start, self.end, self.analysed_until
        if self.status == Status.DONE:
            return 1
        if self.status != Status.ANALYSING or not (start and end and until and start < end):
            return 0
        return min(max((until - start) / (end - start), 0), 1)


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
