import json
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from activities.models import Detection, Event, FrameIndex, ObjectSpell, ObjectTrial, Reel
from activities.pictures.reels import minute_of
from activities.tasks.setup import try_objects
from monitoring.accounts.models import LogEntry
from monitoring.celery import PERIODIC, app
from monitoring.facility.catalogue import add_pictures
from monitoring.facility.drawings import redraw
from monitoring.facility.models import ActivityType, ObjectPicture, ObjectTemplate
from monitoring.facility.photos import read_photo
from tests.support.drawing import BED, TABLE
from tests.support.photos import photo
from tests.support.pipeline import NINE, after, cut, set_up, upload
from vision.pictures.film import Film, Shot
from vision.scene import RestZone

ON_THE_TABLE = [0.2, 0.65, 0.3, 0.8]
ON_THE_BED = [0.7, 0.4, 0.8, 0.5]


@pytest.fixture
def admin(ward, client_of, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    return client_of(ward.admin)


@pytest.fixture
def crop(ward, admin, empty_clip):
    """Ten seconds of footage: someone is at the table until 3 s, and 7 s have been analysed."""
    upload(ward.camera, empty_clip.path)
    ward.camera.recordings.update(status="done")
    redraw(ward.camera, None, "Drew", table=TABLE, rest_zones=[RestZone(name="bed", polygon=BED)])
    zero, carer = NINE.timestamp(), [1, "walk", False, [120, 250, 140, 250, 140, 450, 120, 450]]
    film = Film([Shot(zero, zero + 3, "", [carer]), Shot(zero + 3, zero + 7, "", [])])
    Reel.objects.create(camera=ward.camera, minute=minute_of(zero), film=film.pack())

    def post(box, second=5):
        lotion = ObjectTemplate.objects.get(name="lotion").pk
        typed = {"template": lotion, "at": int(zero) + second, "box": json.dumps(box)}
        return admin.post(reverse("object-crop", args=[ward.camera.pk]), typed, follow=True).text

    return post


def test_a_box_on_the_table_becomes_a_picture_and_is_logged(crop):
    assert "Added a picture" in crop(ON_THE_TABLE)
    assert ObjectPicture.objects.get().template.name == "lotion"
    assert LogEntry.objects.filter(summary__startswith="Cut an object’s picture")


def test_a_box_cannot_uncover_anyone(ward, crop):
    assert "must lie on the table" in crop(ON_THE_BED)
    assert "Someone is at the box" in crop(ON_THE_TABLE, second=2)
    assert "not been analysed" in crop(ON_THE_TABLE, second=9)
    redraw(ward.camera, None, "Drew", table=[(0, 0), (1, 0), (1, 1), (0, 1)], rest_zones=[])
    assert "too large" in crop([0, 0, 0.5, 1])
    assert not ObjectPicture.objects.exists()


def test_rubbing_out_the_bed_does_not_open_it_to_a_box(ward, crop):
    redraw(ward.camera, None, "Drew", table=BED, rest_zones=[])
    assert "drawn as a bed" in crop(ON_THE_BED)


def test_clear_viewing_frees_a_box_from_the_table_but_not_from_masks(ward, admin, crop):
    ward.stay.consents.update(clear_viewing=True)
    asking = reverse("clear-viewing", args=[ward.camera.pk], query={"at": NINE.timestamp()})
    admin.post(asking, {"reason": "Teaching objects"})
    assert "Added a picture" in crop(ON_THE_BED)
    redraw(ward.camera, None, "Drew", privacy_masks=[BED])
    assert "privacy mask" in crop(ON_THE_BED)


def test_photos_are_added_once_and_their_files_go_with_the_object(
    admin, settings, django_capture_on_commit_callbacks
):
    photos = [SimpleUploadedFile("a.jpg", photo(colour)) for colour in ("red", "red", "blue")]
    admin.post(reverse("object-add"), {"label": "Unknown", "photos": photos})
    template = ObjectTemplate.objects.get(label="Unknown")
    assert template.name == "unknown_2"
    assert len(list(settings.MEDIA_ROOT.glob("objects/*.png"))) == 2
    with django_capture_on_commit_callbacks(execute=True):
        admin.post(reverse("object-delete", args=[template.pk]))
    assert not list(settings.MEDIA_ROOT.glob("objects/*"))


def test_try_it_names_what_it_sees_warns_of_twins_and_changes_no_record(
    ward, admin, scene_file, blood_pressure_clip, tmp_path
):
    set_up(ward.camera, scene_file)
    trays = [read_photo("", path.read_bytes()) for path in scene_file.parent.glob("objects/tray*")]
    add_pictures(ObjectTemplate.objects.create(name="board", label="Board"), trays)
    recording = upload(ward.camera, cut(blood_pressure_clip.path, tmp_path / "part.mp4", 0, 14))
    admin.post(reverse("objects-try"), {"recording": recording.pk, "minutes_in": 0})
    assert "Waiting for a worker" in admin.get(reverse("objects-try")).text
    try_objects(ObjectTrial.objects.get().pk)
    page = admin.get(reverse("objects-try"))
    assert [one.label for one in page.context["sightings"]] == ["Blood pressure monitor"]
    assert "Board and Meal tray look alike" in page.text
    assert not ObjectSpell.objects.exists()


@pytest.mark.parametrize(
    ("status", "silent_minutes", "shown", "sent"),
    [
        ("analysing", 1, "Looking", 0),
        ("analysing", 6, "Its worker stopped", 0),
        ("waiting", 0, "Waiting for a worker", 0),
        ("waiting", 60, "Waiting for a worker", 1),
    ],
)
def test_a_try_fails_if_its_worker_dies_and_is_sent_again_if_its_message_is_lost(
    ward, admin, monkeypatch, status, silent_minutes, shown, sent
):
    monkeypatch.setattr(try_objects, "apply_async", send := Mock())
    heard = timezone.now() - timedelta(minutes=silent_minutes)
    ObjectTrial.objects.create(
        owner=ward.admin, camera=ward.camera, start=NINE, end=NINE, status=status, heartbeat=heard
    )
    for task in [name for name in PERIODIC if ".setup." in name] * 2:
        app.tasks[task]()
    assert shown in admin.get(reverse("objects-try"), headers={"HX-Request": "true"}).text
    assert send.call_count == sent


def test_the_timeout_is_estimated_from_confirmed_activities(ward, admin):
    kind = ActivityType.objects.get(name="glucose")
    for seconds, state in ((200, "confirmed"), (400, "confirmed"), (5000, "seen")):
        what = {"kind": "care", "start": NINE, "end": after(seconds)}
        event = Event.objects.create(room=ward.room, activity_type=kind, state=state, **what)
        detection = Detection.objects.create(camera=ward.camera, event=event, **what)
        for action in ("put_down", "taken", "put_back", "taken"):
            FrameIndex.objects.create(detection=detection, time=NINE, action=action, name="a")
    assert "Use 2 min 30 s" in admin.get(reverse("activity-type", args=[kind.pk])).text
    admin.post(reverse("activity-type-estimate", args=[kind.pk]))
    kind.refresh_from_db()
    assert kind.timeout_seconds == 150


def test_a_rule_must_be_possible_and_hygiene_stays_masked(admin):
    hygiene = ActivityType.objects.get(name="hygiene")
    rule = {"label": "Washing", "min_appearances": 2, "min_seconds": 5, "timeout_seconds": 60}
    rule["templates"] = [hygiene.templates.first().pk]
    address = reverse("activity-type", args=[hygiene.pk])
    assert "could never be seen" in admin.post(address, rule | {"min_objects": 2}).text
    admin.post(address, rule | {"min_objects": 1})
    assert admin.post(reverse("activity-type-delete", args=[hygiene.pk])).status_code == 403
    hygiene.refresh_from_db()
    assert (hygiene.label, hygiene.always_masked) == ("Washing", True)
