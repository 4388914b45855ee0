from datetime import datetime
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from monitoring.accounts.access import Scoped
from monitoring.accounts.models import User
from monitoring.facility.models.home import Room


class Residents(Scoped["Resident"]):
    def visible_to(self, user: User) -> Self:
        """Those who stay, or stayed, in the user's units. Their events are scoped by room."""
        if user.is_admin:
            return self.all()
        return self.filter(pk__in=Stay.objects.visible_to(user).values("resident"))


class Resident(models.Model):
    first_name = models.CharField(max_length=100)
    last_name = models.CharField(max_length=100)
    born = models.DateField("date of birth", null=True, blank=True)
    reference = models.CharField("record number", max_length=40, blank=True)
    alert_leaving_bed = models.BooleanField("alert on leaving bed at night", default=False)
    alert_out_of_sight_minutes = models.PositiveSmallIntegerField(
        "alert when out of sight at night for (minutes)", null=True, blank=True
    )
    alert_overdue_care = models.BooleanField("alert on overdue care", default=False)

    objects = Residents.as_manager()

    class Meta:
        ordering = ("last_name", "first_name")

    def __str__(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    @property
    def latest_stay(self) -> Stay | None:
        """Where she lives or last lived or, before she has come, is going to."""
        stays = self.stays.select_related("room")
        return stays.filter(start__lte=timezone.now()).last() or stays.first()

    def is_in_care_of(self, user: User) -> bool:
        """A past stay lets its unit see her, but not change what applies to her now."""
        stay = self.latest_stay
        return user.is_admin or bool(stay and user.units.filter(pk=stay.room.unit_id).exists())


class Stays(Scoped["Stay"]):
    def during(self, start: datetime, end: datetime) -> Self:
        return self.filter(Q(end=None) | Q(end__gt=start), start__lte=end)


class Stay(models.Model):
    resident = models.ForeignKey(Resident, models.PROTECT, related_name="stays")
    room = models.ForeignKey(Room, models.PROTECT, related_name="stays")
    bed = models.CharField(max_length=20, blank=True, help_text="In a shared room, such as A or B.")
    start = models.DateTimeField("moved in")
    end = models.DateTimeField("moved out", null=True, blank=True)

    unit_path = "room__unit"
    objects = Stays.as_manager()

    class Meta:
        ordering = ("start",)

    @property
    def is_over(self) -> bool:
        return self.end is not None and self.end <= timezone.now()

    @property
    def consent(self) -> Consent | None:
        """The one in force now or, for a stay still to come, at its start."""
        when = max(timezone.now(), self.start)
        begun = [given for given in self.consents.all() if given.start <= when]
        return next((given for given in begun if not given.end or when < given.end), None)


class Consent(models.Model):
    """Consent to monitoring for one stay. Withdrawing it sets `end`."""

    stay = models.ForeignKey(Stay, models.CASCADE, related_name="consents")
    given_by = models.CharField(max_length=150, help_text="The resident, or who may act for them.")
    start = models.DateTimeField("from")
    end = models.DateTimeField("until", null=True, blank=True)
    clear_viewing = models.BooleanField("also to unmasked viewing by a supervisor", default=False)
    recorded_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    unit_path = "stay__room__unit"
    objects = Scoped.as_manager()

    class Meta:
        ordering = ("start", "pk")
