"""What masked pictures are drawn from. It outlives the footage, and shows nobody's face."""

from django.db import models

from monitoring.facility.models import Camera


class Reel(models.Model):
    """One minute of one camera, as a vision.pictures.film.Film."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="+", db_index=False)
    minute = models.BigIntegerField()  # Since the epoch.
    film = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("camera", "minute"), name="one_reel"),)


class ObjectCutout(models.Model):
    """A sharp picture of a recognised object, for one spell on the table."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="+", db_index=False)
    name = models.CharField(max_length=60)
    start = models.DateTimeField()  # The spell's.
    box = models.JSONField()
    recognised_at = models.DateTimeField()
    jpeg = models.BinaryField(null=True)  # None until it is cut, and empty if it cannot be.

    class Meta:
        indexes = (models.Index(fields=("camera", "start")),)
