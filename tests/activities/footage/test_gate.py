import os
from datetime import timedelta

import pytest
from django.utils import timezone

from activities.models import Checkpoint, Event, Job, Presence, Recording, Reel, Withheld
from activities.services.footage import erase, gate
from activities.services.footage.chunks import Chunk
from activities.services.footage.intake import set_start
from activities.services.footage.sweep import sweep
from activities.services.footage.worker import Worker, drain
from monitoring.accounts.models import LogEntry
from monitoring.facility.models import Consent, PrivacyPause, Stay
from monitoring.facility.privacy import mark_changed
from tests.support.pipeline import NINE, about, after, gaps, upload
from tests.support.ward import LONG_AGO, move_in
from vision.video import frames_between


def changed(ward):
    mark_changed(ward.room.pk)
    sweep()
    drain()


def pause(ward, start, end):
    PrivacyPause.objects.create(room=ward.room, start=after(start), end=after(end), by=ward.staff)


def frame_times(path):
    return [frame.time for frame in frames_between(path, 0, 60, 30)]


def test_without_consent_nothing_is_stored_and_the_file_can_be_sent_again(
    ward, short_file, stored_files
):
    neighbour = move_in(ward.room, "Ada", "Okafor")
    neighbour.consents.update(start=after(3600))
    refused = upload(ward.camera, short_file)
    assert (refused.status, refused.refusal) == ("refused", "no_consent")
    assert not stored_files()

    neighbour.consents.update(start=LONG_AGO)
    upload(ward.camera, short_file)
    assert Recording.objects.get().status == "waiting"


def test_a_paused_time_is_cut_out_before_the_file_is_stored(ward, empty_clip, stored_files):
    pause(ward, 2.5, 7.6)
    recording = upload(ward.camera, empty_clip.path)
    drain()

    (path,) = stored_files()
    assert frame_times(path)
    assert not [time for time in frame_times(path) if 2.5 <= time < 7.6]
    assert "paused" in recording.error
    assert gaps(ward.room, NINE, after(10)) == about([("paused", 2.5, 7.6)], 0.1)
    assert Recording.objects.get().status == "done"


def test_a_file_that_was_cut_is_replaced_when_it_is_sent_again(ward, empty_clip):
    Consent.objects.update(start=after(5))
    upload(ward.camera, empty_clip.path, None)
    assert upload(ward.camera, empty_clip.path).kept
    Consent.objects.update(start=LONG_AGO)
    upload(ward.camera, empty_clip.path)

    assert list(Recording.objects.values_list("kept", "error")) == [(None, "")]


def test_a_file_with_no_time_meets_the_gate_when_it_gets_one(ward, short_file, stored_files):
    pause(ward, 0, 60)
    set_start(upload(ward.camera, short_file, None), NINE, ward.supervisor)

    assert Recording.objects.get().status == "refused"
    assert not stored_files()


def test_a_pause_erases_stored_footage_pictures_and_rows_at_once(ward, empty_clip, stored_files):
    upload(ward.camera, empty_clip.path)
    drain()
    assert Reel.objects.exists()
    pause(ward, -60, 60)
    changed(ward)

    assert not stored_files()
    for table in (Checkpoint, Reel, Presence, Withheld, Job):
        assert not table.objects.exists()
    assert LogEntry.objects.filter(action="delete", reason="A privacy pause").count() == 1


def test_a_mistyped_consent_date_loses_nothing_if_it_is_put_right(ward, short_file, stored_files):
    upload(ward.camera, short_file)
    Consent.objects.update(start=after(3600))
    changed(ward)
    assert stored_files()
    assert not Presence.objects.exists()
    assert Withheld.objects.get().due > timezone.now() + gate.GRACE - timedelta(minutes=1)

    Consent.objects.update(start=LONG_AGO)
    changed(ward)
    assert not Withheld.objects.exists()
    assert Presence.objects.exists()
    assert Recording.objects.get().status == "done"


@pytest.mark.parametrize("put_right_unnoticed", [False, True])
def test_footage_without_consent_goes_after_the_grace(
    ward, short_file, stored_files, put_right_unnoticed
):
    upload(ward.camera, short_file)
    drain()
    Consent.objects.update(end=after(-60))
    changed(ward)
    due = Withheld.objects.get().due
    changed(ward)
    assert Withheld.objects.get().due == due

    if put_right_unnoticed:
        Consent.objects.update(end=None)
    Withheld.objects.update(due=timezone.now())
    Job.objects.update(due=timezone.now())
    drain()
    left = [stored_files(), Checkpoint.objects.all(), Reel.objects.all()]
    assert list(map(bool, left)) == [put_right_unnoticed] * 3
    assert not Withheld.objects.exists()


def test_erasing_part_of_a_file_keeps_the_rest_and_the_records(ward, empty_clip, stored_files):
    upload(ward.camera, empty_clip.path)
    drain()
    erase(ward.camera, NINE, after(4))
    once = stored_files()[0].stat().st_ino
    erase(ward.camera, NINE, after(4))
    assert stored_files()[0].stat().st_ino == once

    assert min(frame_times(stored_files()[0])) == pytest.approx(4, abs=0.2)
    assert not Checkpoint.objects.exists()
    assert Presence.objects.filter(start__lt=after(1)).exists()


def test_a_chunk_read_before_an_erasure_is_never_stored(ward, short_file, monkeypatch):
    upload(ward.camera, short_file)
    read = Chunk.read
    monkeypatch.setattr(Chunk, "read", lambda it: (read(it), erase(ward.camera, NINE, after(9))))
    Worker().take_turn("video")

    assert not Reel.objects.exists()
    assert not Checkpoint.objects.exists()


def test_erasing_a_watched_cameras_newest_footage_leaves_nothing_open(ward, short_file):
    upload(ward.camera, short_file, timezone.now(), "folder")
    drain()
    assert Presence.objects.filter(open=True).exists()
    erase(ward.camera, timezone.now() - timedelta(hours=1), timezone.now() + timedelta(hours=1))
    drain()

    assert not Presence.objects.filter(open=True).exists()
    assert not Job.objects.exists()


def test_a_corrected_stay_gives_its_events_to_the_right_resident(ward):
    times = {"room": ward.room, "kind": "fall", "start": NINE, "end": after(9)}
    found = Event.objects.create(**times, resident=ward.resident)
    assigned = Event.objects.create(**times, resident=ward.resident, assigned=True)
    Stay.objects.update(end=after(-60))
    newcomer = move_in(ward.room, "Ada", "Okafor", after(-60)).resident
    changed(ward)

    assert dict(Event.objects.values_list("pk", "resident")) == {
        found.pk: newcomer.pk,
        assigned.pk: ward.resident.pk,
    }
    ward.room.refresh_from_db()
    assert ward.room.changed_at is None


def test_a_file_with_no_time_is_not_stored_while_a_resident_has_not_consented(
    ward, short_file, stored_files
):
    Consent.objects.all().delete()
    refused = upload(ward.camera, short_file, None)
    assert (refused.status, refused.refusal) == ("refused", "no_consent")
    assert "start time" in refused.error
    assert not stored_files()


def test_a_watched_file_with_no_time_is_not_stored_if_it_was_written_in_a_pause(
    ward, short_file, stored_files
):
    os.utime(short_file, (0, after(30).timestamp()))
    pause(ward, 0, 60)
    assert upload(ward.camera, short_file, None, "folder").refusal == "paused"
    assert not stored_files()
