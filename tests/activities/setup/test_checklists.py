from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from activities.models import PlanLine, Recording
from activities.setup.checklists import room_checklists
from monitoring.facility.models import Camera, Room
from tests.support.pipeline import set_up
from tests.support.ward import move_in


def left(room):
    return [step.title for step in room_checklists([room])[0].steps if not step.done]


def test_a_rooms_checklist_follows_what_is_really_there(ward, client_of, scene_file):
    assert len(left(Room.objects.create(unit=ward.unit, name="14"))) == 8
    assert left(ward.room)[0] == "Camera"
    Recording.objects.create(camera=ward.camera)
    set_up(ward.camera, scene_file)
    PlanLine.objects.create(resident=ward.resident)
    client = client_of(ward.admin)
    client.post(reverse("room-test-alert", args=[ward.room.pk]))
    assert left(ward.room) == ["Test alert"]
    client.post(reverse("alert-take", args=[ward.room.alerts.get().pk]))
    assert left(ward.room) == []
    ward.stay.consents.all().delete()
    assert left(ward.room) == ["Consent"]


def test_lists_take_no_more_queries_for_more_rooms(ward, client_of):
    client, counts = client_of(ward.admin), set()
    for number in range(3):
        room = Room.objects.create(unit=ward.unit, name=str(number))
        move_in(room, "A", str(number))
        Camera.objects.create(room=room)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(reverse("setup")).status_code == 200
            assert client.get(reverse("residents")).status_code == 200
        counts.add(len(queries))
    assert len(counts) == 1
