import json
from urllib.parse import unquote, urlsplit

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from monitoring.accounts.models import LogEntry
from monitoring.facility.drawings import drawn, newest_setup
from monitoring.facility.models import Camera, Room, Zone
from monitoring.facility.sources import stream_address
from tests.support.site import free_port

SECRET = "hunter2"
SQUARE = [[0.1, 0.1], [0.4, 0.1], [0.4, 0.4], [0.1, 0.4]]


@pytest.fixture
def admin(ward, client_of):
    return client_of(ward.admin)


@pytest.fixture
def change(ward, admin):
    def post(**typed):
        address = reverse("camera-edit", args=[ward.camera.pk])
        page = admin.post(address, {"name": "Main", "active": "on", **typed}, follow=True)
        ward.camera.refresh_from_db()
        return page.text

    return post


@pytest.fixture
def draw(ward, admin):
    def post(*shapes, version=None):
        setup = newest_setup(ward.camera)
        typed = {"shapes": json.dumps(shapes), "version": version or (setup.pk if setup else "")}
        return admin.post(reverse("camera-editor", args=[ward.camera.pk]), typed)

    return post


@pytest.mark.parametrize(
    ("address", "accepted"),
    [
        (f"rtsp://admin:{SECRET}@127.0.0.1/live", True),
        (f"RTSPS://admin:a@{SECRET}@127.0.0.1:322/live", True),
        (f"rtsp://127.0.0.1/user=admin_password={SECRET}_channel=1", True),
        (f"rtsp://admin:12/{SECRET}@127.0.0.1/live", False),
        (f"rtsp://admin:{SECRET}", False),
        (f"http://admin:{SECRET}@127.0.0.1/live", False),
        (f"file:///tmp/{SECRET}.mp4", False),
    ],
)
def test_only_rtsp_is_accepted_and_its_password_never_comes_back(
    ward, admin, change, address, accepted
):
    shown = change(source="stream", address=address)
    assert (SECRET in ward.camera.stream_url) == accepted
    shown += change(source="stream", address=address, stream_password=SECRET, name="")
    shown += admin.get(reverse("camera-edit", args=[ward.camera.pk])).text
    assert SECRET not in shown + str(list(LogEntry.objects.values()))


@given(st.text(min_size=1, max_size=20))
def test_any_password_survives_being_put_in_an_address(password):
    address = urlsplit(stream_address("rtsp://127.0.0.1/live", "admin", password))
    assert (address.hostname, unquote(address.password)) == ("127.0.0.1", password)


def test_an_empty_address_keeps_the_saved_one_and_a_new_one_gets_no_old_password(ward, change):
    change(source="stream", address="rtsp://127.0.0.1/a", stream_user="u", stream_password="p/1")
    change(source="stream")
    assert ward.camera.stream_url == "rtsp://u:p%2F1@127.0.0.1/a"
    change(source="stream", address="rtsp://127.0.0.1/b")
    assert ward.camera.stream_url == "rtsp://127.0.0.1/b"


def test_a_failed_connection_test_says_so_without_the_password(ward, admin, change):
    change(source="stream", address=f"rtsp://admin:{SECRET}@127.0.0.1:{free_port()}/live")
    page = admin.post(reverse("camera-test", args=[ward.camera.pk]), follow=True).text
    assert "connection test failed" in page
    assert SECRET not in page


def test_a_watched_folder_is_neither_wardlights_own_nor_another_cameras(
    ward, change, settings, tmp_path
):
    (tmp_path / "link").symlink_to(settings.DATA_DIR)
    for own in (settings.DATA_DIR / "incoming", settings.DATA_DIR.parent, tmp_path / "link"):
        assert "its own data" in change(source="folder", folder=own)
    assert "no such folder" in change(source="folder", folder=tmp_path / "typo")
    assert "whole path" in change(source="folder", folder="recordings")
    (tmp_path / "12").mkdir()
    other = Camera.objects.create(room=ward.room, source="folder", folder=tmp_path)
    assert "taken for another" in change(source="folder", folder=tmp_path / "12")
    other.delete()
    change(source="folder", folder=f"{tmp_path}/12/")
    assert ward.camera.folder == str(tmp_path / "12")


def test_changing_the_tables_bed_marks_the_room(ward, change):
    change(source="upload", table_bed="bed b")
    assert ward.camera.table_bed == "B"
    assert Room.objects.get().changed_at


def test_every_bed_is_named_as_one_and_each_change_is_a_new_version(ward, draw):
    beds = [{"kind": "bed", "name": name, "points": SQUARE} for name in ("", "A", "bed B")]
    draw(*beds)
    draw(*beds)
    draw(*beds, {"kind": "seat", "points": SQUARE}, {"kind": "bed_line", "points": SQUARE[:2]})
    first, second = map(drawn, ward.camera.setups.order_by("pk"))
    assert [zone.name for zone in first.rest_zones] == ["Bed", "Bed A", "bed B"]
    assert [zone.is_bed for zone in second.rest_zones] == [True, True, True, False]
    assert second.slits.bed_edge == ((0.1, 0.1), (0.4, 0.1))


@pytest.mark.parametrize(
    ("shape", "fault"),
    [
        ({"kind": "table", "points": [SQUARE[place] for place in (0, 2, 1, 3)]}, "sides cross"),
        ({"kind": "table", "points": SQUARE[:2]}, "not valid"),
        ({"kind": "mask", "points": [[2, 0], *SQUARE]}, "not valid"),
        ({"kind": "seat", "name": "by the bed", "points": SQUARE}, "taken for a bed"),
    ],
)
def test_a_drawing_that_cannot_work_is_refused(ward, draw, shape, fault):
    assert fault in draw(shape).text
    assert not ward.camera.setups.exists()


def test_a_drawing_does_not_silently_replace_someone_elses(ward, draw):
    draw({"kind": "mask", "points": SQUARE})
    assert "Someone changed" in draw({"kind": "table", "points": SQUARE}, version="0").text
    assert drawn(newest_setup(ward.camera)).privacy_masks


def test_with_no_footage_the_editor_says_how_to_get_a_frame(ward, admin):
    page = admin.get(reverse("camera-editor", args=[ward.camera.pk])).text
    assert reverse("upload", args=[ward.camera.pk]) in page


def test_a_supervisor_confirms_and_rejects_learned_zones(ward, client_of):
    client = client_of(ward.supervisor)
    for kind, verdict in (("rest", "bed"), ("rest", "reject"), ("walk", "floor")):
        zone = Zone.objects.create(camera=ward.camera, kind=kind, polygon=SQUARE)
        address = reverse("zone-settle", args=[ward.camera.pk, zone.pk])
        assert address in client.get(reverse("camera", args=[ward.camera.pk])).text
        client.post(address, {"verdict": verdict})
    scene = drawn(newest_setup(ward.camera))
    assert [(zone.is_bed, zone.confirmed) for zone in scene.rest_zones] == [(True, True)]
    assert len(scene.walk_zones) == 1
    assert Zone.objects.get().rejected
