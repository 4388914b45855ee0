"""The small rules that the pipeline stands on, with no video."""

import itertools
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from activities.models import Coverage, Event, Job, Recording, Stretch
from activities.services.footage import (
    agreement,
    backlog,
    checkpoints,
    jobs,
    learning,
    pieces,
    rows,
    sight,
    sweep,
)
from activities.services.footage.disk import GB, Disk
from activities.services.footage.worker import drain
from monitoring import spans
from monitoring.facility.models import Camera, Zone
from monitoring.facility.scenes import build_scene
from tests.support.pipeline import NINE, after, upload
from vision.findings import Fall, Findings, Handling, ObjectSpell, Step
from vision.scene import RestZone, Scene, WalkZone

with_one_ward = settings(
    max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
stretches = st.tuples(st.integers(0, 20), st.integers(1, 10))
BED, CHAIR = [(0, 0), (0.4, 0), (0.4, 0.4), (0, 0.4)], [(0.6, 0.6), (0.9, 0.6), (0.9, 0.9)]


def minutes(first, length):
    return after(60 * first), after(60 * (first + length))


@with_one_ward
@given(st.lists(stretches, max_size=6))
def test_overlapping_files_supply_each_moment_once(ward, files):
    Recording.objects.all().delete()
    held = [minutes(*file) for file in files]
    for start, end in held:
        ward.camera.recordings.create(file="x", start=start, end=end)
    found = [(piece.start, piece.end) for piece in pieces.between(ward.camera, *minutes(0, 40))]

    assert spans.merge(found) == spans.merge(held)
    assert sum((end - start for start, end in found), timedelta(0)) == spans.total(held)


@with_one_ward
@given(st.lists(st.tuples(stretches, st.sampled_from(["seen", "dark", None])), max_size=8))
def test_coverage_is_what_was_last_painted_in_the_fewest_rows(ward, strokes):
    Coverage.objects.all().delete()
    expected = {}
    for (first, length), state in strokes:
        sight.paint(ward.camera, *minutes(first, length), state)
        expected |= dict.fromkeys(range(first, first + length), state)

    for state in ("seen", "dark"):
        stored = Coverage.objects.filter(state=state).order_by("start").values_list("start", "end")
        assert list(stored) == spans.merge(minutes(m, 1) for m, s in expected.items() if s == state)


def test_two_weeks_of_checkpoints_thin_to_a_few_dozen():
    kept = []
    for minute in range(0, 14 * 1440, 5):
        kept.insert(0, (minute, after(60 * minute)))
        dropped = checkpoints.surplus(kept)
        kept = [each for each in kept if each[0] not in dropped]

    times = sorted(minute for minute, _ in kept)
    assert len(times) <= 45
    assert max(later - earlier for earlier, later in itertools.pairwise(times)) <= 1440


def test_runs_agree_only_when_all_that_is_pending_does():
    bottle = ObjectSpell(start=500, end=1000, name="saline", box=(0, 0, 1, 1), score=1)
    fall = Fall(start=500, end=1000, person=1, place=(0, 0))
    lifted = Handling(start=990, end=990, steps=[Step(time=990, action="taken", name="tray")])
    old = Findings(objects=[bottle], falls=[fall])

    def seam(**changes):
        return agreement.seam(replace(old, **changes), old, 1000)

    assert seam(falls=[replace(fall, start=501, person=2)]) == agreement.Seam()
    assert seam(falls=[replace(fall, start=100)]) is None
    assert seam(handlings=[lifted]) is None
    assert seam(objects=[replace(bottle, start=900)]) is None
    assert seam(objects=[replace(bottle, start=600)]).later_starts == {500: 600}
    earlier = seam(objects=[replace(bottle, start=100)])
    assert earlier.gained.objects == [replace(bottle, start=100, end=500)]


def test_a_job_has_one_holder_and_a_silent_holder_cannot_commit(db):
    jobs.ask_for("video", 1)
    first = jobs.claim("video", "first")
    assert jobs.claim("video", "second") is None

    Job.objects.update(heartbeat=timezone.now() - jobs.LEASE * 2)
    second = jobs.claim("video", "second")
    with pytest.raises(jobs.Superseded), jobs.fenced(first):
        pass
    jobs.release(first, None)
    jobs.ask_for("video", 1)
    jobs.release(second, None)
    assert jobs.claim("video", "first")


def test_a_live_camera_stays_with_the_worker_that_has_it_warm(db):
    jobs.ask_for("live", 1)
    jobs.release(jobs.claim("live", "first"), timezone.now())
    assert jobs.claim("live", "second") is None
    Job.objects.update(heartbeat=timezone.now() - jobs.LEASE * 2)
    assert jobs.claim("live", "second")


def test_after_an_outage_a_streams_newest_footage_comes_first(ward):
    Camera.objects.update(source="stream")
    now = timezone.now()
    for start in (now - timedelta(hours=1), now):
        backlog.request(ward.camera, start, start, "live", pages=True)
    sweep.sweep()
    assert list(Stretch.objects.order_by("start").values_list("lane", "pages")) == [
        ("video", True),
        ("live", True),
    ]


def test_a_fall_unseen_for_half_a_day_is_closed(ward):
    with transaction.atomic():
        for hours in (13, 2):
            time = timezone.now() - timedelta(hours=hours)
            fall = Fall(start=time.timestamp(), end=time.timestamp(), open=True, person=1, place=())
            ((row, story),) = rows.rows_of(Findings(falls=[fall]))
            row.reported = time
            rows.replace(ward.camera, time, time, [(row, story)], pages=True)
    sweep.tidy()
    assert list(Event.objects.order_by("start").values_list("open", flat=True)) == [False, True]


def test_on_a_full_disk_new_footage_goes_unless_a_fall_is_near(ward, short_file, monkeypatch):
    Camera.objects.update(source="folder")
    now = timezone.now()
    for age in (50, 30):
        upload(ward.camera, short_file, now - timedelta(minutes=age), "folder")
    Recording.objects.update(status="done")
    fell = now - timedelta(minutes=55)
    Event.objects.create(room=ward.room, kind="fall", start=fell, end=fell)
    monkeypatch.setattr(sweep, "disk", lambda: Disk(total=100 * GB, free=GB))
    sweep.tidy()
    assert [bool(one.file) for one in Recording.objects.order_by("start")] == [True, False]


def test_what_is_learned_persists_and_a_rejected_zone_stays_rejected(ward, monkeypatch):
    def learn(*polygons, seconds=60):
        zones = [RestZone(polygon=polygon, confirmed=False) for polygon in polygons]
        drawn = RestZone(name="sofa", polygon=[(0, 0.9), (0.1, 0.9), (0.1, 1)])
        walked = [WalkZone(polygon=CHAIR, confirmed=False)]
        learned = {"floor": [1], "seconds": seconds}
        scene = Scene(rest_zones=[drawn, *zones], walk_zones=walked, learned=learned)
        learning.store(ward.camera, Scene(), scene)

    learn(BED, CHAIR)
    bed, chair, walk = Zone.objects.order_by("pk")
    Zone.objects.filter(pk=chair.pk).update(rejected=True)
    learn([*BED[:3], (0, 0.45)], CHAIR)
    learn(seconds=10)  # A rerun of older footage.
    assert list(Zone.objects.filter(rejected=False).order_by("pk")) == [bed, walk]
    learn()
    assert list(Zone.objects.order_by("pk")) == [chair, walk]

    adapted = lambda scene: scene.model_copy(update={"learned": scene.learned | {"weights": [2]}})  # noqa: E731
    monkeypatch.setattr("vision.people.adapt", adapted)
    drain()
    learned = build_scene(ward.camera, None, NINE).learned
    assert (learned["floor"], learned["weights"]) == ([1], [2])
