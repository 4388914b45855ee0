"""Rows as a live camera's analysis leaves them, placed in minutes before now."""

from datetime import timedelta

from django.utils import timezone

from activities.models import Coverage, Detection, Event, Presence
from activities.services.alerts import rounds
from monitoring.facility.models import Camera, Room
from tests.support.ward import LONG_AGO, move_in


def ago(minutes):
    return timezone.now() - timedelta(minutes=minutes)


def go_live(camera, source="stream", seen_to=0):
    Camera.objects.filter(pk=camera.pk).update(
        source=source, created_at=LONG_AGO, last_contact=ago(seen_to)
    )
    camera.refresh_from_db()
    cover(camera, "seen", 24 * 60, seen_to)
    return camera


def add_room(unit, name, first_name="Ida", last_name="Berg"):
    room = Room.objects.create(unit=unit, name=name)
    move_in(room, first_name, last_name)
    return Camera.objects.create(room=room)


def cover(camera, state, start, end=0):
    return Coverage.objects.create(camera=camera, state=state, start=ago(start), end=ago(end))


def present(camera, kind, start, end=0, zone=""):
    return Presence.objects.create(
        camera=camera, kind=kind, start=ago(start), end=ago(end), open=not end, zone=zone
    )


def fall(camera, start=0.1, end=0, **fields):
    times = {"start": ago(start), "end": ago(end), "open": not end}
    resident = camera.room.stays.first().resident
    fields = {"kind": "fall", "pages": True, "resident": resident, **times, **fields}
    event = Event.objects.create(room=camera.room, **fields)
    Detection.objects.create(camera=camera, event=event, kind=event.kind, **times)
    return event


def tend():
    for sender in rounds.tend():
        sender.join()
