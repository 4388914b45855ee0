"""What care is due, and what people have said of it. Due items are worked out, never stored."""

from datetime import time

from django.db import models
from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR

from activities.models.events import Event
from monitoring.accounts.models import User
from monitoring.facility.models import ActivityType, Resident
from monitoring.formatting import duration

EVERY_DAY = "0123456"


class PlanLine(models.Model):
    """One version of one line of a resident's plan. An edit ends it and starts another."""

    resident = models.ForeignKey(Resident, models.CASCADE, related_name="plan_lines")
    activity_type = models.ForeignKey(ActivityType, models.PROTECT, null=True)  # None: a visit.
    # On the home's clock. Unless it closes later than it opens, it closes on the next day.
    opens = models.TimeField(default=time.min)
    closes = models.TimeField(default=time.min)
    every_minutes = models.PositiveSmallIntegerField(null=True)  # None: once in the window.
    weekdays = models.CharField(max_length=7, default=EVERY_DAY)  # On which it opens; Monday is 0.
    late_minutes = models.PositiveSmallIntegerField(default=60)
    note = models.CharField(max_length=200, blank=True)
    start = models.DateTimeField(default=timezone.now)
    end = models.DateTimeField(null=True)
    successor = models.OneToOneField("self", models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.label}: {self.rhythm}"

    @property
    def label(self) -> str:
        return self.activity_type.label if self.activity_type else "Visit"

    @property
    def rhythm(self) -> str:
        hours = f"{self.opens:%H:%M}–{self.closes:%H:%M}"
        if self.opens == self.closes:
            hours = f"round the clock from {self.opens:%H:%M}"
        often = f"every {duration(self.every_minutes * 60)}" if self.every_minutes else "once"
        days = " ".join(str(WEEKDAYS_ABBR[int(day)]) for day in self.weekdays)
        return f"{often}, {hours}, {'daily' if self.weekdays == EVERY_DAY else days}"


class Answer(models.Model):
    """What a person says of one due item. Taking it back keeps the row."""

    class Outcome(models.TextChoices):
        GIVEN = "given", "Given"
        REFUSED = "refused", "Refused"
        ELSEWHERE = "elsewhere", "Given elsewhere"
        AWAY = "away", "Away"
        MISSED = "missed", "Missed"

    line = models.ForeignKey(PlanLine, models.PROTECT, related_name="answers", db_index=False)
    due = models.DateTimeField()  # When the item's window opens.
    outcome = models.CharField(max_length=9, choices=Outcome.choices)
    # Given care names its activity. A visit is no event, so it has only a time.
    event = models.ForeignKey(Event, models.PROTECT, null=True, related_name="answers")
    visited_at = models.DateTimeField(null=True)
    made_event = models.BooleanField(default=False)  # Taking it back rejects that activity too.
    note = models.CharField(max_length=300, blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    withdrawn_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        indexes = (models.Index(fields=("line", "due")),)
        constraints = (
            models.UniqueConstraint(
                fields=("line", "due"),
                condition=models.Q(withdrawn_at=None),
                name="one_answer_a_due_item",
            ),
            models.UniqueConstraint(
                fields=("event",),
                condition=models.Q(withdrawn_at=None),
                name="one_due_item_an_activity",
            ),
        )


class Absence(models.Model):
    resident = models.ForeignKey(Resident, models.CASCADE, related_name="absences")
    start = models.DateTimeField("leaves")
    end = models.DateTimeField("returns", null=True, blank=True)
    reason = models.CharField("where or why", max_length=100, blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ("start",)
