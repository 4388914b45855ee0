import re
from datetime import date, timedelta
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from activities.models import Coverage, Detection, Event, FrameIndex, PostureSpell, Trial
from activities.services.falls import review_fall
from activities.timeline import small_timelines
from activities.timeline.axis import Axis
from activities.timeline.zoom import Zoom
from monitoring import spans
from monitoring.facility.models import ActivityType, Camera, Room, Stay
from tests.support.pipeline import NINE, after
from tests.support.ward import ZONE, local, move_in

HOUR = 3600


def care(room, name, start, end, **fields):
    kind = ActivityType.objects.get(name=name)
    times = {"start": after(start), "end": after(end)}
    return Event.objects.create(room=room, kind="care", activity_type=kind, **times, **fields)


def lying(camera, start, end):
    PostureSpell.objects.create(
        camera=camera, person=1, posture="lie", start=after(start), end=after(end)
    )


@pytest.fixture
def page(ward, client_of):
    def get(name="room-timeline", subject=ward.room, **query):
        address = reverse(name, args=[subject.pk])
        return client_of(ward.staff).get(address, query or {"date": "2026-03-03", "zoom": "day"})

    return get


def lanes(response):
    return {lane.name: lane for lane in response.context["timeline"].lanes}


def test_a_day_shows_care_where_it_happened_and_says_when_nobody_could_see(ward, page):
    event = care(ward.room, "glucose", 0, HOUR)
    care(ward.room, "feeding", 2 * HOUR, 3 * HOUR, state="rejected")
    Coverage.objects.create(camera=ward.camera, state="seen", start=NINE, end=after(15 * HOUR))
    shown = lanes(page())
    assert [(bar.x, bar.width, bar.link) for bar in shown["Care"].bars] == [
        (37.5, 4.17, event.get_absolute_url())
    ]
    assert [bar.title for bar in shown["Could not see"].bars] == ["No footage, 00:00–09:00"]


def test_activities_at_the_same_time_get_a_row_each(ward, page):
    care(ward.room, "feeding", 0, HOUR)
    care(ward.room, "glucose", 600, 700)
    assert [len(lane.bars) for lane in page().context["timeline"].lanes[:2]] == [1, 1]


def test_a_day_with_little_footage_opens_on_it_and_still_lists_its_gaps(ward, page):
    lying(ward.camera, 0, 300)
    Coverage.objects.create(camera=ward.camera, state="seen", start=NINE, end=after(300))
    response = page(date="2026-03-03")
    assert response.context["timeline"].axis.seconds == pytest.approx(312)
    assert "00:00–09:00" in response.text
    assert response.context["zoom"].later == "?date=2026-03-04"


def test_a_resident_who_moves_keeps_her_history_and_never_shows_the_last_occupants(ward, page):
    other = Camera.objects.create(room=Room.objects.create(unit=ward.unit, name="14"))
    last_occupant = move_in(other.room, "Ada", "Byrne", end=NINE).resident
    Stay.objects.filter(pk=ward.stay.pk).update(end=NINE)
    Stay.objects.create(resident=ward.resident, room=other.room, start=NINE)
    hers = care(ward.room, "glucose", -HOUR, -3000, resident=ward.resident)
    care(other.room, "hygiene", -HOUR, -3000, resident=last_occupant)
    lying(other, -5 * HOUR, HOUR)
    lying(ward.camera, 2 * HOUR, 5 * HOUR)
    response = page("resident-timeline", ward.resident)
    assert response.context["timeline"].events == [hers]
    assert lanes(response)["Lying"].summary == "1 h"


def test_a_timeline_offers_to_add_an_activity_for_its_subject_and_time(ward, page, client):
    for name, subject in (("room-timeline", ward.room), ("resident-timeline", ward.resident)):
        text = page(name, subject, at=NINE.timestamp()).text
        form = client.get(unescape(re.search(r'/activities/add/[^"]+', text)[0])).context["form"]
        assert (form["whose"].value(), form["start"].initial) == (
            f"resident-{ward.resident.pk}",
            NINE,
        )


def test_what_has_been_reviewed_no_longer_asks_to_be(ward, page):
    event = Event.objects.create(room=ward.room, kind="lost_from_view", start=NINE, end=after(60))
    assert "Awaiting review" in page().text
    review_fall(event, ward.supervisor, "lowered")
    assert "Reviewed: lowered themselves" in page().text


def test_an_empty_day_leads_to_the_nearest_event(ward, page):
    care(ward.room, "glucose", 0, 60)
    assert "nearest event, Tue 3 Mar 2026, 09:00" in page(date="2026-03-09").text


@pytest.mark.parametrize(("day", "hours"), [(date(2026, 3, 8), 23), (date(2026, 11, 1), 25)])
def test_stepping_by_the_hour_covers_both_daylight_saving_days(day, hours):
    with timezone.override(ZONE):
        time, end = spans.day_span(day)
        steps = 0
        while time < end:
            start, stop = Zoom("hour", time + timedelta(minutes=20)).span
            assert start == time
            time, steps = stop, steps + 1
    assert steps == hours


def test_ticks_fall_on_round_times_of_the_homes_clock():
    with timezone.override(ZONE):
        ticks = Axis(local("2026-03-03 09:03"), local("2026-03-03 09:33")).ticks()
    assert [tick.label for tick in ticks[:2]] == ["09:05", "09:10"]


@pytest.mark.parametrize(
    "query", [{"date": "soon"}, {"date": "0001-01-01"}, {"at": "inf"}, {"zoom": "year"}]
)
def test_a_bad_time_is_refused(page, query):
    assert page(**query).status_code == 400


def test_queries_do_not_grow_with_the_day_or_the_rooms(ward, page):
    def count():
        with CaptureQueriesContext(connection) as queries:
            page()
            small_timelines(list(Room.objects.values_list("pk", flat=True)), NINE, after(HOUR))
        return len(queries)

    care(ward.room, "glucose", 0, 60)
    count()
    few = count()
    for index in range(1, 12):
        care(ward.room, "feeding", index * 100, index * 100 + 50)
        care(Room.objects.create(unit=ward.unit, name=f"R{index}"), "feeding", 0, 50)
    assert count() == few


def test_an_activity_tells_its_story_on_every_camera_of_the_room(ward, page):
    event, side = care(ward.room, "blood_pressure", 0, 240), Camera.objects.create(room=ward.room)
    detection = Detection.objects.create(
        camera=side, event=event, kind="care", start=event.start, end=event.end
    )
    FrameIndex.objects.create(
        detection=detection, time=after(60), action="moved", name="bp_monitor"
    )
    response = page("activity", event)
    assert "09:01:00</time> Blood pressure monitor moved" in response.text
    for camera in (ward.camera, side):
        assert (
            f"{reverse('camera-picture', args=[camera.pk])}?at={after(60).timestamp():.2f}"
            in response.text
        )
    assert response.context["keyframes"].camera == side


def test_care_recorded_by_staff_has_a_page_even_without_a_camera(ward, page):
    event = care(Room.objects.create(unit=ward.unit, name="3"), "feeding", 0, 0, state="recorded")
    assert "no camera" in page("activity", event).text


def test_a_failed_trial_gives_its_cause_to_its_owner_alone(ward, page, client_of):
    trial = Trial.objects.create(owner=ward.staff, name="a", status="failed", error="Not a video.")
    assert "Not a video." in page("trial", trial).text
    for name in ("trial", "trial-picture", "trial-clip"):
        assert client_of(ward.admin).get(reverse(name, args=[trial.pk])).status_code == 404
