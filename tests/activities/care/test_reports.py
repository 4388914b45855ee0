from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from activities.plans import answers
from activities.reports.shifts import shifts_around
from activities.reports.weeks import weeks
from monitoring.facility.models import Home, Room, Stay
from tests.support.care import when
from tests.support.ward import move_in

HOUR = timedelta(hours=1)


@pytest.mark.parametrize(("day", "hours"), [(date(2026, 3, 7), 7), (date(2025, 11, 1), 9)])
def test_the_night_shift_is_as_long_as_the_night_really_was(care, day, hours):
    (night,) = [s for s in shifts_around(Home.get(), day) if (s.name, s.day) == ("night", day)]
    assert night.end - night.start == hours * HOUR


def test_the_handover_just_after_seven_is_the_nights_on_both_sides_of_midnight(care, client_of):
    care.set_clock("07:10")
    care.plan("visit", "23:00", "07:00", every_minutes=120)
    care.plan(opens="06:00", closes="09:00")
    care.presence("2026-06-09 23:30")
    care.presence("2026-06-09 21:00", 300, "in_bed")
    care.blind("05:00", "07:00")
    falls = [care.saw(start, "fall") for start in ("2026-06-09 22:00", "2026-06-09 23:20", "03:00")]
    report = client_of(care.staff).get(reverse("handover")).context["report"]
    (entry,) = report.entries
    assert report.falls == falls[1:]
    assert (entry.given, entry.due, entry.in_bed, entry.unseen) == (1, 4, 3 * HOUR, 2 * HOUR)
    groups = [(group[0].state.label, len(group)) for group in entry.exceptions]
    assert groups == [("Not seen", 2), ("Could not see", 1)]
    assert list(entry.still_due) == ["Blood pressure"]


def test_weeks_count_her_own_bed_and_falls_but_no_false_alarm(care):
    Stay.objects.update(bed="A", start=when("2026-06-08 00:00"))
    move_in(care.room, "Rosa", "Díaz", bed="B")
    care.plan()
    care.saw("2026-06-09 09:00")
    care.presence("2026-06-07 10:00", 60, "in_bed", zone="Bed A")
    care.presence("2026-06-08 22:00", 480, "in_bed", zone="Bed A")
    care.presence("2026-06-09 12:00", 60, "in_bed", zone="Bed B")
    care.presence("2026-06-09 14:00", 60, "in_bed", zone="bed")
    fall = care.saw("03:00", "fall")
    care.saw("04:00", "fall", state="rejected")
    report = weeks(care.resident, care.staff, date(2026, 6, 10), 1)
    assert [day.in_bed / HOUR for day in report.days[-4:]] == [0, 2, 6, 0]
    assert report.days[-2].unseen == HOUR
    assert report.by_care == [("Blood pressure", 3, [1, 0, 0, 0, 0, 2])]
    assert report.falls == [fall]


@pytest.mark.parametrize("query", ["date=soon", "date=9999-12-31", "at=nan", "at=1e99"])
def test_an_unreadable_day_is_refused(care, client_of, query):
    assert client_of(care.staff).get(f"/care/?{query}").status_code == 400


def test_pages_make_as_many_queries_with_many_residents_as_with_one(care, client_of):
    client, pk = client_of(care.supervisor), care.resident.pk
    pages = ["/care/", "/handover/", "/search/?q=bp"]
    pages += [reverse(name, args=[pk]) for name in ("care-plan", "resident-report")]

    def fill(resident, room):
        for kind in ("blood_pressure", "glucose", "feeding", "visit"):
            care.plan(kind, resident=resident)
        for kind in ("blood_pressure", "fall"):
            care.saw("09:00", kind, resident=resident, room=room)
        answers.mark(care.items(resident=resident)[-1], "refused", care.staff)

    def counts():
        for page in pages:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(page).status_code == 200
            yield len(queries)

    fill(care.resident, care.room)
    client.get("/care/")
    few = list(counts())
    for number in range(3):
        room = Room.objects.create(unit=care.unit, name=str(number))
        care.add_camera(room)
        fill(move_in(room, "Rosa", f"Díaz {number}").resident, room)
        fill(care.resident, care.room)
    assert list(counts()) == few


def test_the_handover_tells_of_no_visit_while_she_was_away(care, client_of):
    care.presence("09:00")
    care.resident.absences.create(start=when("08:00"))
    page = client_of(care.staff).get("/handover/", {"shift": "morning", "date": "2026-06-10"})
    (entry,) = page.context["report"].entries
    assert entry.last_visit is None
