import errno
import io
import zipfile
from datetime import timedelta
from unittest.mock import Mock

import av
import pytest
from django.utils import timezone

from activities.models import Checkpoint, Coverage, Event, Hold, Recording, Reel, Trial
from activities.retention import holds
from activities.retention.expiry import expire
from activities.retention.forecast import forecast
from activities.services import corrections
from activities.services.falls import review_fall
from activities.services.footage import jobs
from activities.services.footage.intake import take_file
from activities.services.footage.trials import start_trial
from activities.services.footage.worker import SHIFT_SECONDS, drain
from activities.tasks.retention import expire_footage
from monitoring.accounts.models import LogEntry
from monitoring.celery import app
from monitoring.facility.models import Camera, Consent, Stay
from monitoring.facility.stays import save_stay
from tests.support.ward import local, move_in
from vision.errors import UnreadableVideo
from vision.pictures.film import Film

NOON = local("2026-03-03 12:00")
MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)


@pytest.fixture
def store(ward, empty_clip):
    def analysed(start):
        recording = take_file(ward.camera, empty_clip.path, "a.mp4", "archive", start=start)
        Recording.objects.update(status="done")
        return recording.path

    return analysed


def fall_at(ward, start):
    return Event.objects.create(
        room=ward.room, resident=ward.resident, kind="fall", start=start, end=start + MINUTE
    )


def days_pass(count):
    expire(timezone.now() + count * DAY)


def test_footage_goes_14_days_after_import_pictures_later_and_records_stay(ward, empty_clip):
    path = take_file(ward.camera, empty_clip.path, "a.mp4", "archive", start=NOON).path
    drain()
    days_pass(13)
    assert path.exists()
    days_pass(15)
    assert not path.exists() and Reel.objects.exists()
    days_pass(91)
    assert not Reel.objects.exists()
    assert Recording.objects.exists() and Coverage.objects.exists()
    deleted = LogEntry.objects.filter(action="delete").order_by("pk")
    assert [entry.summary.split()[1] for entry in deleted] == ["footage", "pictures"]


def test_footage_that_awaits_analysis_is_not_deleted(ward, empty_clip):
    recording = take_file(ward.camera, empty_clip.path, "a.mp4", "archive", start=NOON)
    days_pass(15)
    assert recording.path.exists()


@pytest.mark.parametrize("ending", ["released", "false alarm"])
def test_the_half_hour_around_a_fall_is_kept_until_someone_lets_it_go(ward, store, ending):
    before, after, far = (store(NOON + count * MINUTE) for count in (-14, 14, 40))
    fall = fall_at(ward, NOON)
    review_fall(fall, ward.staff, "fall")
    days_pass(400)
    assert before.exists() and after.exists() and not far.exists()
    if ending == "released":
        holds.release_fall(fall, ward.supervisor)
    else:
        review_fall(fall, ward.staff, "false_alarm")
    days_pass(400)
    assert not before.exists() and not after.exists()


def test_a_long_file_keeps_only_its_held_part(ward, store):
    path = store(NOON)
    holds.hold(ward.resident, NOON - DAY, NOON - 5 * MINUTE + timedelta(seconds=5), "x", ward.admin)
    for _ in range(2):
        days_pass(15)
    with av.open(path) as video:
        assert 30 <= sum(1 for _ in video.decode()) <= 50
    assert LogEntry.objects.filter(action="delete").count() == 1


def test_a_held_period_is_kept_even_if_the_stay_is_changed_until_it_is_released(
    ward, store, client_of
):
    path, client = store(NOON), client_of(ward.supervisor)
    period = {"start": "2026-03-03T11:00", "end": "2026-03-03T13:00", "reason": "Inquiry"}
    client.post(f"/residents/{ward.resident.pk}/holds/", period)
    ward.stay.end = NOON - DAY
    ward.stay.save()
    days_pass(400)
    assert path.exists()
    client.post(f"/holds/{Hold.objects.get().pk}/release/")
    days_pass(400)
    assert not path.exists()


def test_an_export_holds_her_records_gaps_and_clips_and_not_her_room_mates(ward, store, client_of):
    store(NOON)
    fall_at(ward, NOON)
    mate = move_in(ward.room, "Edith", "Lind", bed="B").resident
    Event.objects.create(room=ward.room, resident=mate, kind="fall", start=NOON, end=NOON)
    holds.hold(ward.resident, NOON - 60 * MINUTE, NOON + 60 * MINUTE, "Inquiry", ward.supervisor)
    reply = client_of(ward.supervisor).post(f"/holds/{Hold.objects.get().pk}/export/", {"clips": 1})
    archive = zipfile.ZipFile(io.BytesIO(reply.getvalue()))
    events = archive.read("events.csv").decode()
    assert "Álvarez" in events and "Lind" not in events
    assert "No footage" in archive.read("gaps.csv").decode()
    [clip] = [name for name in archive.namelist() if name.startswith("clips/2026-03-03_120000")]
    with av.open(io.BytesIO(archive.read(clip))) as video:
        assert sum(1 for _ in video.decode()) > 20
    assert LogEntry.objects.get(action="export").reason == "Inquiry"


def test_a_tried_video_goes_with_the_footage(ward, empty_clip):
    trial = start_trial(ward.staff, empty_clip.path, "mine.mp4")
    storage, name = trial.file.storage, trial.file.name
    days_pass(15)
    assert not Trial.objects.exists() and not storage.exists(name)


def test_the_forecast_says_when_a_new_camera_will_fill_the_disk(ward):
    Camera.objects.update(created_at=timezone.now() - DAY)
    Recording.objects.create(camera=ward.camera, source="live", file="a", size=1000)
    expire_footage()
    assert forecast(14).settled_bytes == 14_000
    assert forecast(14).days_until_full is None
    room = forecast(14).disk.free - forecast(14).disk.reserve
    Recording.objects.update(size=room // 4)
    expire_footage()
    assert forecast(14).days_until_full == pytest.approx(4, abs=0.5)


def test_the_forecast_sees_the_growth_that_keeping_footage_longer_brings(ward):
    Camera.objects.update(created_at=timezone.now() - 400 * DAY)
    for days in range(14):
        came = timezone.now() - days * DAY
        ward.camera.recordings.create(source="live", file="a", size=1000, imported_at=came)
    expire_footage()
    assert [forecast(days).cameras[0].growth_bytes for days in (14, 60)] == [0, 46_000]


@pytest.mark.parametrize(
    "fault", [UnreadableVideo("Too damaged to copy."), OSError(errno.ENOSPC, "No space left")]
)
def test_a_held_file_that_cannot_be_cut_stays_whole_and_the_rest_still_go(
    ward, store, monkeypatch, fault
):
    held, later = store(NOON), store(NOON + DAY)
    holds.hold(ward.resident, NOON - DAY, NOON + timedelta(seconds=2), "Inquiry", ward.admin)
    Recording.objects.filter(start=NOON).update(end=NOON + 60 * MINUTE)
    monkeypatch.setattr("vision.video.copy_without", Mock(side_effect=fault))
    days_pass(15)
    assert held.exists() and not later.exists()


def test_what_is_cut_from_a_file_leaves_no_unmasked_checkpoint_and_is_logged(ward, empty_clip):
    take_file(ward.camera, empty_clip.path, "a.mp4", "archive", start=NOON)
    drain()
    late = NOON + 30 * MINUTE
    Recording.objects.update(end=late + MINUTE)
    Checkpoint.objects.create(camera=ward.camera, time=late, state=b"a bedroom")
    holds.hold(ward.resident, NOON - DAY, NOON + 2 * MINUTE, "Inquiry", ward.admin)
    Reel.objects.create(camera=ward.camera, minute=late.timestamp() // 60, film=Film().pack())
    for _ in range(2):
        days_pass(91)
    assert not Checkpoint.objects.filter(time=late).exists()
    assert LogEntry.objects.filter(summary__startswith="Deleted pictures").count() == 1


def test_a_hold_that_runs_ahead_follows_her_to_another_room(ward, empty_clip):
    holds.hold(ward.resident, NOON - DAY, NOON + DAY, "Inquiry", ward.admin)
    camera = Camera.objects.create(room=ward.unit.rooms.create(name="14"))
    moved = Stay(resident=ward.resident, room=camera.room, start=NOON)
    save_stay(moved, ward.admin, Consent(given_by="María", start=NOON))
    before, hers = (
        take_file(camera, empty_clip.path, "a.mp4", "archive", start=start).path
        for start in (NOON - 60 * MINUTE, NOON + MINUTE)
    )
    Recording.objects.update(status="done")
    days_pass(15)
    assert hers.exists() and not before.exists()


def test_an_export_does_not_name_the_room_mate_from_whom_an_event_was_taken(ward, client_of):
    mate = move_in(ward.room, "Edith", "Lind", bed="B").resident
    fall = Event.objects.create(room=ward.room, resident=mate, kind="fall", start=NOON, end=NOON)
    corrections.assign(fall, ward.resident, ward.staff)
    holds.hold(ward.resident, NOON - DAY, NOON + DAY, "Inquiry", ward.supervisor)
    reply = client_of(ward.supervisor).post(f"/holds/{Hold.objects.get().pk}/export/")
    text = zipfile.ZipFile(io.BytesIO(reply.getvalue())).read("corrections.csv").decode()
    assert "Álvarez" in text and "Lind" not in text


def test_an_endless_import_cannot_keep_retention_waiting_until_its_message_expires(monkeypatch):
    """The queue is first in, first out: what is ahead lapses, and then one shift is left."""
    monkeypatch.setattr(app, "send_task", send := Mock())
    jobs.wake("video")
    longest_wait = send.call_args.kwargs["expires"] + SHIFT_SECONDS
    assert app.conf.beat_schedule[expire_footage.name]["options"]["expires"] > 3 * longest_wait
