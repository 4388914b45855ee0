"""Work that is due, and how far it has got. These rows are the truth: a message only wakes."""

from django.db import models
from django.utils import timezone

from monitoring.accounts.models import User
from monitoring.facility.models import Camera, CameraSetup, Room


class Job(models.Model):
    """The right to work on one subject, which one worker holds at a time."""

    class Kind(models.TextChoices):
        LIVE = "live", "Analyse a camera's fresh footage"
        VIDEO = "video", "Analyse a camera's other footage"
        TRIAL = "trial", "Try a video"
        ADAPT = "adapt", "Adapt to a camera's footage"
        GATE = "gate", "Apply a room's consent and pauses"

    kind = models.CharField(max_length=5, choices=Kind.choices)
    subject = models.BigIntegerField()  # The camera's, trial's or room's key.
    due = models.DateTimeField(null=True)  # Cleared by a claim, so a request during a turn counts.
    running = models.BooleanField(default=False)
    worker = models.CharField(max_length=32, blank=True)  # Who holds it, or held it last.
    heartbeat = models.DateTimeField(default=timezone.now)
    attempt = models.BigIntegerField(default=0)  # The fence: only the latest may commit.
    failures = models.PositiveSmallIntegerField(default=0)  # Turns that crashed, or are on now.

    class Meta:
        constraints = (models.UniqueConstraint(fields=("kind", "subject"), name="one_job"),)

    @property
    def queue(self) -> str:
        return "live" if self.kind == self.Kind.LIVE else "video"


class Stretch(models.Model):
    """A time of a camera's that awaits analysis. One of no length is a cursor: go on from here."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="stretches", db_index=False)
    lane = models.CharField(max_length=5, choices=Job.Kind.choices)  # LIVE or VIDEO.
    start = models.DateTimeField()
    end = models.DateTimeField()
    pages = models.BooleanField(default=False)

    class Meta:
        indexes = (models.Index(fields=("camera", "start")),)


class Checkpoint(models.Model):
    """An analyser's state once it has read up to `time`. It holds unmasked pictures."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="checkpoints", db_index=False)
    time = models.DateTimeField()
    setup = models.ForeignKey(CameraSetup, models.CASCADE, null=True, related_name="+")
    state = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("camera", "time"), name="one_checkpoint"),)


class Reanalysis(models.Model):
    """A set-up chosen for a period. Files that arrive later for that period take it too."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="reanalyses")
    start = models.DateTimeField()
    end = models.DateTimeField()
    setup = models.ForeignKey(CameraSetup, models.CASCADE, null=True, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")


class Withheld(models.Model):
    """Stored footage that has become forbidden. It is hidden now, and erased when `due`."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="withheld")
    start = models.DateTimeField()
    end = models.DateTimeField()
    due = models.DateTimeField()
