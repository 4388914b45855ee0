from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from activities.models import Recording
from monitoring.accounts.models import LogEntry
from monitoring.facility.models import Resident, Room, Stay
from monitoring.facility.privacy import forbidden, without_consent
from tests.support.ward import local

MAY = local("2026-05-01"), local("2026-06-01")


@pytest.fixture
def post(ward, client_of):
    client = client_of(ward.supervisor)
    return lambda name, /, *args, **typed: client.post(reverse(name, args=args), typed)


@pytest.fixture
def spare(ward):
    return Room.objects.create(unit=ward.unit, name="14")


def admit(post, room, **typed):
    usual = {"first_name": "John", "last_name": "Neill", "start": "2026-05-04T10:00"}
    return post("resident-add", room=room.pk, **usual | typed)


def changed_rooms():
    return {room.name for room in Room.objects.exclude(changed_at=None)}


def test_a_stay_and_its_consent_are_entered_together(post, spare, ward):
    admit(post, spare, given_by="His daughter", clear_viewing="on")
    consent = spare.stays.get().consent
    assert (consent.start, consent.clear_viewing) == (local("2026-05-04 10:00"), True)
    assert consent.recorded_by == ward.supervisor
    assert not forbidden([spare.pk], *MAY)[spare.pk]
    assert changed_rooms() == {"14"}
    assert LogEntry.objects.filter(summary__contains="His daughter", unit_id=ward.unit.pk)


def test_a_room_is_shared_only_by_named_beds(post, ward):
    assert "needs a bed" in admit(post, ward.room, bed="B").text
    Stay.objects.update(bed="A")
    assert "has bed A" in admit(post, ward.room, bed="bed a").text
    assert Resident.objects.count() == 1
    admit(post, ward.room, bed="b")
    assert [stay.bed for stay in ward.room.stays.all()] == ["A", "B"]


def test_a_bed_can_be_taken_at_the_moment_that_it_is_left(post, ward):
    Stay.objects.update(end=local("2026-05-04 10:00"))
    assert admit(post, ward.room, start="2026-05-04T09:59").status_code == 200
    assert admit(post, ward.room).status_code == 302


def test_moving_rooms_ends_the_old_stay_and_does_not_carry_consent_over(post, ward, spare):
    post("stay-add", ward.resident.pk, room=spare.pk, start="2026-05-04T10:00")
    old, new = ward.resident.stays.all()
    assert old.end == new.start
    assert not new.consent
    assert changed_rooms() == {"12", "14"}


def test_a_resident_is_never_in_two_places(post, ward, spare):
    times = {"start": "2026-05-04T10:00", "end": "2026-05-06T10:00"}
    assert "already has a stay" in post("stay-add", ward.resident.pk, room=spare.pk, **times).text
    assert not changed_rooms()


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ({"end": "2026-05-03T10:00"}, "must come after"),
        ({"start": "0026-05-04T10:00"}, "Check the year"),
        ({"clear_viewing": "on"}, "who gave"),
    ],
)
def test_a_stay_that_makes_no_sense_is_refused(post, spare, typed, fault):
    assert fault in admit(post, spare, **typed).text
    assert Resident.objects.count() == 1


def test_a_change_that_would_delete_footage_asks_first(post, ward):
    start = local("2026-05-10")
    Recording.objects.create(camera=ward.camera, start=start, end=start + timedelta(hours=1))
    typed = {"scope": "all", "end": "2026-05-04T10:00"}
    assert "deleted for good" in post("consent-withdraw", ward.stay.pk, **typed).text
    assert ward.stay.consent
    assert not changed_rooms()
    post("consent-withdraw", ward.stay.pk, may_erase="on", **typed)
    assert without_consent([ward.room.pk], *MAY)[ward.room.pk] == [
        (local("2026-05-04 10:00"), MAY[1])
    ]
    assert changed_rooms() == {"12"}


@pytest.mark.parametrize("scope", ["all", "clear"])
def test_a_withdrawal_keeps_earlier_footage_but_masks_it(post, ward, scope):
    ward.stay.consents.update(clear_viewing=True)
    post("consent-withdraw", ward.stay.pk, scope=scope)
    assert bool(ward.stay.consent) == (scope == "clear")
    assert not without_consent([ward.room.pk], *MAY)[ward.room.pk]
    assert without_consent([ward.room.pk], *MAY, to_clear_viewing=True)[ward.room.pk] == [MAY]


def test_new_consent_takes_over_without_a_gap(post, ward):
    typed = {"given_by": "Her son", "consent_start": "2026-05-04T10:00", "clear_viewing": "on"}
    post("consent-give", ward.stay.pk, **typed)
    assert ward.stay.consent.given_by == "Her son"
    assert not without_consent([ward.room.pk], *MAY)[ward.room.pk]
    assert changed_rooms() == {"12"}


def test_consent_dated_earlier_replaces_the_one_that_it_covers(post, ward):
    post("consent-give", ward.stay.pk, given_by="Her son", consent_start="2019-05-04T10:00")
    assert ward.stay.consents.get().given_by == "Her son"


def test_correcting_a_stays_room_marks_both_rooms(post, ward, spare):
    post("stay-edit", ward.stay.pk, room=spare.pk, start="2019-12-31T16:00")
    assert changed_rooms() == {"12", "14"}


def test_someone_entered_by_mistake_is_deleted_with_their_stay(post, spare):
    admit(post, spare)
    post("stay-delete", spare.stays.get().pk)
    assert Resident.objects.count() == 1


def test_another_unit_sees_and_changes_nothing(ward, client_of, spare):
    client = client_of(ward.outsider)
    assert "Álvarez" not in client.get(reverse("residents")).text
    assert client.post(reverse("consent-withdraw", args=[ward.stay.pk])).status_code == 404
    typed = {"first_name": "J", "last_name": "N", "room": spare.pk, "start": "2026-05-04T10:00"}
    client.post(reverse("resident-add"), typed)
    assert not spare.stays.exists()


def test_residents_are_found_without_their_accents(ward, client_of):
    client = client_of(ward.staff)
    assert "Álvarez" in client.get(reverse("residents"), {"q": "alvarez MARIA"}).text
    assert "Nobody found" in client.get(reverse("residents"), {"q": "neill"}).text


def test_a_pause_takes_one_tap_is_logged_and_never_adds_up(ward, client_of):
    client, address = client_of(ward.staff), reverse("room-pause", args=[ward.room.pk])
    client.post(address)
    client.post(address, headers={"Referer": "https://elsewhere.example/"})
    left = Room.objects.get().paused_until - timezone.now()
    assert timedelta(minutes=29) < left <= timedelta(minutes=30)
    assert LogEntry.objects.filter(user=ward.staff, summary__startswith="Paused Room 12")
    assert changed_rooms() == {"12"}
    board = client.get(reverse("board")).text
    assert "Fall detection is off" in board
    assert "own recorder is not affected" in board
    assert client.post(address, {"resume": "1"}).url == reverse("board")
    assert not Room.objects.get().paused_until


def test_her_old_unit_cannot_switch_off_the_night_alerts_of_her_new_one(ward, client_of):
    harbour = Room.objects.create(unit=ward.outsider.units.get(), name="1")
    Stay.objects.update(end=(moved := local("2026-03-03 12:00")))
    Stay.objects.create(resident=ward.resident, room=harbour, start=moved)
    address = reverse("resident-edit", args=[ward.resident.pk])
    typed = {"first_name": "María", "last_name": "Álvarez"}
    client = client_of(ward.supervisor)
    assert address not in client.get(reverse("resident", args=[ward.resident.pk])).text
    assert client.post(address, typed).status_code == 403
    assert client_of(ward.outsider).post(address, typed).status_code == 302
