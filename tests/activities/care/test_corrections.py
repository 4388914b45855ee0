from datetime import timedelta

import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from activities.models import Correction, Event
from monitoring.facility.models import Room, Stay
from tests.support.care import told, when
from tests.support.ward import move_in


@pytest.fixture
def correct(care, client_of):
    def post(event, action, user=None, **fields):
        address = reverse("activity-correct", args=[event.pk])
        fields["action"] = action
        response = client_of(user or care.staff).post(address, fields)
        event.refresh_from_db()
        return response

    return post


def test_each_correction_keeps_the_original_its_author_and_its_reason(care, correct):
    event = care.saw("09:00")
    correct(event, "relabel", activity_type=care.types["glucose"].pk, reason="<b>No cuff</b>")
    correct(event, "retime", start="2026-06-10T09:01", end="2026-06-10T09:03")
    assert (event.title, event.state, event.start) == ("Glucose", "confirmed", when("09:01"))
    history = render_to_string("care/corrections.html", {"event": event})
    assert "by staff" in history
    assert "activity was Blood pressure, now Glucose" in history
    assert "start was 10 Jun 09:00:00, now 10 Jun 09:01:00" in history
    assert "&lt;b&gt;No cuff" in history


def test_a_second_tap_leaves_no_trace_and_a_rejection_can_be_undone(care, correct):
    event = care.saw("09:00")
    for action in ("reject", "reject", "confirm"):
        correct(event, action)
    assert (event.state, Correction.objects.count()) == ("confirmed", 2)


def test_labelled_handling_becomes_care(care, correct):
    care.plan("feeding")
    correct(care.saw("09:00", "handling"), "relabel", activity_type=care.types["feeding"].pk)
    assert care.states() == ["Confirmed"]


def test_an_event_is_assigned_only_to_someone_who_lived_in_the_room_then(care, correct):
    event, later = care.saw("09:00", resident=None), move_in(care.room, "A", "B", when("12:00"))
    correct(event, "assign", resident=later.resident_id)
    assert event.resident is None
    correct(event, "assign", resident=care.resident.pk)
    assert (event.resident, event.assigned) == (care.resident, True)


@pytest.mark.parametrize(
    ("start", "end", "message"),
    [
        ("2026-06-10T09:00", "2026-06-10T08:00", "end before it starts"),
        ("2026-06-10T16:00", "2026-06-10T16:05", "in the future"),
        ("2026-06-08T09:00", "2026-06-10T09:05", "more than 24 hours"),
        ("2019-06-10T09:00", "2019-06-10T09:05", "was not living in Room 12"),
        ("2026-03-08T02:30", "2026-03-08T03:30", "skipped that time"),
        ("0001-01-01T00:00", "", "Check the year"),
    ],
)
def test_impossible_times_are_refused_with_the_cause(care, correct, start, end, message):
    event = care.saw("09:00")
    assert message in told(correct(event, "retime", start=start, end=end))
    assert event.start == when("09:00")


def test_retiming_in_the_repeated_hour_stays_in_the_same_pass(care, correct):
    second_pass = when("2025-11-02 01:30") + timedelta(hours=1)
    event = care.saw(second_pass)
    correct(event, "retime", start="2025-11-02T01:31", end="2025-11-02T01:35")
    assert event.start == second_pass + timedelta(minutes=1)


def test_a_fall_cannot_be_dismissed_without_a_review_nor_anything_by_an_outsider(care, correct):
    fall, event = care.saw("09:00", "fall"), care.saw("10:00")
    assert "by reviewing it" in told(correct(fall, "reject"))
    assert correct(event, "reject", care.outsider).status_code == 404
    assert fall.state == event.state == "seen"


def test_added_care_goes_to_the_room_that_she_lived_in_then(care, client_of):
    Stay.objects.update(end=when("12:00"))
    other = Room.objects.create(unit=care.unit, name="14")
    Stay.objects.create(resident=care.resident, room=other, start=when("12:00"))
    fields = {"activity_type": care.types["feeding"].pk, "whose": f"resident-{care.resident.pk}"}
    client_of(care.staff).post(
        reverse("activity-add"), fields | {"start": "2026-06-10T08:00", "minutes": 20}
    )
    event = Event.objects.get()
    assert (event.room, event.state, event.end) == (care.room, "recorded", when("08:20"))


def test_next_to_review_passes_over_what_is_decided(care, client_of):
    waiting, _, event = care.saw("08:00"), care.saw("09:00", state="confirmed"), care.saw("10:00")
    response = client_of(care.staff).get(reverse("activity-next", args=[event.pk]))
    assert response.url == waiting.get_absolute_url()
