"""One row of every kind in the ward's room, for tests that walk everything."""

from datetime import timedelta
from types import SimpleNamespace

from django.utils import timezone

from activities import models
from monitoring.facility.models import ActivityType, Zone

SQUARE = [[0.1, 0.1], [0.4, 0.1], [0.4, 0.4], [0.1, 0.4]]


def fill(ward):
    start = timezone.now() - timedelta(minutes=5)
    spell = {"start": start, "end": start + timedelta(minutes=1)}
    hers = {"room": ward.room, "resident": ward.resident, **spell}
    kind = ActivityType.objects.get(name="blood_pressure")
    activity = models.Event.objects.create(kind="care", activity_type=kind, **hers)
    fall = models.Event.objects.create(kind="fall", **hers)
    detection = activity.detections.create(camera=ward.camera, kind="care", name=kind.name, **spell)
    return SimpleNamespace(
        activity=activity,
        fall=fall,
        index=detection.indexes.create(time=start, action="put_down", name="bp_monitor"),
        alert=models.Alert.objects.create(kind="fall", cause="test", room=ward.room, event=fall),
        zone=Zone.objects.create(camera=ward.camera, kind="rest", polygon=SQUARE),
        recording=ward.camera.recordings.create(source="upload", name="a", status="done", **spell),
        hold=models.Hold.objects.create(reason="Inquiry", author=ward.supervisor, **hers),
    )
