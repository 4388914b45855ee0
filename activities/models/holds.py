"""What keeps footage beyond its time."""

from django.db import models
from django.utils import timezone

from activities.models.events import Event
from monitoring.accounts.access import Scoped
from monitoring.accounts.models import User
from monitoring.facility.models import Resident, Room


class Hold(models.Model):
    """A resident's period in one room. The room is fixed, so editing a stay cannot lift it."""

    resident = models.ForeignKey(Resident, models.PROTECT, related_name="holds")
    room = models.ForeignKey(Room, models.PROTECT, related_name="holds")
    start = models.DateTimeField()
    end = models.DateTimeField()
    reason = models.CharField(max_length=300)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    released_at = models.DateTimeField(null=True)

    unit_path = "room__unit"
    objects = Scoped.as_manager()

    class Meta:
        ordering = ("-start",)


class FallRelease(models.Model):
    """A supervisor's word that the footage around a fall may go like any other."""

    event = models.OneToOneField(Event, models.CASCADE, related_name="release")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
