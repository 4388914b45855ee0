import itertools
from datetime import timedelta

import pytest
from django.utils import timezone

from activities.models import (
    Checkpoint,
    Coverage,
    Detection,
    Event,
    FrameIndex,
    Job,
    ObjectSpell,
    PostureSpell,
    Presence,
    Recording,
    Stretch,
)
from activities.services.footage import chunks, discard, reanalyse
from activities.services.footage.intake import set_start
from activities.services.footage.run import Run
from activities.services.footage.worker import Worker, drain
from monitoring.facility.models import Camera, CameraSetup
from tests.support.pipeline import NINE, about, after, cut, events, gaps, upload
from vision.synthetic import Script

FALL = about([("fall", 7, 15)], 2)
EVERYWHERE = [[0, 0], [1, 0], [1, 1], [0, 1]]


def assert_nothing_is_left_or_doubled():
    assert not Stretch.objects.exists()
    assert not Job.objects.exists()
    assert not Event.objects.filter(open=True).exists()
    spells = list(Presence.objects.exclude(kind="visit").order_by("start"))
    assert spells
    for earlier, later in itertools.pairwise(spells):
        assert earlier.end <= later.start + timedelta(seconds=0.1)


def test_an_uploaded_clip_shows_its_fall_and_pages_nobody(ward, fall_clip):
    recording = upload(ward.camera, fall_clip.path)
    assert recording.progress == 0
    assert gaps(ward.room, NINE, after(15)) == about([("not_analysed", 0, 15)])
    drain()

    assert events() == FALL
    fall = Event.objects.get()
    assert (fall.resident, fall.pages, fall.open) == (ward.resident, False, False)
    assert {"walk", "lie"} <= set(PostureSpell.objects.values_list("posture", flat=True))
    recording.refresh_from_db()
    assert (recording.status, recording.progress) == ("done", 1)
    assert gaps(ward.room, NINE, after(60)) == about([("no_footage", 15, 60)])
    assert_nothing_is_left_or_doubled()


def test_late_repeated_and_overlapping_files_give_the_activity_of_one_long_file(
    care_camera, blood_pressure_clip, part
):
    for start, end in [(28, 99), (0, 10), (0, 10), (18, 32), (8, 20)]:
        upload(care_camera, part(blood_pressure_clip, start, end), after(start))
        drain()

    (truth,) = blood_pressure_clip.truth["activities"]
    spells = blood_pressure_clip.truth["objects"]
    assert events() == about([(truth["name"], spells[0]["start"], spells[-1]["end"])], 2.5)
    assert ObjectSpell.objects.count() == len(spells)
    story = FrameIndex.objects.exclude(name="").values_list("action", flat=True)
    assert list(story) == ["put_down", "taken", "put_back", "taken"]
    assert list(Recording.objects.values_list("status", flat=True)) == ["done"] * 4
    assert Coverage.objects.count() == 1
    assert_nothing_is_left_or_doubled()


def test_a_fall_keeps_its_event_as_the_next_file_lengthens_it(ward, fall_clip, part):
    upload(ward.camera, part(fall_clip, 0, 12))
    drain()
    first = Event.objects.get()
    upload(ward.camera, part(fall_clip, 12, 99), after(12))
    drain()

    assert Event.objects.get().pk == first.pk
    assert events() == FALL
    assert_nothing_is_left_or_doubled()


def test_an_archives_fall_does_not_run_on_into_next_week(ward, fall_clip, short_file):
    upload(ward.camera, fall_clip.path)
    upload(ward.camera, short_file, NINE + timedelta(days=7))
    drain()

    assert events() == FALL
    assert_nothing_is_left_or_doubled()


def test_a_watched_cameras_fall_outlasts_its_blindness(ward, fall_clip, part):
    began = timezone.now() - timedelta(hours=3)
    upload(ward.camera, part(fall_clip, 0, 14), began, Recording.Source.FOLDER)
    drain()
    fall = Event.objects.get()
    assert (fall.open, fall.pages) == (True, True)

    upload(ward.camera, part(fall_clip, 12, 99), after(7200, began), Recording.Source.FOLDER)
    drain()
    assert events(began) == about([("fall", 7, 7203)], 2)
    assert Event.objects.get(open=True).pk == fall.pk


def test_two_cameras_make_one_fall(ward, fall_clip):
    upload(ward.camera, fall_clip.path)
    upload(Camera.objects.create(room=ward.room, name="Door"), fall_clip.path, after(1))
    drain()

    assert Event.objects.get().detections.count() == 2


def test_a_rerun_stops_once_it_agrees_with_what_is_stored(ward, empty_clip, monkeypatch):
    monkeypatch.setattr(chunks, "SAVE_EVERY", timedelta(seconds=5))
    for start in range(10, 60, 10):
        upload(ward.camera, empty_clip.path, after(start))
    drain()
    reads, read = [], Run.read
    monkeypatch.setattr(Run, "read", lambda *args: reads.append(args[2]) or read(*args))
    reanalyse(ward.camera, after(20), after(30), None, ward.supervisor)
    drain()

    assert reads
    assert max(reads) < after(60)
    assert_nothing_is_left_or_doubled()


def test_reanalysis_replaces_results_only_where_footage_is_left(ward, fall_clip):
    expired = upload(ward.camera, fall_clip.path)
    upload(ward.camera, fall_clip.path, after(3600))
    drain()
    expired.refresh_from_db()
    discard(expired)
    all_bed = {"rest_zones": [{"name": "bed", "polygon": EVERYWHERE}]}
    setup = CameraSetup.objects.create(camera=ward.camera, drawing=all_bed)
    CameraSetup.objects.create(camera=ward.camera)

    assert reanalyse(ward.camera, after(-60), after(7200), setup, ward.supervisor) == 1
    drain()
    assert events() == FALL
    assert Presence.objects.filter(kind="in_bed", start__gte=after(3600)).exists()
    assert_nothing_is_left_or_doubled()


def test_correcting_a_start_moves_the_event_and_its_coverage(ward, fall_clip):
    recording = upload(ward.camera, fall_clip.path)
    drain()
    fall = Event.objects.get()
    set_start(Recording.objects.get(), after(7200), ward.supervisor)
    assert events(after(7200)) == FALL
    drain()

    assert events(after(7200)) == FALL
    assert Event.objects.get().pk == fall.pk
    assert Detection.objects.count() == 1
    assert not Presence.objects.filter(start__lt=after(7000)).exists()
    assert gaps(ward.room, NINE, after(7215)) == about([("no_footage", 0, 7200)])
    assert upload(ward.camera, fall_clip.path, after(7200)).pk == recording.pk
    assert_nothing_is_left_or_doubled()


def test_moving_the_second_of_two_files_takes_its_part_of_the_fall_along(ward, fall_clip, part):
    upload(ward.camera, part(fall_clip, 0, 12))
    second = upload(ward.camera, part(fall_clip, 12, 99), after(12))
    drain()
    set_start(Recording.objects.get(pk=second.pk), after(-7200), ward.supervisor)
    drain()

    assert [event for event in events() if event[1] > 0] == about([("fall", 7, 12)], 2)
    assert not Presence.objects.filter(end__gt=after(12.5)).exists()
    assert_nothing_is_left_or_doubled()


def test_a_new_set_up_takes_over_in_mid_stream(ward, empty_clip, monkeypatch):
    monkeypatch.setattr(chunks, "LENGTH", timedelta(seconds=4))
    Camera.objects.update(created_at=after(-60))
    for start in (-60, 3):
        CameraSetup.objects.create(camera=ward.camera, start=after(start))
    upload(ward.camera, empty_clip.path)
    drain()

    assert Checkpoint.objects.latest("time").setup == CameraSetup.objects.latest("start")
    assert gaps(ward.room, NINE, after(10)) == []
    assert_nothing_is_left_or_doubled()


def test_a_covered_lens_is_a_gap_that_says_so(ward, tmp_path):
    script = Script(8)
    script.switch_light(1, 0)
    upload(ward.camera, script.render(tmp_path / "covered.mp4"))
    drain()

    assert gaps(ward.room, NINE, after(8)) == about([("dark", 1, 8)])
    assert Coverage.objects.latest("end").state == "dark"


def test_a_file_cut_short_gives_what_it_holds(ward, fall_clip, tmp_path):
    whole = cut(fall_clip.path, tmp_path / "whole.mkv").read_bytes()
    (path := tmp_path / "half.mkv").write_bytes(whole[: len(whole) // 3])
    recording = upload(ward.camera, path)
    drain()

    assert 1 < recording.seconds < 10
    assert gaps(ward.room, NINE, after(15)) == about([("damaged", recording.seconds, 15)])


def test_unreadable_state_means_a_cold_start(ward, empty_clip):
    upload(ward.camera, empty_clip.path)
    drain()
    Checkpoint.objects.update(state=b"from another version")
    upload(ward.camera, empty_clip.path, after(10))
    drain()

    assert gaps(ward.room, NINE, after(20)) == []
    assert_nothing_is_left_or_doubled()


@pytest.mark.parametrize("fault", ["vanishes", "crashes the analyser"])
def test_a_bad_file_fails_and_harms_no_other(ward, short_file, monkeypatch, fault):
    """The crash comes after a chunk with no checkpoint, which is read again each time."""
    first, bad, good = (upload(ward.camera, short_file, after(start)) for start in (0, 2, 4))
    read = Run.read
    if fault == "vanishes":
        bad.path.unlink()
    else:
        monkeypatch.setattr(
            Run, "read", lambda run, it, end: 1 / 0 if it.recording == bad else read(run, it, end)
        )
    worker = Worker()
    while Job.objects.update(due=timezone.now()):
        worker.take_turn("video")

    assert dict(Recording.objects.values_list("pk", "status")) == {
        first.pk: "done",
        bad.pk: "failed",
        good.pk: "done",
    }
    assert Recording.objects.get(pk=bad.pk).error
    assert Coverage.objects.get(state="damaged").start == bad.start


@pytest.mark.parametrize("gap", [60, 3600])
def test_an_uploads_fall_does_not_page_when_the_camera_is_then_watched(
    ward, fall_clip, short_file, part, gap
):
    now = timezone.now()
    upload(ward.camera, part(fall_clip, 0, 14), after(-gap - 14, now))
    drain()
    upload(ward.camera, short_file, now, "folder")
    drain()
    assert list(Event.objects.values_list("pages", "open")) == [(False, False)]


def test_an_upload_of_the_same_minutes_does_not_hide_a_watched_fall(
    ward, fall_clip, empty_clip, part
):
    began = timezone.now() - timedelta(minutes=5)
    upload(ward.camera, empty_clip.path, began)
    drain()
    upload(ward.camera, part(fall_clip, 4, 14), began, "folder")
    drain()
    assert Event.objects.get(kind="fall").pages
