"""What happened in a room. Events last: decisions and alerts attach to them."""

from datetime import timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from activities.models.timed import Timed
from monitoring.accounts.models import User
from monitoring.facility.models import ActivityType, Resident, Room


class Event(models.Model):
    class Kind(models.TextChoices):
        CARE = "care", "Care"
        HANDLING = "handling", "Objects handled"
        FALL = "fall", "Fall"
        LOST_FROM_VIEW = "lost_from_view", "Lost from view beside the bed"
        UNCONFIRMED_ZONE = "unconfirmed_zone", "Lying in an unconfirmed rest zone"

    class State(models.TextChoices):
        SEEN = "seen", "Seen"
        CONFIRMED = "confirmed", "Confirmed"
        RECORDED = "recorded", "Recorded by staff"
        REJECTED = "rejected", "Rejected"

    room = models.ForeignKey(Room, models.PROTECT, related_name="events")
    resident = models.ForeignKey(Resident, models.PROTECT, null=True, related_name="events")
    kind = models.CharField(max_length=16, choices=Kind.choices)
    activity_type = models.ForeignKey(ActivityType, models.PROTECT, null=True)
    start = models.DateTimeField()
    end = models.DateTimeField()
    open = models.BooleanField(default=False)
    state = models.CharField(max_length=9, choices=State.choices, default=State.SEEN)
    assigned = models.BooleanField(default=False)  # A person chose the resident.
    # Came from a live camera or a watched folder. Uploads and archives page nobody.
    pages = models.BooleanField(default=False)
    # What the cameras last made of it, whatever a person has made of it since.
    seen_as = models.CharField(max_length=80, blank=True, editable=False)
    seen_start = models.DateTimeField(null=True, editable=False)
    seen_end = models.DateTimeField(null=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    unit_path = "room__unit"
    objects = Timed.as_manager()

    class Meta:
        indexes = (
            models.Index(fields=("room", "end")),
            models.Index(fields=("resident", "end")),
            models.Index(fields=("activity_type", "start")),
            models.Index(fields=("kind", "start")),
            models.Index(fields=("state", "start")),
            models.Index(fields=("start",)),
            models.Index(fields=("room", "seen_end")),
        )

    def get_absolute_url(self) -> str:
        is_care = self.kind in (self.Kind.CARE, self.Kind.HANDLING)
        return reverse("activity" if is_care else "fall", args=[self.pk])

    @property
    def title(self) -> str:
        return self.activity_type.label if self.activity_type else self.get_kind_display()

    @property
    def duration(self) -> timedelta:
        return self.end - self.start


class Correction(models.Model):
    """One decision by a person, with what it replaced. Reanalysis never undoes it."""

    class Action(models.TextChoices):
        ADD = "add", "Added"
        CONFIRM = "confirm", "Confirmed"
        REJECT = "reject", "Rejected"
        RELABEL = "relabel", "Relabelled"
        RETIME = "retime", "Retimed"
        ASSIGN = "assign", "Assigned"

    event = models.ForeignKey(Event, models.PROTECT, related_name="corrections")
    action = models.CharField(max_length=7, choices=Action.choices)
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    reason = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)


class FallReview(models.Model):
    class Outcome(models.TextChoices):
        FALL = "fall", "Fall"
        LOWERED = "lowered", "Lowered themselves"
        FALSE_ALARM = "false_alarm", "False alarm"

    event = models.OneToOneField(Event, models.PROTECT, related_name="review")
    outcome = models.CharField(max_length=11, choices=Outcome.choices)
    injury = models.TextField(blank=True, max_length=2000)
    action = models.TextField("action taken", blank=True, max_length=2000)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
