"""Detections come and go. Events, and what people did about them, stay."""

import pytest

from activities.models import Alert, Correction, Detection, Event, FallReview
from activities.services.footage import rows
from monitoring.facility.models import ActivityType, Camera, Stay
from tests.support.pipeline import NINE, after, events
from tests.support.ward import move_in


def run(camera, *sightings, pages=False):
    """Stand for a whole analysis of the camera, which found these."""
    found = []
    for what, start, end in sightings:
        kind, name = (what, "") if what in Event.Kind.values else ("care", what)
        times = {"start": after(start), "end": after(end), "reported": after(end)}
        found.append((Detection(kind=kind, name=name, **times), []))
    rows.replace(camera, NINE, after(86_400), found, pages=pages)


def correct(ward, action, **changes):
    event = Event.objects.get()
    Event.objects.update(**changes)
    Correction.objects.create(event=event, action=action, author=ward.staff)
    return event


@pytest.fixture
def door(ward):
    return Camera.objects.create(room=ward.room, name="Door")


def test_a_rerun_keeps_the_event_that_it_finds_again_and_drops_the_one_that_it_does_not(ward):
    run(ward.camera, ("glucose", 10, 60), ("feeding", 20, 90))
    glucose = Event.objects.get(activity_type__name="glucose")
    run(ward.camera, ("glucose", 12, 70))

    assert events() == [("glucose", 12, 70)]
    assert Event.objects.get().pk == glucose.pk


def test_a_rerun_that_finds_two_where_there_was_one_splits_it(ward):
    run(ward.camera, ("glucose", 10, 200))
    run(ward.camera, ("glucose", 10, 50), ("glucose", 150, 200))
    assert events() == [("glucose", 10, 50), ("glucose", 150, 200)]


@pytest.mark.parametrize("order", [1, -1])
def test_two_cameras_give_one_event_in_either_order(ward, door, order):
    sightings = [(ward.camera, ("fall", 10, 30), ("fall", 50, 70)), (door, ("fall", 11, 72))]
    for sighting in sightings[::order]:
        run(*sighting)
    assert events() == [("fall", 10, 72)]


def test_two_people_on_the_floor_are_two_falls(ward):
    run(ward.camera, ("fall", 10, 100), ("fall", 60, 100))
    before = list(Event.objects.order_by("start"))
    run(ward.camera, ("fall", 10, 110), ("fall", 60, 110))
    assert list(Event.objects.order_by("start")) == before
    assert events() == [("fall", 10, 110), ("fall", 60, 110)]


def test_a_false_alarm_that_lasts_does_not_swallow_a_real_fall(ward, door):
    run(ward.camera, ("fall", 10, 900), pages=True)
    FallReview.objects.create(event=Event.objects.get(), outcome="false_alarm", author=ward.staff)
    run(door, ("fall", 600, 900), pages=True)
    run(ward.camera, ("fall", 10, 910), pages=True)

    assert events() == [("fall", 10, 910), ("fall", 600, 900)]
    assert Event.objects.get(review=None).pages


def test_after_its_alert_is_closed_a_fall_keeps_its_sightings_and_takes_no_new_one(ward, door):
    run(ward.camera, ("fall", 10, 200), pages=True)
    run(door, ("fall", 100, 200), pages=True)
    Alert.objects.create(kind="fall", cause="test", event=Event.objects.get(), state="closed")
    run(door, ("fall", 100, 900), pages=True)
    assert events() == [("fall", 10, 900)]

    run(ward.camera, ("fall", 10, 200), ("fall", 800, 900), pages=True)
    assert events() == [("fall", 10, 900), ("fall", 800, 900)]


def test_what_a_person_relabelled_and_retimed_survives_any_rerun(ward):
    run(ward.camera, ("handling", 10, 60))
    feeding = ActivityType.objects.get(name="feeding")
    correct(ward, "relabel", kind="care", activity_type=feeding)
    correct(ward, "retime", start=after(500), end=after(600))
    for found in ([("handling", 11, 61)], [], [("handling", 9, 59)], [("feeding", 510, 590)]):
        run(ward.camera, *found)
        assert events() == [("feeding", 500, 600)]
        assert Detection.objects.count() == len(found)


def test_a_rejected_activity_does_not_come_back(ward):
    run(ward.camera, ("glucose", 10, 60))
    correct(ward, "reject", state="rejected")
    run(ward.camera)
    run(ward.camera, ("glucose", 12, 58))
    assert Event.objects.get().state == "rejected"


def test_a_fall_that_alerted_is_never_deleted_or_made_twice(ward):
    run(ward.camera, ("fall", 10, 60), pages=True)
    alert = Alert.objects.create(kind="fall", cause="test", event=Event.objects.get())
    run(ward.camera)
    run(ward.camera, ("fall", 11, 60), pages=True)
    assert Event.objects.get() == alert.event


def test_care_that_staff_recorded_is_not_doubled_when_its_footage_comes(ward):
    glucose = ActivityType.objects.get(name="glucose")
    times = {"start": NINE, "end": after(300)}
    Event.objects.create(room=ward.room, kind="care", activity_type=glucose, **times)
    correct(ward, "add", state="recorded")
    run(ward.camera, ("glucose", 100, 160))
    assert events() == [("glucose", 0, 300)]


def test_in_a_shared_room_a_table_serves_one_bed_and_a_fall_is_the_rooms(ward, door):
    Stay.objects.update(bed="A")
    neighbour = move_in(ward.room, "Ada", "Okafor", bed="B").resident
    for camera, bed in ((ward.camera, "a"), (door, "B")):
        camera.table_bed = bed
        camera.save()
        run(camera, ("feeding", 10, 60), ("fall", 100, 130))

    assert list(Event.objects.order_by("start", "pk").values_list("kind", "resident")) == [
        ("care", ward.resident.pk),
        ("care", neighbour.pk),
        ("fall", None),
    ]
