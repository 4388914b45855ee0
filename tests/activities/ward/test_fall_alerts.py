from datetime import timedelta

import pytest
from django.db import IntegrityError
from django.utils import timezone

from activities.models import Alert
from activities.services import alerts
from activities.services.alerts import answers, night, raising
from activities.services.falls import review_fall
from tests.support.watching import add_room, ago, fall, present, tend


def states():
    return list(Alert.objects.order_by("pk").values_list("state", flat=True))


def minutes_later(minutes):
    answers.sound_unattended_again(timezone.now() + timedelta(minutes=minutes))


@pytest.fixture
def alert(ward):
    fall(ward.camera)
    tend()
    return Alert.objects.get()


def test_a_fall_alerts_once_even_after_its_alert_is_closed(ward, alert):
    tend()
    alerts.close(alert, ward.staff)
    tend()
    assert states() == ["closed"]


def test_the_database_refuses_a_second_alert_for_a_cause(alert):
    with pytest.raises(IntegrityError):
        Alert.objects.create(kind=alert.kind, cause=alert.cause)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"kind": "lost_from_view"}, 1),
        ({"start": 719, "end": 718}, 1),
        ({"start": 721, "end": 720}, 0),
        ({"start": 800}, 1),  # Still on the floor.
        ({"start": -5, "end": -6}, 1),  # The recorder's clock is fast.
        ({"pages": False}, 0),
        ({"state": "rejected"}, 0),
        ({"kind": "unconfirmed_zone"}, 0),
    ],
)
def test_only_a_fresh_fall_from_a_watching_camera_alerts(ward, fields, expected):
    fall(ward.camera, **fields)
    tend()
    assert Alert.objects.count() == expected


def test_a_fall_reviewed_before_its_alert_pages_nobody(ward):
    review_fall(fall(ward.camera), ward.staff, "fall")
    tend()
    assert not states()


def test_taking_one_alert_silences_neither_a_second_fall_nor_another_room(ward, alert):
    fall(add_room(ward.unit, "14"))
    tend()
    alerts.take(alert, ward.staff)
    fall(ward.camera)
    tend()
    assert states() == ["taken", "sounding", "sounding"]


def test_of_two_who_take_an_alert_the_first_has_it(ward, alert):
    as_the_other_saw_it = Alert.objects.get()
    assert alerts.take(alert, ward.staff)
    assert not alerts.take(as_the_other_saw_it, ward.supervisor)
    assert (as_the_other_saw_it.taken_by, alert.steps.count()) == (ward.staff, 1)


def test_a_taken_fall_sounds_again_each_time_that_nobody_attends(ward, alert):
    for _ in range(2):
        alerts.take(alert, ward.staff)
        minutes_later(4.9)
        assert states() == ["taken"]
        minutes_later(5)
        assert states() == ["sounding"]


def test_an_attended_fall_stays_quiet(ward, alert):
    alerts.attend(alert, ward.staff)
    minutes_later(60)
    assert states() == ["taken"]


def test_a_visit_counts_as_attending_only_once_someone_has_taken_the_alert(ward, alert):
    present(ward.camera, "visit", 0.05, -1)
    minutes_later(6)
    assert states() == ["sounding"]
    alerts.take(alert, ward.staff)
    minutes_later(6)
    assert states() == ["taken"]


def test_someone_who_was_there_before_the_fall_is_not_the_help_that_was_promised(ward, alert):
    present(ward.camera, "visit", 30, -1)
    alerts.take(alert, ward.staff)
    minutes_later(6)
    assert states() == ["sounding"]


def test_an_alert_outlives_getting_up_and_reanalysis(ward, alert, client_of):
    alert.event.detections.all().delete()
    type(alert.event).objects.update(open=False)
    tend()
    assert states() == ["sounding"]
    for address in ("/", alert.event.get_absolute_url()):
        assert "Reanalysis no longer finds" in client_of(ward.staff).get(address).text


def test_an_event_deleted_under_a_round_does_not_cost_the_next_room_its_alert(
    transactional_db, ward
):
    gone = Alert(kind="fall", cause="event 0", room=ward.room, event_id=10**6)
    raising.follow(["fall"], [gone, Alert(kind="fall", cause="next", room=ward.room)], ago(0))
    assert Alert.objects.get().cause == "next"


def test_a_fault_in_one_kind_of_alert_does_not_stop_falls(ward, monkeypatch, caplog):
    monkeypatch.setattr(night, "concerns", lambda now: 1 / 0)
    fall(ward.camera)
    tend()
    assert states() == ["sounding"]
    assert "ZeroDivisionError" in caplog.text


def test_a_test_alert_is_raised_once_and_closes_when_answered(ward, client_of):
    for _ in range(2):
        client_of(ward.admin).post(f"/rooms/{ward.room.pk}/test-alert/")
    alerts.take(Alert.objects.get(), ward.staff)
    assert Alert.objects.get(state="closed").taken_by == ward.staff


def test_saving_a_review_again_closes_an_alert_that_was_raised_just_after_it(ward, alert):
    review_fall(alert.event, ward.staff, "fall")
    Alert.objects.update(state="sounding")
    review_fall(alert.event, ward.staff, "fall")
    assert states() == ["closed"]
