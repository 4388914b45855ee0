from django.db import models

from monitoring.facility.models import Camera


class Usage(models.Model):
    """The disk that a camera takes, summed ahead. It is disposable: see retention.forecast."""

    camera = models.OneToOneField(Camera, models.CASCADE, primary_key=True, related_name="+")
    daily_bytes = models.BigIntegerField()
    stored_bytes = models.BigIntegerField()
