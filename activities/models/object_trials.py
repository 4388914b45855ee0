from datetime import timedelta

from django.db import models
from django.utils import timezone

from activities.models.recordings import PENDING, Status
from monitoring.accounts.models import User
from monitoring.facility.models import Camera


class ObjectTrial(models.Model):
    """“Try it”: what the present pictures recognise in some footage. It changes no record."""

    LENGTH = timedelta(minutes=20)

    owner = models.OneToOneField(User, models.CASCADE, related_name="+")
    camera = models.ForeignKey(Camera, models.CASCADE, related_name="+")
    start = models.DateTimeField()
    end = models.DateTimeField()
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.WAITING)
    progress = models.FloatField(default=0)
    heartbeat = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)
    sightings = models.JSONField(default=list)  # vision.findings.ObjectSpell, as plain data.
    look_alikes = models.JSONField(default=list)  # Two objects' names, and their likeness.

    @property
    def is_running(self) -> bool:
        return self.status in PENDING
