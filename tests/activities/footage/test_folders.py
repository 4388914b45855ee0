import errno
import os
import shutil
import threading
import time
from datetime import timedelta
from pathlib import Path
from unittest.mock import Mock

import av
import pytest
from django.db import connection
from django.utils import timezone

from activities.models import Event, Presence, Recording, Stretch
from activities.services.footage import folders, listing, recorder, stream
from activities.services.footage.folders import Folders
from activities.services.footage.sweep import sweep
from activities.services.footage.worker import Worker, drain
from monitoring.facility.models import Camera, Consent
from monitoring.facility.privacy import mark_changed
from tests.support.pipeline import about, after, cut, events, upload
from tests.support.ward import LONG_AGO, local


@pytest.fixture
def folder(ward, tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "SETTLE_SECONDS", 0)
    (path := tmp_path / "recorder").mkdir()
    ward.camera.source, ward.camera.folder = "folder", str(path)
    ward.camera.save()
    return path


def name(start, suffix="mp4"):
    return f"{start:%Y%m%dT%H%M%SZ}.{suffix}"


def look(watcher):
    """A file must be seen twice unchanged."""
    watcher.tick()
    watcher.tick()


def test_a_fall_across_fresh_files_pages_from_the_live_worker_and_originals_stay(
    ward, folder, fall_clip
):
    began = timezone.now().replace(microsecond=0) - timedelta(seconds=20)
    watcher, worker = Folders(), Worker()
    for start, end in ((0, 8), (8, 99)):
        cut(fall_clip.path, folder / name(after(start, began)), start, end)
        before = {path: path.read_bytes() for path in folder.iterdir()}
        look(watcher)
        while worker.take_turn("live"):
            pass

    assert events(began) == about([("fall", 7, 15)], 2)
    assert Event.objects.filter(pages=True, open=True).exists()
    assert Presence.objects.filter(open=True).exists()
    assert set(Recording.objects.values_list("status", flat=True)) == {"done"}
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    ward.camera.refresh_from_db()
    assert ward.camera.last_contact > began


def test_a_file_is_taken_once_it_is_finished_and_only_once(folder, empty_clip, stored_files):
    path = folder / "2026-03-03" / "09.00.00.ts"
    path.parent.mkdir()
    whole, watcher = cut(empty_clip.path, path).read_bytes(), Folders()
    for other in ("09.01.00.mp4_", "09.01.00.tmp", "09.00.00.jpg", "incomplete.mp4"):
        shutil.copy(empty_clip.path, path.with_name(other))
    for part in (4, 3, 2):
        path.write_bytes(whole[: len(whole) * 2 // (part + 1)])
        watcher.tick()
    assert not Recording.objects.exists()

    look(watcher)
    path.write_bytes(whole)  # The recorder had only paused.
    look(watcher)
    look(Folders())
    assert Recording.objects.get().seconds == pytest.approx(10, abs=0.3)
    assert len(stored_files()) == 1
    assert set(Stretch.objects.values_list("lane", flat=True)) == {"video"}


def test_a_refused_file_is_taken_when_consent_is_recorded(ward, folder, short_file, monkeypatch):
    Consent.objects.update(start=timezone.now())
    shutil.copy(short_file, folder / "20260303_090000.mp4")
    look(watcher := Folders())
    assert Recording.objects.get().status == "refused"

    Consent.objects.update(start=LONG_AGO)
    mark_changed(ward.room.pk)
    sweep()
    drain()
    monkeypatch.setattr(folders, "_RETRY_SECONDS", 0)
    watcher.tick()
    monkeypatch.setattr(folders, "_RETRY_SECONDS", 60)
    watcher.tick()
    assert Recording.objects.get().status == "waiting"


def test_trouble_with_a_folder_shows_on_its_camera_until_it_passes(ward, folder, short_file):
    def problem():
        look(watcher)
        ward.camera.refresh_from_db()
        return ward.camera.problem

    watcher = Folders()
    folder.rmdir()
    assert "No such file" in problem()
    assert stream.test_connection(ward.camera) == problem()
    folder.mkdir()
    assert problem() == stream.test_connection(ward.camera) == ""
    shutil.copy(short_file, folder)
    assert "when it began" in problem()


def test_a_date_that_reads_both_ways_is_settled_by_when_the_recorder_wrote_it(
    ward, folder, short_file
):
    began = local("2026-04-03 09:00")
    path = Path(shutil.copy(short_file, folder / "04-03-2026_09.00.00.mp4"))
    os.utime(path, (0, began.timestamp() + 2))
    assert "day and month" in upload(ward.camera, path, None).error
    look(Folders())
    assert Recording.objects.get(source="folder").start == began


@pytest.mark.parametrize(
    "step", ["shutil.copyfile", "hashlib.file_digest", "vision.video.opening.av.open"]
)
def test_a_file_is_taken_after_its_share_failed_for_a_moment(folder, short_file, monkeypatch, step):
    monkeypatch.setattr(folders, "_RETRY_SECONDS", 0)
    shutil.copy(short_file, folder / name(timezone.now()))
    with monkeypatch.context() as patch:
        patch.setattr(step, Mock(side_effect=av.error.OSError(errno.EIO, "Input/output error")))
        look(watcher := Folders())
    assert "Input/output error" in Recording.objects.get().error
    look(watcher)
    assert Recording.objects.get().status == "waiting"


@pytest.mark.parametrize("failing", ["day", "20260303_090000.mp4"])
def test_a_look_that_fails_half_way_loses_no_file(folder, short_file, monkeypatch, failing):
    def stat(path, **options):
        if path.name == failing:
            raise OSError(errno.EIO, "Input/output error")
        return os.stat(path, **options)  # noqa: PTH116

    (folder / "day").mkdir()
    shutil.copy(short_file, folder / "20260303_090000.mp4")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "stat", stat)
        (watcher := Folders()).tick()
    look(watcher)
    assert Recording.objects.get().status == "waiting"


def test_a_share_that_hangs_holds_up_no_other_folder(
    transactional_db, ward, folder, short_file, tmp_path, monkeypatch
):
    stopping, entries = threading.Event(), listing.entries
    monkeypatch.setattr(
        listing, "entries", lambda path: (path == folder and stopping.wait(), entries(path))[1]
    )
    monkeypatch.setattr(recorder, "FOLDER_TICK_SECONDS", 0.1)
    monkeypatch.setattr(folders, "PATIENCE_SECONDS", 0.5)
    monkeypatch.setattr(folders, "_HUNG_SECONDS", 0.5)
    (other := tmp_path / "other").mkdir()
    shutil.copy(short_file, other / "20260303_090000.mp4")
    door = Camera.objects.create(room=ward.room, name="Window", source="folder", folder=str(other))
    before = set(threading.enumerate())
    threading.Thread(target=lambda: (recorder.record(stopping), connection.close())).start()
    try:
        hung = Camera.objects.filter(pk=ward.camera.pk, problem__contains="does not answer")
        deadline = time.monotonic() + 10
        while not (door.recordings.exists() and hung.exists()):
            assert time.monotonic() < deadline
            time.sleep(0.1)
    finally:
        stopping.set()
        for thread in set(threading.enumerate()) - before:
            thread.join(5)
