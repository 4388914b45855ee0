from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from activities.models import Absence
from monitoring.facility.models import Stay


def current_stays(now: datetime) -> QuerySet[Any]:
    """Each says whether its resident is `away`."""
    absences = Absence.objects.filter(
        Q(end=None) | Q(end__gt=now), resident=OuterRef("resident"), start__lte=now
    )
    return Stay.objects.during(now, now).annotate(away=Exists(absences))


def at_home(now: datetime) -> QuerySet[Stay]:
    return current_stays(now).filter(away=False)
