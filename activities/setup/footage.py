"""Which of a camera's footage is still there to take a frame from."""

import math
import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import QuerySet

from activities.models import Recording
from activities.models.recordings import Status
from monitoring import spans
from monitoring.facility.models import Camera

MOST_RECORDINGS = 1500  # A day of one-minute files.
USABLE = (Status.WAITING, Status.ANALYSING, Status.DONE)
SEAM = timedelta(seconds=5)


@dataclass
class Stretch:
    start: datetime
    end: datetime

    @property
    def length(self) -> timedelta:
        return self.end - self.start

    @property
    def first(self) -> int:
        return math.ceil(self.start.timestamp())

    @property
    def last(self) -> int:
        return max(self.first, math.ceil(self.end.timestamp()) - 1)


@dataclass
class Frames:
    stretches: list[Stretch]  # Newest first.
    chosen: Stretch
    at: int


def kept_recordings() -> QuerySet[Recording]:
    return Recording.objects.filter(status__in=USABLE, end__isnull=False).exclude(file="")


def frames_of(camera: Camera, at: str | None = None) -> Frames | None:
    """The stretches around a time in epoch seconds, or the latest, and the frame to show."""
    near = spans.at(int(at)) if at and re.fullmatch(r"\d{1,10}", at) else None
    recordings = kept_recordings().filter(camera=camera).order_by("-end")
    if near:
        recordings = recordings.filter(start__lt=near + timedelta(hours=12))
    times = recordings.values_list("start", "end")[:MOST_RECORDINGS]
    stretches = [Stretch(*span) for span in reversed(spans.merge(times, SEAM))]  # type: ignore[arg-type]
    if not stretches:
        return frames_of(camera) if near else None
    wanted = near or stretches[0].end
    chosen = next((stretch for stretch in stretches if stretch.start <= wanted), stretches[-1])
    return Frames(stretches, chosen, min(max(int(wanted.timestamp()), chosen.first), chosen.last))
