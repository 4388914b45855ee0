from datetime import timedelta

import pytest

from activities.models import Absence
from monitoring.facility.models import Camera, CameraSetup, ObjectPicture, Room, Stay, Unit
from tests.support.care import TABLE, when
from tests.support.ward import move_in


@pytest.mark.parametrize(
    ("start", "fields", "state"),
    [
        ("08:00", {}, "Seen"),
        ("07:58", {}, "Seen"),
        ("09:59", {"state": "confirmed"}, "Confirmed"),
        ("09:00", {"state": "recorded"}, "Recorded by staff"),
        ("10:00", {}, "Late"),
        ("10:59", {"state": "confirmed"}, "Late"),
        ("11:00", {}, "Not seen"),
        ("07:57", {}, "Not seen"),
        ("09:00", {"state": "rejected"}, "Not seen"),
        ("09:00", {"resident": None}, "Not seen"),
        ("09:00", {"care": "glucose"}, "Not seen"),
        ("09:00", {"care": "handling"}, "Not seen"),
    ],
)
def test_an_item_reads_by_what_was_seen_around_its_window(care, start, fields, state):
    care.plan()
    care.saw(start, **fields)
    assert care.states() == [state]


def test_an_unmet_item_is_never_missed_by_itself(care):
    care.plan()
    states = []
    for now in ("07:59", "08:00", "10:00", "2027-06-10 00:00"):
        care.set_clock(now)
        states += care.states()
    assert states == ["Upcoming", "Due now", "Not seen", "Not seen"]


def test_one_activity_satisfies_one_item_and_the_earliest_deadline_first(care):
    care.plan(opens="07:00", closes="14:00")
    care.plan()
    care.saw("09:00")
    assert care.states() == ["Not seen", "Seen"]
    care.saw("13:00")
    assert care.states() == ["Seen", "Seen"]


def test_a_gap_in_the_window_means_could_not_see_but_a_blink_does_not(care):
    care.plan()
    care.blind("08:10", "08:11")
    assert care.states() == ["Not seen"]
    care.blind("09:00", "09:30", "dark")
    (item,) = care.items()
    assert item.state.label == "Could not see"
    assert item.why == "Covered or too dark; unseen for 31 min in all"
    care.saw("09:40")
    assert care.states() == ["Seen"]


def test_only_a_camera_that_can_recognise_the_care_covers_it(care):
    care.plan()
    care.plan("visit")
    care.blind("07:00", "11:00")
    care.add_camera(care.room, drawing={})
    assert care.states() == ["Could not see", "Not seen"]
    care.add_camera(care.room)
    assert care.states() == ["Not seen", "Not seen"]


def test_setting_a_camera_up_later_does_not_turn_past_days_into_not_seen(care):
    care.plan()
    CameraSetup.objects.update(drawing={})
    CameraSetup.objects.create(camera=care.camera, start=when("2026-06-08 12:00"), drawing=TABLE)
    ObjectPicture.objects.update(added_at=when("2026-06-09 12:00"))
    assert [care.items(f"2026-06-{day:02}")[0].why for day in (8, 9, 10)] == [
        "No table was marked for the camera",
        "Its objects had not been taught to Wardlight",
        "",
    ]


def test_an_activity_that_needs_two_objects_cannot_be_seen_with_one(care):
    care.plan("hygiene")
    ObjectPicture.objects.filter(template__name__in=["saline", "lotion"]).delete()
    assert care.states() == ["Could not see"]


def test_in_a_shared_room_the_table_serves_one_bed(care):
    neighbour = move_in(care.room, "Rosa", "Díaz", bed="B").resident
    Stay.objects.filter(pk=care.stay.pk).update(bed="A")
    care.plan()
    care.plan(resident=neighbour)
    assert care.states() == care.states(resident=neighbour) == ["Could not see"]
    Camera.objects.update(table_bed="A")
    assert care.states() == ["Not seen"]
    care.saw("09:00")
    assert care.items(resident=neighbour)[0].why == "The camera’s table serves another bed"


def test_a_resident_who_moves_keeps_her_history_and_gets_nobody_elses(care):
    care.plan("visit", "08:00", "12:00", every_minutes=120)
    harbour = Room.objects.create(unit=Unit.objects.get(name="Harbour"), name="3")
    Stay.objects.update(end=when("10:00"))
    Stay.objects.create(resident=care.resident, room=harbour, start=when("10:00"))
    care.presence("09:00", camera=care.add_camera(harbour))
    care.presence("11:00")
    assert care.states() == ["Not seen", "Not seen"]
    assert [item.hours for item in care.items(user=care.staff)] == ["08:00–10:00"]
    assert [item.hours for item in care.items(user=care.outsider)] == ["10:00–12:00"]


def test_nothing_is_due_before_moving_in(care):
    care.plan()
    Stay.objects.update(start=when("09:45"))
    assert care.states() == care.states("2026-06-09") == []


@pytest.mark.parametrize(("leaves", "state"), [("09:00", "Away"), ("09:50", "Not seen")])
def test_being_away_for_half_the_window_excuses_it(care, leaves, state):
    care.plan()
    Absence.objects.create(resident=care.resident, start=when(leaves))
    assert care.states() == [state]
    care.saw("08:30")
    assert care.states() == ["Seen"]


def test_a_window_that_crosses_midnight_takes_care_from_either_side(care):
    care.plan(opens="22:00", closes="02:00")
    care.saw("2026-06-08 23:00")
    care.saw("2026-06-10 01:00")
    assert care.states("2026-06-08") == ["Not seen", "Seen"]
    assert care.states() == ["Seen", "Upcoming"]


@pytest.mark.parametrize(("night", "hours"), [("2026-03-08", 5), ("2025-11-02", 7)])
def test_hourly_rounds_follow_real_time_on_both_daylight_saving_nights(care, night, hours):
    care.plan("visit", "00:00", "06:00", every_minutes=60)
    assert [item.end - item.start for item in care.items(night)] == [timedelta(hours=1)] * hours


def test_a_window_that_the_clocks_skip_falls_due_straight_afterwards(care):
    care.plan(opens="02:00", closes="03:00")
    assert [item.hours for item in care.items("2026-03-08")] == ["03:00–04:00"]


def test_rounds_made_about_the_hour_read_as_late_rather_than_not_seen(care):
    care.plan("visit", "00:00", "08:00", every_minutes=120)
    for start in ("02:02", "03:58", "06:01", "07:57"):
        care.presence(start, minutes=1)
    assert care.states() == ["Late", "Seen", "Late", "Seen"]


def test_a_round_that_could_not_be_watched_does_not_take_the_next_rounds_visit(care):
    care.plan("visit", "00:00", "04:00", every_minutes=120)
    care.blind("00:00", "02:00")
    care.presence("02:10")
    assert care.states() == ["Could not see", "Seen"]


def test_a_visit_seen_by_two_cameras_counts_once_unless_it_lasts(care):
    care.plan("visit", "08:00", "11:00", every_minutes=60)
    care.presence("08:59")
    care.presence("08:59", camera=care.add_camera(care.room))
    assert care.states() == ["Seen", "Not seen", "Not seen"]
    care.presence("09:00", minutes=110)
    assert care.states() == ["Seen"] * 3


def test_a_line_is_due_only_on_its_weekdays(care):
    care.plan(weekdays="2")
    assert (care.states("2026-06-09"), care.states()) == ([], ["Not seen"])


def test_a_long_wait_between_two_rounds_that_were_met_is_pointed_out(care):
    care.plan("visit", "00:00", "06:00", every_minutes=120)
    for start in ("00:05", "03:50", "05:00"):
        care.presence(start)
    assert [item.timing for item in care.items()] == ["", "3 h 43 min after the last one seen", ""]


def test_a_visit_to_the_room_while_she_is_in_hospital_is_not_hers(care):
    care.plan("visit")
    care.presence("09:00")
    assert care.states() == ["Seen"]
    care.resident.absences.create(start=when("06:00"), reason="Hospital")
    assert care.states() == ["Away"]


def test_a_window_of_a_minute_that_nobody_watched_could_not_be_seen(care):
    care.plan(closes="08:01")
    care.blind("07:00", "09:00")
    assert care.states() == ["Could not see"]
