"""Cutting a time out of a stored file loses nothing else, and brings nothing back."""

import errno
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.utils import timezone

from activities.models import Event, Hold, Job, Recording, Reel, Withheld
from activities.services.footage import erasing
from activities.services.footage.intake import set_start
from activities.services.footage.worker import drain
from monitoring.facility.models import PrivacyPause
from tests.activities.footage.test_gate import changed, frame_times, pause
from tests.support.pipeline import NINE, after, upload
from vision.errors import UnreadableVideo

FULL = OSError(errno.ENOSPC, "No space left on device")
ODD = UnreadableVideo("The video is too damaged or unusual to copy.")


def hold(ward):
    times = {"start": NINE, "end": after(2)}
    Hold.objects.create(resident=ward.resident, room=ward.room, author=ward.admin, **times)


def try_again():
    Job.objects.update(due=timezone.now())
    drain()


def test_a_pause_takes_nothing_that_came_before_it(ward, empty_clip):
    pause(ward, 0.75, 60)
    recording = upload(ward.camera, empty_clip.path)
    assert recording.file
    assert 0.4 < max(frame_times(recording.path)) < 0.75


@pytest.mark.parametrize("fault", [FULL, ODD])
def test_a_held_file_that_cannot_be_cut_waits_and_holds_up_no_other(
    ward, empty_clip, short_file, monkeypatch, fault
):
    held, inside = upload(ward.camera, empty_clip.path), upload(ward.camera, short_file, after(20))
    drain()
    hold(ward)
    pause(ward, 6, 120)
    with monkeypatch.context() as patch:
        patch.setattr("vision.video.copy_without", Mock(side_effect=fault))
        changed(ward)
    assert (held.path.exists(), inside.path.exists()) == (True, False)
    assert Job.objects.get(kind="gate").due > timezone.now() + timedelta(seconds=10)

    try_again()
    assert 5 < max(frame_times(held.path)) < 6
    assert not Withheld.objects.exists()
    assert Reel.objects.exists()


def test_a_file_that_nobody_holds_goes_whole_if_it_can_never_be_cut(ward, empty_clip, monkeypatch):
    recording = upload(ward.camera, empty_clip.path)
    pause(ward, 6, 60)
    monkeypatch.setattr("vision.video.copy_without", Mock(side_effect=ODD))
    changed(ward)
    assert not recording.path.exists()


@pytest.mark.parametrize("rival", ["cuts", "deletes"])
def test_what_one_worker_erased_is_not_brought_back_by_another(
    ward, empty_clip, stored_files, monkeypatch, rival
):
    recording = upload(ward.camera, empty_clip.path)
    copy = erasing.copy_allowed

    def copy_while_the_rival_works(*arguments):
        kept = copy(*arguments)
        monkeypatch.setattr(erasing, "copy_allowed", copy)
        erasing.erase(ward.camera, after(8 if rival == "cuts" else 0), after(60))
        return kept

    monkeypatch.setattr(erasing, "copy_allowed", copy_while_the_rival_works)
    erasing.cut_out(recording, [(NINE, after(2))])
    if rival == "deletes":
        assert not stored_files()
    else:
        times = frame_times(stored_files()[0])
        assert 2 <= min(times) < max(times) < 8
        assert Recording.objects.get().kept == [pytest.approx([2, 8], abs=0.25)]


def test_correcting_a_start_does_not_undo_a_cut_made_since_its_page_was_read(ward, empty_clip):
    stale = upload(ward.camera, empty_clip.path)
    erasing.erase(ward.camera, NINE, after(4))
    set_start(stale, after(600), ward.supervisor)
    assert Recording.objects.get().kept


def test_a_fall_that_a_pause_cuts_short_before_its_alert_still_pages(ward, fall_clip):
    began = timezone.now() - timedelta(minutes=1)
    upload(ward.camera, fall_clip.path, began, "folder")
    drain()
    times = {"start": after(14.2, began), "end": after(600, began)}
    PrivacyPause.objects.create(room=ward.room, by=ward.staff, **times)
    changed(ward)
    assert Event.objects.get(kind="fall").pages
