from datetime import datetime, time
from functools import cached_property
from zoneinfo import ZoneInfo

from django.db import models
from django.db.models.functions import Length
from django.utils import timezone

from monitoring.accounts.access import Scoped
from monitoring.accounts.models import User


class Home(models.Model):
    """The installation's one row of settings."""

    name = models.CharField(max_length=100, default="Our home")
    timezone = models.CharField("time zone", max_length=64)
    footage_days = models.PositiveSmallIntegerField("days to keep footage", default=14)
    picture_days = models.PositiveSmallIntegerField("days to keep pictures", default=90)
    morning_starts = models.TimeField("morning shift starts", default=time(7))
    evening_starts = models.TimeField("evening shift starts", default=time(15))
    night_starts = models.TimeField("night shift starts", default=time(23))
    reviewed = models.BooleanField(default=False)  # An admin has been through these settings.
    is_demo = models.BooleanField(default=False)

    @classmethod
    def get(cls) -> Home:
        return cls.objects.get()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class Unit(models.Model):
    name = models.CharField(max_length=100, unique=True)
    members = models.ManyToManyField(User, related_name="units", blank=True)

    unit_path = "pk"
    objects = Scoped.as_manager()

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Room(models.Model):
    unit = models.ForeignKey(Unit, models.PROTECT, related_name="rooms")
    name = models.CharField("name or number", max_length=60)
    # Set when a stay, consent, pause or table's bed changes; cleared once stored footage and
    # events have been brought into line with it.
    changed_at = models.DateTimeField(null=True, editable=False)

    unit_path = "unit"
    objects = Scoped.as_manager()

    class Meta:
        ordering = (Length("name"), "name")  # So 9 comes before 10.
        constraints = (models.UniqueConstraint(fields=("unit", "name"), name="one_room_a_name"),)

    def __str__(self) -> str:
        return f"Room {self.name}" if self.name[:1].isdigit() else self.name

    @cached_property
    def paused_until(self) -> datetime | None:
        """For many rooms in one query, see `pauses.with_pauses`."""
        now = timezone.now()
        running = self.pauses.filter(start__lte=now, end__gt=now)
        return running.aggregate(until=models.Max("end"))["until"]


class PrivacyPause(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="pauses")
    start = models.DateTimeField()
    end = models.DateTimeField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    unit_path = "room__unit"
    objects = Scoped.as_manager()

    class Meta:
        indexes = (models.Index(fields=("room", "end")),)
