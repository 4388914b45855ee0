import os
import shutil
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import OperationalError

from activities.models import Job, Recording, Stretch, Trial
from activities.services.footage import intake, trials
from activities.services.footage.disk import GB, Disk
from activities.services.footage.intake import set_start
from activities.services.footage.worker import drain
from monitoring.facility.models import Camera
from tests.support.pipeline import NINE, after, upload
from tests.support.ward import local

FIRST_HALF_PAST_ONE = datetime(2025, 11, 2, 8, 30, tzinfo=UTC)


def named(ward, path, name):
    return upload(ward.camera, path, None, name=name)


def test_the_start_comes_from_the_path_on_the_cameras_clock(ward, short_file):
    recording = named(ward, short_file, "garden/2026-03-03/09.00.00.mp4")
    assert (recording.start, recording.status) == (NINE, "waiting")
    assert recording.start_source

    ward.camera.clock_zone = "UTC"
    recording = named(ward, short_file, "20260304_090000.mp4")
    assert recording.start == datetime(2026, 3, 4, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "cause"), [("clip.mp4", "when it began"), ("20900101_090000.mp4", "in the future")]
)
def test_a_file_with_no_credible_start_waits_for_one(ward, short_file, name, cause):
    recording = named(ward, short_file, name)
    assert recording.status == "needs_time"
    assert cause in recording.error
    assert not Stretch.objects.exists()

    set_start(recording, NINE, ward.supervisor)
    drain()
    recording.refresh_from_db()
    assert (recording.status, recording.start, recording.error) == ("done", NINE, "")


def test_autumns_repeated_hour_is_settled_by_neighbours_or_asked(ward, empty_clip, part):
    unsure = named(ward, part(empty_clip, 2, 4), "20251102_013002.mp4")
    assert unsure.status == "needs_time"

    second = FIRST_HALF_PAST_ONE + timedelta(hours=1)
    upload(ward.camera, part(empty_clip, 0, 2), second)
    unsure.refresh_from_db()
    assert unsure.start == after(2, second)
    twin = named(ward, part(empty_clip, 4, 8), "20251102_013000_1.mp4")
    assert twin.start == FIRST_HALF_PAST_ONE


def test_autumns_repeated_hour_is_settled_by_when_the_file_was_written(ward, short_file):
    second = FIRST_HALF_PAST_ONE + timedelta(hours=1)
    os.utime(short_file, (0, second.timestamp() + 2))
    assert named(ward, short_file, "20251102_013000.mp4").start == second


def test_a_file_across_springs_missing_hour_keeps_its_length(ward, short_file):
    recording = named(ward, short_file, "20260308_015959.mp4")
    assert recording.end == local("2026-03-08 03:00:01")


def test_a_file_sent_twice_is_stored_once_and_its_original_is_untouched(
    ward, short_file, stored_files
):
    content = short_file.read_bytes()
    first, second = upload(ward.camera, short_file), upload(ward.camera, short_file)

    assert (second.pk, first.is_repeat, second.is_repeat) == (first.pk, False, True)
    assert [path.read_bytes() for path in (*stored_files(), short_file)] == [content] * 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Dear all,", "not a video"),
        (b"ffconcat version 1.0\nfile clip.mp4", "not a"),
    ],
)
def test_what_is_no_video_fails_with_the_cause(ward, short_file, stored_files, content, cause):
    (path := short_file.with_name("letter.mp4")).write_bytes(content)
    recording = upload(ward.camera, path)

    assert recording.status == "failed"
    assert cause in recording.error
    assert not stored_files()
    assert not Job.objects.exists()


def test_a_filling_disk_refuses_imports_first_and_they_can_be_sent_again(
    ward, short_file, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(intake, "disk", lambda: Disk(total=100 * GB, free=4 * GB))
        refused = upload(ward.camera, short_file)
        fresh = upload(ward.camera, short_file, datetime.now(UTC), "folder", "new.mp4")
    assert (refused.status, refused.refusal, fresh.status) == ("refused", "disk", "waiting")

    upload(ward.camera, short_file)
    assert Recording.objects.get(name=short_file.name).status == "waiting"


def test_import_takes_an_archive_and_skips_what_lies_beside_it(ward, short_file, tmp_path, capsys):
    (day := tmp_path / "archive" / "2026-03-03").mkdir(parents=True)
    for name in ("09.00.00.mp4", "09.00.02.mp4", "09.00.04.mp4_", "09.00.00.idx", ".hidden.mp4"):
        shutil.copy(short_file, day / name)
    call_command("import", day.parent, room="room 12")
    call_command("import", day / "09.00.00.mp4")

    assert sorted(Recording.objects.values_list("start", "source")) == [
        (NINE, "archive"),
        (after(2), "archive"),
    ]
    assert capsys.readouterr().out.split("\n") == ["waiting: 2", "already here: 1", ""]


def test_import_says_what_it_needs(ward, short_file, capsys):
    with pytest.raises(SystemExit):
        call_command("import", short_file)
    assert "needs a start time: 1" in capsys.readouterr().out
    with pytest.raises(CommandError, match="No such file"):
        call_command("import", short_file.with_name("missing"))
    with pytest.raises(CommandError, match="clocks changed"):
        call_command("import", short_file, start="2025-11-02 01:30")
    door = Camera.objects.create(room=ward.room, name="Door")
    with pytest.raises(CommandError, match=f"--camera {door.pk}  Garden, Room 12, Door"):
        call_command("import", short_file)

    call_command("import", short_file, camera=door.pk, start="2026-03-03 09:00", wait=True)
    assert door.recordings.values_list("start", "status").get() == (NINE, "done")


def test_a_trial_finds_its_fall_and_stores_nothing_else(ward, fall_clip):
    trials.start_trial(ward.staff, fall_clip.path, "mine.mp4")
    failed = trials.start_trial(ward.staff, __file__, "notes.mp4")
    drain()

    trial = Trial.objects.get(name="mine.mp4")
    assert (trial.status, trial.progress, len(trial.findings["falls"])) == ("done", 1, 1)
    assert (failed.status, bool(failed.file)) == ("failed", False)
    assert not ward.room.events.exists()


def test_an_upload_cannot_claim_a_live_cameras_future(ward, empty_clip):
    ward.camera.source, now = "stream", datetime.now(UTC)
    recording = upload(ward.camera, empty_clip.path, now)
    assert (recording.status, recording.start) == ("needs_time", None)
    assert "end in the future" in recording.error
    with pytest.raises(ValidationError, match="end in the future"):
        set_start(recording, after(60, now), ward.supervisor)


def test_a_file_whose_row_cannot_be_written_is_not_left_behind(
    ward, short_file, stored_files, monkeypatch
):
    monkeypatch.setattr(Recording, "save", Mock(side_effect=OperationalError))
    with pytest.raises(OperationalError):
        upload(ward.camera, short_file)
    assert not stored_files()
