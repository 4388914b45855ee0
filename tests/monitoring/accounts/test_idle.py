import time

import pytest
from django.urls import reverse

from monitoring.accounts import idle
from monitoring.accounts.models import LogEntry
from tests.support.ward import PASSWORD

POLL = {"HX-Request": "true"}


@pytest.fixture
def wait(monkeypatch):
    class Clock:
        ahead = 0

        def time(self):
            return time.time() + self.ahead

        def __call__(self, minutes):
            self.ahead += minutes * 60

    monkeypatch.setattr(idle, "time", clock := Clock())
    return clock


def is_signed_in(client):
    return client.get(reverse("residents")).status_code == 200


def sign_in(client, name, password=PASSWORD):
    return client.post(reverse("login"), {"username": name, "password": password})


def test_using_pages_keeps_someone_signed_in(ward, client_of, wait):
    client = client_of(ward.staff)
    for _ in range(3):
        wait(minutes=14)
        assert is_signed_in(client)
    wait(minutes=16)
    assert not is_signed_in(client)


@pytest.mark.parametrize("headers", [POLL, {"Accept": "image/*"}, {"Accept": "*/*"}])
def test_polls_and_pictures_are_not_activity(ward, client_of, wait, headers):
    client = client_of(ward.staff)
    wait(minutes=14)
    assert client.get(reverse("residents"), headers=headers).status_code == 200
    wait(minutes=2)
    assert not is_signed_in(client)


def test_a_touch_extends_a_session_but_does_not_revive_one(ward, client_of, wait):
    client = client_of(ward.staff)
    wait(minutes=14)
    client.post(reverse("session"))
    wait(minutes=14)
    assert 0 < client.get(reverse("session")).json()["seconds"] <= 60
    wait(minutes=2)
    assert client.post(reverse("session")).json() == {"seconds": 0}
    assert not is_signed_in(client)
    sign_in(client, "staff")
    assert is_signed_in(client)


def test_an_idle_poll_is_refused_in_place_and_an_idle_tap_leads_to_signing_in(
    ward, client_of, wait
):
    client = client_of(ward.staff)
    wait(minutes=16)
    assert client.get(reverse("residents"), headers=POLL).status_code == 401
    tapped = client.post(reverse("room-pause", args=[ward.room.pk]), headers=POLL)
    assert tapped["HX-Redirect"].startswith(reverse("login"))
    assert not ward.room.pauses.exists()


def test_an_idle_board_shows_alerts_and_lets_them_be_taken(ward, client_of, wait):
    client = client_of(ward.admin)
    client.post(reverse("room-test-alert", args=[ward.room.pk]))
    alert = ward.room.alerts.get()
    wait(minutes=16)
    assert "Test alert" in client.get(reverse("board")).text
    client.post(reverse("alert-take", args=[alert.pk]))
    alert.refresh_from_db()
    assert alert.taken_at
    assert not is_signed_in(client)


def test_a_board_on_the_wall_renews_its_session_once_a_day(ward, client_of, wait, settings):
    client = client_of(ward.staff)
    wait(minutes=25 * 60)
    assert settings.SESSION_COOKIE_NAME in client.get(reverse("session")).cookies
    assert settings.SESSION_COOKIE_NAME not in client.get(reverse("session")).cookies


def test_pages_are_never_cached(ward, client_of):
    assert "no-store" in client_of(ward.staff).get(reverse("residents"))["Cache-Control"]


def test_five_wrong_passwords_lock_out_one_person_until_an_admin_unlocks_them(
    ward, client, client_of
):
    for _ in range(5):
        sign_in(client, "staff", "wrong")
    assert "15 min" in sign_in(client, "staff").text
    assert LogEntry.objects.filter(summary__startswith="Locked out staff").exists()
    assert sign_in(client, "admin").status_code == 302
    assert "Locked out" in client.get(reverse("users")).text
    client.post(reverse("user-unlock", args=[ward.staff.pk]))
    assert sign_in(client, "staff").status_code == 302


def test_someone_changes_their_password_and_stays_signed_in(ward, client_of):
    client, new = client_of(ward.staff), "the kettle is on again"
    typed = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    client.post(reverse("password-change"), typed)
    ward.staff.refresh_from_db()
    assert ward.staff.check_password(new)
    assert is_signed_in(client)


def test_a_pause_tapped_at_an_idle_board_is_said_to_be_unsaved_and_leads_back(
    ward, client_of, wait
):
    client = client_of(ward.staff)
    wait(minutes=16)
    board = {"Referer": "http://testserver/?unit=1"}
    page = client.post(reverse("room-pause", args=[ward.room.pk]), headers=board, follow=True)
    assert "not saved" in page.text
    typed = {"username": "staff", "password": PASSWORD, "next": page.context["next"]}
    assert client.post(reverse("login"), typed, follow=True).context["is_board"]
