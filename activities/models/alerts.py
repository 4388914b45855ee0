"""Alerts, who answered them, and the messages that carry them beyond the board."""

from datetime import timedelta
from typing import Self

from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import Q
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from activities.models.events import Event
from monitoring.accounts.access import Scoped
from monitoring.accounts.models import User
from monitoring.facility.models import Resident, Room, Unit

NOTABLE_DELAY = timedelta(seconds=30)


class Alerts(Scoped["Alert"]):
    def visible_to(self, user: User) -> Self:
        if user.is_admin:
            return self.all()
        mine = Q(room__unit__in=user.units.values("pk"))
        if user.is_supervisor:
            return self.filter(mine | Q(room=None))
        return self.filter(mine).exclude(kind=Alert.Kind.NO_CONSENT)

    def open(self) -> Self:
        return self.filter(state__in=(Alert.State.SOUNDING, Alert.State.TAKEN))


class Alert(models.Model):
    class Kind(models.TextChoices):
        """Most pressing first."""

        FALL = "fall", "Fall"
        LOST_FROM_VIEW = "lost_from_view", "Lost from view beside the bed"
        LEFT_BED = "left_bed", "Left bed at night"
        OUT_OF_SIGHT = "out_of_sight", "Out of sight at night"
        TEST = "test", "Test alert"
        OFFLINE = "offline", "Camera offline"
        BLIND = "blind", "Camera cannot see"
        STALLED = "stalled", "Analysis stalled"
        OVERDUE_CARE = "overdue_care", "Care overdue"
        NO_CONSENT = "no_consent", "Footage refused: no consent"
        DISK = "disk", "Disk filling up"

    class State(models.TextChoices):
        SOUNDING = "sounding", "Unanswered"
        TAKEN = "taken", "Taken"
        CLOSED = "closed", "Closed"

    ON_THE_FLOOR = (Kind.FALL, Kind.LOST_FROM_VIEW)
    URGENT = (*ON_THE_FLOOR, Kind.LEFT_BED, Kind.OUT_OF_SIGHT, Kind.TEST)

    kind = models.CharField(max_length=16, choices=Kind.choices)
    cause = models.CharField(max_length=100)  # Such as "camera 7". One alert while it lasts.
    room = models.ForeignKey(Room, models.CASCADE, null=True, related_name="alerts")
    resident = models.ForeignKey(Resident, models.SET_NULL, null=True, related_name="+")
    event = models.ForeignKey(Event, models.PROTECT, null=True, related_name="alerts")
    detail = models.TextField(blank=True)  # For pages only: messages leave the home.
    state = models.CharField(max_length=8, choices=State.choices, default=State.SOUNDING)
    since = models.DateTimeField(default=timezone.now)  # When the cause began.
    raised_at = models.DateTimeField(default=timezone.now, db_index=True)
    sounded_at = models.DateTimeField(default=timezone.now)  # Escalation counts from here.
    taken_at = models.DateTimeField(null=True)
    taken_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    attended_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    cleared_at = models.DateTimeField(null=True)  # When the cause went away. An event never does.

    objects = Alerts.as_manager()

    class Meta:
        indexes = (models.Index(fields=("state",)),)
        constraints = (
            models.UniqueConstraint(
                fields=("kind", "cause"), condition=Q(cleared_at=None), name="one_alert_a_cause"
            ),
        )

    def __str__(self) -> str:
        place = f"{self.room}, {self.room.unit}" if self.room else "Whole home"
        return f"{self.get_kind_display()}: {place}"

    def get_absolute_url(self) -> str:
        return reverse("alert", args=[self.pk])

    @property
    def is_urgent(self) -> bool:
        return self.kind in self.URGENT

    @property
    def awaits_attendance(self) -> bool:
        taken = self.state == self.State.TAKEN
        return taken and self.kind in self.ON_THE_FLOOR and not self.attended_at

    @property
    def delay(self) -> timedelta | None:
        """How late an event's footage was, if late enough to say so."""
        delay = self.raised_at - self.since
        return delay if self.event_id and delay > NOTABLE_DELAY else None

    @property
    def time_to_take(self) -> timedelta | None:
        return self.taken_at - self.raised_at if self.taken_at else None

    @property
    def person(self) -> Resident | None:
        return self.event.resident if self.event else self.resident


class AlertStep(models.Model):
    """One line of an alert's history. No user means Wardlight itself."""

    class Action(models.TextChoices):
        TAKEN = "taken", "Taken"
        ATTENDED = "attended", "Attended"
        SOUNDED_AGAIN = "sounded_again", "Sounded again"
        CLOSED = "closed", "Closed"

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="steps")
    action = models.CharField(max_length=13, choices=Action.choices)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    note = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("pk",)


def every_kind() -> list[str]:
    return [kind for kind in Alert.Kind.values if kind != Alert.Kind.TEST]


class AlertChannel(models.Model):
    """Somewhere that messages go. Ordered by their waits, channels are the escalation list."""

    name = models.CharField(max_length=60, unique=True, help_text="Such as “Night nurse’s phone”.")
    address = models.TextField(editable=False)  # An Apprise URL. It holds secrets: never show it.
    service = models.CharField(max_length=60, editable=False)
    after_minutes = models.PositiveSmallIntegerField(
        "minutes to wait for an answer first",
        default=0,
        validators=[MaxValueValidator(240)],
        help_text="0 sends at once. With a wait, it hears only of alerts that nobody has taken.",
    )
    kinds = models.JSONField(default=every_kind)
    units = models.ManyToManyField(Unit, blank=True, help_text="Tick none for the whole home.")
    active = models.BooleanField("in use", default=True)
    last_sent = models.DateTimeField(null=True, editable=False)
    problem = models.CharField(max_length=200, blank=True, editable=False)

    class Meta:
        ordering = ("after_minutes", "name")

    def __str__(self) -> str:
        return self.name

    def serves(self, unit_id: int) -> bool:
        units = self.units.all()
        return not units or any(unit.pk == unit_id for unit in units)

    def carries(self, alert: Alert) -> bool:
        """A test alert goes wherever a fall in its room would."""
        kind = Alert.Kind.FALL if alert.kind == Alert.Kind.TEST else alert.kind
        return kind in self.kinds and (not alert.room or self.serves(alert.room.unit_id))

    @property
    def kind_labels(self) -> list[str]:
        """Empty if it carries every kind."""
        chosen = [Alert.Kind(kind).label for kind in every_kind() if kind in self.kinds]
        return chosen if len(chosen) < len(every_kind()) else []


@receiver(pre_delete, sender=Unit)
def _protect_a_channels_unit(instance: Unit, **_: object) -> None:
    """A channel left with no unit would serve the whole home."""
    if channels := AlertChannel.objects.filter(units=instance):
        raise models.ProtectedError("Alert channels serve this unit.", set(channels))


class Delivery(models.Model):
    """One message about one alert to one channel."""

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="deliveries")
    channel = models.ForeignKey(AlertChannel, models.SET_NULL, null=True, related_name="+")
    channel_name = models.CharField(max_length=60)  # The record outlives the channel.
    due_at = models.DateTimeField()
    next_try = models.DateTimeField(default=timezone.now)  # While sending, the end of the lease.
    sending = models.BooleanField(default=False)
    attempts = models.PositiveIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)
    problem = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ("pk",)
        constraints = (
            models.UniqueConstraint(fields=("alert", "channel", "due_at"), name="one_message"),
        )


class AlertRound(models.Model):
    """One row: when alerts were last tended. A worker can be alive and yet get no work."""

    at = models.DateTimeField()
