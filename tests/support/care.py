"""A ward whose camera can recognise care, on a clock that tests set."""

from datetime import time, timedelta

import pytest
from django.contrib.messages import get_messages
from django.utils import timezone

from activities.models import Coverage, Event, PlanLine, Presence
from activities.plans import due_items
from monitoring import spans
from monitoring.facility.models import (
    ActivityType,
    Camera,
    CameraSetup,
    ObjectPicture,
    ObjectTemplate,
)
from tests.support.ward import LONG_AGO, ZONE, local

TODAY = "2026-06-10"  # A Wednesday.
TABLE = {"table": [[0.1, 0.1], [0.5, 0.1], [0.5, 0.5]]}


def when(text):
    return local(text if "-" in text else f"{TODAY} {text}")


def told(response):
    return " ".join(map(str, get_messages(response.wsgi_request)))


class CareWard:
    def __init__(self, ward, monkeypatch):
        self.__dict__.update(vars(ward))
        monkeypatch.setattr(timezone, "now", lambda: self.now)
        self.set_clock("15:00")
        self.types = {kind.name: kind for kind in ActivityType.objects.all()}
        ObjectPicture.objects.bulk_create(
            ObjectPicture(template=template, file="unread.jpg", added_at=LONG_AGO)
            for template in ObjectTemplate.objects.all()
        )
        Camera.objects.update(created_at=LONG_AGO)
        self.equip(self.camera)

    def set_clock(self, text):
        self.now = when(text)

    def equip(self, camera, drawing=TABLE):
        CameraSetup.objects.create(camera=camera, start=LONG_AGO, drawing=drawing)
        end = LONG_AGO + timedelta(days=4000)
        Coverage.objects.create(camera=camera, start=LONG_AGO, end=end, state="seen")
        return camera

    def add_camera(self, room, drawing=TABLE, **fields):
        return self.equip(Camera.objects.create(room=room, created_at=LONG_AGO, **fields), drawing)

    def blind(self, start, end, state="offline", camera=None):
        camera, hole = camera or self.camera, (when(start), when(end))
        seen = Coverage.objects.filter(camera=camera, state="seen")
        left = spans.subtract(seen.values_list("start", "end"), [hole])
        seen.delete()
        for first, last, how in [(*span, "seen") for span in left] + [(*hole, state)]:
            Coverage.objects.create(camera=camera, start=first, end=last, state=how)

    def draft(self, care="blood_pressure", opens="08:00", closes="10:00", **fields):
        defaults = {"resident": self.resident, "start": LONG_AGO, "created_at": LONG_AGO}
        return PlanLine(
            activity_type=self.types.get(care),
            opens=time.fromisoformat(opens),
            closes=time.fromisoformat(closes),
            **defaults | fields,
        )

    def plan(self, *args, **fields):
        line = self.draft(*args, **fields)
        line.save()
        return line

    def saw(self, start, care="blood_pressure", minutes=3, **fields):
        start = when(start) if isinstance(start, str) else start
        defaults = {"room": self.room, "resident": self.resident}
        return Event.objects.create(
            kind="care" if care in self.types else care,
            activity_type=self.types.get(care),
            start=start,
            end=start + timedelta(minutes=minutes),
            **defaults | fields,
        )

    def presence(self, start, minutes=2, kind="visit", **fields):
        end = when(start) + timedelta(minutes=minutes)
        fields = {"camera": self.camera} | fields
        return Presence.objects.create(kind=kind, start=when(start), end=end, **fields)

    def items(self, day=TODAY, resident=None, user=None):
        span = spans.day_span(timezone.localdate(local(day)))
        return due_items([(resident or self.resident).pk], *span, user)

    def states(self, *args, **kwargs):
        return [item.state.label for item in self.items(*args, **kwargs)]


@pytest.fixture
def care(ward, monkeypatch):
    with timezone.override(ZONE):
        yield CareWard(ward, monkeypatch)
