"""What one camera saw. These rows are disposable: reanalysis replaces them."""

from django.db import models

from activities.models.events import Event
from activities.models.timed import Timed
from monitoring.accounts.access import Scoped
from monitoring.facility.models import Camera, CameraSetup


class CameraSpell(models.Model):
    camera = models.ForeignKey(Camera, models.CASCADE, related_name="+", db_index=False)
    start = models.DateTimeField()
    end = models.DateTimeField()
    open = models.BooleanField(default=False)  # Still going on where the analysis has got to.

    unit_path = "camera__room__unit"
    objects = Timed.as_manager()

    class Meta:
        abstract = True
        indexes = (models.Index(fields=("camera", "end", "start")),)


class Finding(CameraSpell):
    # How far the analysis had got when it reported this. A rerun replaces rows by this time.
    reported = models.DateTimeField(null=True)

    class Meta:
        abstract = True
        indexes = (
            models.Index(fields=("camera", "end", "start")),
            models.Index(fields=("camera", "reported")),
        )


class PostureSpell(Finding):
    class Posture(models.TextChoices):
        WALK = "walk", "Standing or walking"
        SIT = "sit", "Sitting"
        BEND = "bend", "Bending"
        LIE = "lie", "Lying"

    person = models.PositiveIntegerField()
    posture = models.CharField(max_length=4, choices=Posture.choices)


class Presence(Finding):
    class Kind(models.TextChoices):
        IN_BED = "in_bed", "In bed"
        OUT_OF_BED = "out_of_bed", "Out of bed"
        OUT_OF_SIGHT = "out_of_sight", "Nobody in view"
        VISIT = "visit", "Visit"

    kind = models.CharField(max_length=12, choices=Kind.choices)
    zone = models.CharField(max_length=60, blank=True)


class ObjectSpell(Finding):
    name = models.CharField(max_length=60)
    box = models.JSONField()
    score = models.FloatField()


class Interaction(Finding):
    class Kind(models.TextChoices):
        TABLE = "table", "At the table"
        BED_EDGE = "bed_edge", "At the bed edge"
        TO_BED = "to_bed", "From the table to the bed"
        TO_TABLE = "to_table", "From the bed to the table"

    kind = models.CharField(max_length=8, choices=Kind.choices)


class Coverage(CameraSpell):
    """Whether the camera could see. Time with no row is told apart by activities.coverage."""

    class State(models.TextChoices):
        SEEN = "seen", "Could see"
        NO_FOOTAGE = "no_footage", "No footage"
        OFFLINE = "offline", "Camera offline"
        DAMAGED = "damaged", "Damaged footage"
        FROZEN = "frozen", "Picture frozen"
        DARK = "dark", "Covered or too dark"
        MOVED = "moved", "Camera moved"
        PAUSED = "paused", "Privacy pause"
        NO_CONSENT = "no_consent", "No consent"
        NOT_ANALYSED = "not_analysed", "Not analysed yet"

    state = models.CharField(max_length=12, choices=State.choices)


class Detection(Finding):
    """One camera's sighting of an event."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="detections")
    setup = models.ForeignKey(CameraSetup, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=16, choices=Event.Kind.choices)
    name = models.CharField(max_length=60, blank=True)  # The activity type's.
    place = models.JSONField(null=True)


class FrameIndex(models.Model):
    """A moment in a detection's story. Its time finds the frame on any camera of the room."""

    class Action(models.TextChoices):
        PUT_DOWN = "put_down", "put on the table"
        TAKEN = "taken", "taken from the table"
        PUT_BACK = "put_back", "put back"
        MOVED = "moved", "moved"
        TO_BED = "to_bed", "went to the bed"
        TO_TABLE = "to_table", "came back to the table"

    detection = models.ForeignKey(Detection, models.CASCADE, related_name="indexes")
    time = models.DateTimeField()
    action = models.CharField(max_length=8, choices=Action.choices)
    name = models.CharField(max_length=60, blank=True)  # The object's.

    unit_path = "detection__camera__room__unit"
    objects = Scoped.as_manager()

    class Meta:
        ordering = ("time", "pk")
