from django.db import models
from django.utils import timezone

from monitoring.accounts.models import User


class ApiToken(models.Model):
    """Lets a program act as its user. Only a digest is kept, and revoking deletes the row."""

    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField("what it is for", max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField("may only read", default=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_used = models.DateTimeField(null=True)
