import shutil
from datetime import timedelta

import pytest
from django.utils import timezone

from activities.models import Event, Presence, Recording, Stretch
from activities.services.footage import folders, stream
from activities.services.footage.folders import Folders
from activities.services.footage.sweep import sweep
from activities.services.footage.worker import Worker, drain
from monitoring.facility.models import Consent
from monitoring.facility.privacy import mark_changed
from tests.support.pipeline import about, after, cut, events
from tests.support.ward import LONG_AGO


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
