from django.db import models

from monitoring.facility.models import Room


class Glance(models.Model):
    """A room's part of the board, worked out ahead. It is disposable: see ward.glances."""

    room = models.OneToOneField(Room, models.CASCADE, primary_key=True, related_name="+")
    at = models.DateTimeField()
    shown = models.JSONField()
