import pytest
from django.urls import reverse

from activities.models import AlertChannel, Recording
from monitoring.accounts.log import Action, record
from monitoring.accounts.models import LogEntry, Role, User
from monitoring.facility.models import Home, Room, Unit

SETTINGS = {
    "name": "Elm House",
    "timezone": "Europe/London",
    "morning_starts": "07:00",
    "evening_starts": "14:00",
    "night_starts": "22:00",
    "footage_days": 14,
    "picture_days": 90,
}


@pytest.fixture
def post(ward, client_of):
    client = client_of(ward.admin)
    return lambda name, /, *args, **typed: client.post(reverse(name, args=args), typed)


@pytest.mark.parametrize(
    "wrong",
    [{"footage_days": 0}, {"picture_days": 7}, {"timezone": "Mars"}, {"night_starts": "12:00"}],
)
def test_settings_that_make_no_sense_are_refused(post, wrong):
    assert post("home-settings", **SETTINGS | wrong).status_code == 200
    assert not Home.get().reviewed


def test_keeping_footage_for_less_time_asks_first(post, ward):
    Recording.objects.create(camera=ward.camera)
    assert "for good" in post("home-settings", **SETTINGS | {"footage_days": 1}).text
    assert Home.get().footage_days == 14
    post("home-settings", **SETTINGS | {"footage_days": 1, "shorten": "on"})
    assert (Home.get().footage_days, Home.get().timezone) == (1, "Europe/London")


def test_a_room_is_not_named_twice_or_deleted_while_in_use(post, ward):
    assert "of that name already" in post("room-add", name="12", unit=ward.unit.pk).text
    post("room-delete", ward.room.pk)
    post("unit-delete", ward.unit.pk)
    assert Room.objects.get().unit == ward.unit
    post("unit-delete", Unit.objects.get(name="Harbour").pk)
    assert Unit.objects.count() == 1


@pytest.mark.parametrize("change", [{"role": Role.STAFF, "is_active": "on"}, {"role": Role.ADMIN}])
def test_the_last_admin_cannot_lock_themselves_out(post, ward, change):
    typed = {"username": "admin", "units": [ward.unit.pk], **change}
    assert "only admin" in post("user-edit", ward.admin.pk, **typed).text
    User.objects.filter(pk=ward.supervisor.pk).update(role=Role.ADMIN)
    assert post("user-edit", ward.admin.pk, **typed).status_code == 302


def test_a_new_user_needs_a_sound_password_and_a_unit_and_the_log_has_no_password(post, ward):
    typed = {"username": "nora", "role": Role.STAFF, "is_active": "on", "new_password": "password"}
    refused = post("user-add", **typed).text
    assert "too common" in refused
    assert "Choose a unit" in refused
    post("user-add", **typed | {"new_password": "night-owl-44", "units": [ward.unit.pk]})
    assert ward.unit.members.get(username="nora").check_password("night-owl-44")
    assert not LogEntry.objects.filter(summary__contains="night-owl")


def test_the_log_is_searched_exported_safely_and_scoped_by_unit(ward, client_of):
    record(ward.staff, Action.CLEAR_VIEW, "Room 12", unit_id=ward.unit.pk, reason="=bruise")
    log = reverse("log")
    assert "=bruise" not in client_of(ward.outsider).get(log).text
    client = client_of(ward.supervisor)
    assert "=bruise" in client.get(log, {"q": "STAFF room", "action": "clear_view"}).text
    assert "No entries" in client.get(log, {"until": "2020-01-01"}).text
    assert b'"\'=bruise"' in client.get(log, {"csv": "1"}).getvalue()
    assert LogEntry.objects.filter(action=Action.EXPORT, user=ward.supervisor)


@pytest.mark.parametrize("typed", ["alvarez", "álvarez", "MARIA Álvarez"])
def test_the_log_finds_a_name_whatever_its_case_and_accents(ward, client_of, typed):
    record(None, Action.VIEW, f"Timeline of {ward.resident}")
    assert len(client_of(ward.admin).get(reverse("log"), {"q": typed}).context["page"]) == 1


def test_deleting_a_unit_does_not_give_its_channel_the_whole_homes_alerts(post, ward):
    channel, harbour = AlertChannel.objects.create(name="Pager"), ward.outsider.units.get()
    channel.units.add(harbour)
    post("unit-delete", harbour.pk)
    assert not channel.serves(ward.unit.pk)
