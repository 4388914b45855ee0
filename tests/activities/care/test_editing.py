from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from activities.models import Absence, PlanLine
from activities.plans import editing
from monitoring.facility.models import Room, Stay, Unit
from tests.support.care import when
from tests.support.ward import move_in

LINE = {"care": "visit", "weekdays": list("0123456"), "late_minutes": 30}


def hours(care, day="2026-06-10"):
    return [item.hours for item in care.items(day)]


@pytest.mark.parametrize(("now", "today"), [("07:00", "11:00–12:00"), ("09:00", "08:00–10:00")])
def test_a_moved_window_is_due_once_on_the_day_of_the_change(care, now, today):
    care.set_clock(now)
    editing.change_line(care.plan(), care.draft(opens="11:00", closes="12:00"), care.supervisor)
    assert hours(care, "2026-06-09") == ["08:00–10:00"]
    assert hours(care) == [today]
    assert hours(care, "2026-06-11") == ["11:00–12:00"]


def test_a_change_keeps_care_that_was_late_for_the_night_before(care):
    care.set_clock("00:20")
    old = care.plan(opens="20:00", closes="00:00", late_minutes=60)
    care.saw("00:05")
    editing.change_line(old, care.draft(opens="00:00", closes="06:00"), care.supervisor)
    assert care.states("2026-06-09") == ["Late"]


def test_closer_rounds_start_with_the_next_round(care):
    care.set_clock("09:10")
    old = care.plan("visit", "04:00", "12:00", every_minutes=240)
    new = care.draft("visit", "04:00", "12:00", every_minutes=60)
    editing.change_line(old, new, care.supervisor)
    assert hours(care) == ["04:00–08:00", "10:00–11:00", "11:00–12:00"]


def test_a_change_that_has_not_begun_can_be_changed_again_but_a_stale_one_cannot(care):
    first = care.plan()
    second = editing.change_line(first, care.draft(closes="11:00"), care.supervisor)
    editing.change_line(second, care.draft(closes="12:00"), care.supervisor)
    assert hours(care) + hours(care, "2026-06-11") == ["08:00–10:00", "08:00–12:00"]
    with pytest.raises(ValidationError, match="meanwhile"):
        editing.change_line(first, care.draft(), care.supervisor)


def test_effective_dates_include_both_days_and_a_last_night_runs_to_its_end(care):
    line = care.draft(opens="22:00", closes="02:00")
    editing.add_line(line, care.supervisor, date(2026, 6, 11), date(2026, 6, 12))
    assert [len(hours(care, f"2026-06-{day}")) for day in range(10, 15)] == [0, 1, 2, 1, 0]
    assert editing.last_day_of(line) == date(2026, 6, 12)


def test_a_line_added_in_the_afternoon_does_not_question_the_morning(care):
    editing.add_line(care.draft(), care.supervisor)
    assert (care.states(), care.states("2026-06-11")) == ([], ["Upcoming"])


def test_only_care_that_had_no_plan_can_start_in_the_past(care):
    line = editing.add_line(care.draft(created_at=care.now), care.supervisor, date(2026, 6, 1))
    assert [(item.needs_answer, item.overdue) for item in care.items()] == [(True, False)]
    with pytest.raises(ValidationError, match="never rewritten"):
        editing.add_line(care.draft(closes="09:00"), care.supervisor, date(2026, 6, 5))
    with pytest.raises(ValidationError, match="past days"):
        editing.change_line(line, care.draft(), care.supervisor, date(2026, 6, 9))


def test_stopping_a_line_keeps_an_open_item_only_if_it_was_met(care):
    care.set_clock("09:00")
    care.saw("08:30")
    for line in (care.plan(), care.plan("glucose")):
        editing.stop_line(line, care.supervisor)
    assert (care.states(), care.states("2026-06-11")) == (["Seen"], [])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"opens": "08:00"}, "Give both times"),
        ({"opens": "08:00", "closes": "09:00", "every_minutes": 120}, "lasts only 1 h"),
        ({"weekdays": []}, "at least one day"),
        ({"first_day": "2026-07-02", "last_day": "2026-07-01"}, "before the first"),
        ({"last_day": "2026-06-01"}, "Nothing would fall due"),
        ({"first_day": "9999-12-31"}, "Check the year"),
    ],
)
def test_a_line_that_makes_no_sense_is_refused_with_the_cause(care, client_of, fields, message):
    address = reverse("plan-line-add", args=[care.resident.pk])
    assert message in client_of(care.supervisor).post(address, LINE | fields).text
    assert not PlanLine.objects.exists()


def test_saving_twice_adds_one_line(care, client_of):
    client, address = client_of(care.supervisor), reverse("plan-line-add", args=[care.resident.pk])
    client.post(address, LINE)
    assert "already has this line" in client.post(address, LINE).text


def test_only_a_supervisor_of_her_present_unit_changes_her_plan(care, client_of):
    stop = reverse("plan-line-stop", args=[care.plan(note="Left arm").pk])
    assert client_of(care.staff).post(stop).status_code == 403
    assert client_of(care.outsider).post(stop).status_code == 404
    Stay.objects.update(end=when("12:00"))
    harbour = Room.objects.create(unit=Unit.objects.get(name="Harbour"), name="3")
    Stay.objects.create(resident=care.resident, room=harbour, start=when("12:00"))
    assert client_of(care.supervisor).post(stop).status_code == 404
    assert client_of(care.outsider).post(stop).status_code == 302


def test_staff_record_an_absence_and_its_end_but_not_one_that_overlaps(care, client_of):
    client, add = client_of(care.staff), reverse("absence-add", args=[care.resident.pk])
    client.post(add, {"start": "2026-06-10T07:00", "reason": "Hospital"})
    assert "overlaps" in client.post(add, {"start": "2026-06-10T09:00"}).text
    client.post(reverse("absence", args=[Absence.objects.get().pk]), {"back": ""})
    assert Absence.objects.get().end == care.now


def test_an_empty_plan_can_start_from_anothers_without_her_notes(care, client_of):
    care.plan(note="Left arm")
    care.plan("glucose", end=when("2026-06-20"))
    newcomer = move_in(care.room, "Rosa", "Díaz").resident
    for _ in range(2):
        address = reverse("plan-copy", args=[newcomer.pk])
        client_of(care.supervisor).post(address, {"source": care.resident.pk})
    line = newcomer.plan_lines.get()
    assert (line.label, line.note, line.start) == ("Blood pressure", "", care.now)
