from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class Role(models.IntegerChoices):
    """Each role may do all that the ones below it may."""

    STAFF = 1, "Staff"
    SUPERVISOR = 2, "Supervisor"
    ADMIN = 3, "Admin"


class User(AbstractUser):
    role = models.PositiveSmallIntegerField(choices=Role.choices, default=Role.STAFF)

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    def has_role(self, role: Role) -> bool:
        return self.is_superuser or self.role >= role

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)

    @property
    def is_supervisor(self) -> bool:
        return self.has_role(Role.SUPERVISOR)


class LogEntry(models.Model):
    """Who viewed, exported, changed or deleted what. No user means Wardlight itself."""

    class Action(models.TextChoices):
        SIGN_IN = "sign_in", "Signed in"
        VIEW = "view", "Viewed"
        CLEAR_VIEW = "clear_view", "Viewed unmasked"
        EXPORT = "export", "Exported"
        CHANGE = "change", "Changed"
        DELETE = "delete", "Deleted"

    at = models.DateTimeField(default=timezone.now, db_index=True)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=12, choices=Action.choices)
    summary = models.TextField()
    reason = models.TextField(blank=True)
    unit_id = models.BigIntegerField(null=True)  # Not a key: the log outlives a unit.


class SignInLink(models.Model):
    """Works once. It signs its user in or, without a user, creates the first admin."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True)
    expires = models.DateTimeField()
