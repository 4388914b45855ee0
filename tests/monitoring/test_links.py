from datetime import timedelta

from django.utils import timezone

from monitoring.accounts.links import issue_link
from monitoring.accounts.models import SignInLink, User
from tests.support.ward import PASSWORD

FIRST_ADMIN = {"username": "ana", "password1": PASSWORD, "password2": PASSWORD}


def test_the_link_creates_one_admin_and_then_stops_working(db, client):
    link = f"/welcome/{issue_link(None)}/"
    assert client.post(link, FIRST_ADMIN).url == "/setup/"
    assert client.post(link, FIRST_ADMIN | {"username": "eve"}).status_code == 404
    assert User.objects.get().is_admin


def test_a_weak_password_is_refused_and_the_link_still_works(db, client):
    link = f"/welcome/{issue_link(None)}/"
    weak = FIRST_ADMIN | {"password1": "password", "password2": "password"}
    assert "too common" in client.post(link, weak).text
    assert client.post(link, FIRST_ADMIN).status_code == 302


def test_a_guessed_old_or_replaced_link_creates_nobody(db, client):
    replaced, old = issue_link(None), issue_link(None)
    assert client.post(f"/welcome/{replaced}/", FIRST_ADMIN).status_code == 404
    SignInLink.objects.update(expires=timezone.now() - timedelta(seconds=1))
    for token in (old, "guess"):
        assert client.post(f"/welcome/{token}/", FIRST_ADMIN).status_code == 404
    assert not User.objects.exists()


def test_the_link_makes_no_admin_once_the_home_has_users(ward, client):
    assert client.post(f"/welcome/{issue_link(None)}/", FIRST_ADMIN).status_code == 404
