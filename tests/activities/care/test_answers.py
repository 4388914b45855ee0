import pytest
from django.urls import reverse

from activities.models import Answer, Event
from activities.plans.leads import add_leads
from activities.services import corrections
from tests.support.care import told, when


@pytest.fixture
def answer(care, client_of):
    def post(item=None, user=None, **fields):
        item = item or care.items()[0]
        address = reverse("due-answer", args=[item.line.pk, item.epoch])
        return client_of(user or care.staff).post(address, fields)

    return post


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({"outcome": "refused"}, "Refused"),
        ({"outcome": "elsewhere"}, "Given elsewhere"),
        ({"outcome": "away"}, "Away"),
        ({"outcome": "missed"}, "Missed"),
        ({"outcome": "given", "time": "09:15"}, "Recorded by staff"),
        ({"outcome": "given", "time": "13:00"}, "Late"),
    ],
)
def test_an_answer_sets_the_state_and_can_be_taken_back(care, answer, fields, state):
    care.plan()
    care.plan("visit")
    for said, reads in ((fields, state), ({"outcome": "undo"}, "Not seen")):
        for item in care.items():
            answer(item, **said)
        assert care.states() == [reads, reads]
    assert [each.withdrawn_by for each in Answer.objects.all()] == [care.staff] * 2


@pytest.mark.parametrize(
    ("now", "fields", "message"),
    [
        ("09:00", {"outcome": "missed"}, "there is time until 10:00"),
        ("07:00", {"outcome": "refused"}, "not due until"),
        ("09:00", {"outcome": "given", "time": "09:30"}, "still to come"),
        ("15:00", {"outcome": "given", "time": "03:00"}, "too far"),
        ("15:00", {"outcome": "given"}, "at what time"),
    ],
)
def test_an_impossible_answer_is_refused_with_the_cause(care, answer, now, fields, message):
    care.plan()
    care.set_clock(now)
    assert message in told(answer(**fields))
    assert not Answer.objects.exists()


def test_the_second_of_two_people_is_told_who_answered_first(care, answer):
    care.plan()
    answer(outcome="refused")
    assert "staff has already answered" in told(answer(user=care.supervisor, outcome="missed"))
    assert answer(user=care.outsider, outcome="undo").status_code == 404
    assert care.states() == ["Refused"]


def test_a_time_given_for_a_night_window_falls_on_the_right_side_of_midnight(care, answer):
    care.plan(opens="22:00", closes="02:00")
    answer(outcome="given", time="23:30")
    assert Event.objects.get().start == when("2026-06-09 23:30")


def test_footage_that_comes_later_does_not_undo_missed_but_is_pointed_out(care, answer):
    care.plan()
    answer(outcome="missed")
    event = care.saw("09:00")
    add_leads(items := care.items(), items)
    assert (items[0].state.label, items[0].leads[0].event_id) == ("Missed", event.pk)


@pytest.mark.parametrize(
    ("start", "fields"),
    [("07:30", {}), ("09:00", {"resident": None}), ("09:00", {"care": "handling"})],
)
def test_a_lead_is_counted_in_one_tap_until_its_activity_is_rejected(care, answer, start, fields):
    care.plan()
    event = care.saw(start, **fields)
    add_leads(items := care.items(), items)
    answer(event=items[0].leads[0].event_id)
    event.refresh_from_db()
    assert (event.title, event.resident) == ("Blood pressure", care.resident)
    assert care.states() == ["Confirmed"]
    corrections.reject(event, care.staff)
    assert care.states() == ["Not seen"]


def test_an_activity_tied_to_one_item_is_lost_to_every_other(care, answer):
    care.plan()
    care.plan(opens="12:00", closes="14:00")
    event = care.saw("12:30")
    add_leads(items := care.items(), items)
    assert not items[0].leads
    answer(event=event.pk)
    assert care.states() == ["Late", "Not seen"]
    assert "already stands for" in told(answer(care.items()[1], event=event.pk))
