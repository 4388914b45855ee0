from django.db import models


class Heartbeat(models.Model):
    """When a background process last showed that it is running and reaches the database."""

    class Process(models.TextChoices):
        ALERTS = "alerts", "Alert worker"
        BEAT = "beat", "Scheduler"
        LIVE = "live", "Live worker"
        VIDEO = "video", "Video worker"
        RECORDER = "recorder", "Recorder"

    process = models.CharField(max_length=8, choices=Process.choices)
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    at = models.DateTimeField()
