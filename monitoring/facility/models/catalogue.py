"""The objects and activity types that the whole home shares."""

from django.db import models
from django.utils import timezone


class ObjectTemplate(models.Model):
    name = models.CharField(max_length=60, unique=True)  # As in scene files and results.
    label = models.CharField("name", max_length=60)

    class Meta:
        ordering = ("label",)

    def __str__(self) -> str:
        return self.label


class ObjectPicture(models.Model):
    template = models.ForeignKey(ObjectTemplate, models.CASCADE, related_name="pictures")
    file = models.FileField(upload_to="objects")
    digest = models.CharField(max_length=64, default="")  # Of its pixels.
    added_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("pk",)


class ActivityType(models.Model):
    name = models.CharField(max_length=60, unique=True)  # As in scene files and results.
    label = models.CharField("name", max_length=60)
    group = models.CharField(max_length=60, blank=True, help_text="Such as “Vital signs”.")
    keywords = models.CharField("other words to find it by", max_length=300, blank=True)
    always_masked = models.BooleanField("never show it unmasked", default=False)
    templates = models.ManyToManyField(ObjectTemplate, verbose_name="objects", blank=True)
    min_objects = models.PositiveSmallIntegerField(default=1)
    min_appearances = models.PositiveSmallIntegerField(default=2)
    min_seconds = models.FloatField(default=15)
    timeout_seconds = models.FloatField(default=600)
    needs_bed_edge = models.BooleanField("needs a move to the bed", default=False)

    class Meta:
        ordering = ("label",)

    def __str__(self) -> str:
        return self.label
