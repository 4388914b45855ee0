from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from activities.models import Event, ObjectSpell, PostureSpell, Recording
from activities.pictures import clear_viewing
from activities.services import corrections
from monitoring.accounts.models import LogEntry
from monitoring.facility.models import ActivityType, CameraSetup, Consent, Stay
from tests.support.pipeline import NINE, after
from tests.support.ward import move_in
from vision.pictures import palette


@pytest.fixture
def ask(ward, stored, client):
    Consent.objects.update(clear_viewing=True)
    address = f"{reverse('clear-viewing', args=[ward.camera.pk])}?at={after(2).timestamp()}"
    return lambda reason="To check an injury", more="": client.post(
        address + more, {"reason": reason}
    )


def hygiene(ward, **fields):
    kind = ActivityType.objects.get(name="hygiene")
    times = {"start": after(30), "end": after(90)} | fields
    return Event.objects.create(room=ward.room, kind="care", activity_type=kind, **times)


def noted(ward, start=30):
    kind = ActivityType.objects.get(name="hygiene")
    return corrections.add(ward.room, kind, after(start), after(start + 60), ward.staff)


def lotion(ward, start, end):
    times = {"start": after(start), "end": after(end)}
    ObjectSpell.objects.create(camera=ward.camera, name="lotion", box=[0] * 4, score=1, **times)


def test_a_supervisor_sees_clearly_only_after_giving_a_reason_which_is_logged(
    ward, ask, look, is_clear
):
    assert ask(reason=" ").status_code == 200
    assert not is_clear(look(2, clear=1))
    assert ask().url.endswith("&clear=1")
    assert is_clear(look(2, clear=1))
    assert all(map(is_clear, look(9, "camera-clip", clear=1).values()))
    assert not is_clear(look(2))
    entry = LogEntry.objects.get(action="clear_view")
    assert (entry.user, entry.reason) == (ward.supervisor, "To check an injury")


OBSTACLES = {
    "no consent": lambda ward: Consent.objects.update(clear_viewing=False),
    "consent since withdrawn": lambda ward: Consent.objects.update(end=after(9000)),
    "a room-mate": lambda ward: move_in(ward.room, "Ada", "Byrne"),
    "hygiene": hygiene,
    "rejected hygiene": lambda ward: hygiene(ward, state="rejected"),
    "hygiene still going on": lambda ward: hygiene(
        ward, start=after(-900), end=after(-800), open=True
    ),
    "hygiene kit put down": lambda ward: lotion(ward, 0, 999),
    "hygiene kit in use at the bed": lambda ward: lotion(ward, -9000, -300),
    "dressing after hygiene": lambda ward: hygiene(ward, start=after(-900), end=after(-300)),
    "hygiene noted once it was over": lambda ward: noted(ward, 600),
    "noted hygiene relabelled": lambda ward: corrections.relabel(
        noted(ward), ActivityType.objects.get(name="feeding"), ward.supervisor
    ),
    "noted hygiene retimed": lambda ward: corrections.retime(
        noted(ward), after(9000), after(9060), ward.supervisor
    ),
    "not analysed": lambda ward: Recording.objects.update(status="waiting"),
    "a stranger in a vacant room": lambda ward: (
        Stay.objects.update(start=after(9000)),
        PostureSpell.objects.create(
            camera=ward.camera, person=1, posture="sit", start=NINE, end=after(10)
        ),
    ),
}


@pytest.mark.parametrize("obstacle", OBSTACLES)
def test_it_is_refused_and_an_earlier_grant_stops_working(ward, ask, look, is_clear, obstacle):
    assert ask().status_code == 302
    OBSTACLES[obstacle](ward)
    assert not is_clear(look(2, clear=1))
    assert not any(map(is_clear, look(9.5, "camera-clip", clear=1).values()))
    assert ask().context["form"].non_field_errors()
    assert LogEntry.objects.filter(action="clear_view").count() == 1


def test_hygiene_long_over_and_kit_that_merely_stands_there_are_no_obstacle(
    ward, ask, look, is_clear
):
    hygiene(ward, start=after(-1900), end=after(-1300))
    lotion(ward, -1300, 9000)
    ask()
    assert is_clear(look(2, clear=1))


def test_an_admin_is_held_to_a_supervisors_terms(ward, ask, look, is_clear, client_of):
    client_of(ward.admin)
    assert not is_clear(look(2, clear=1))
    ask()
    assert is_clear(look(2, clear=1))
    assert LogEntry.objects.get(action="clear_view").user == ward.admin
    Consent.objects.update(clear_viewing=False)
    assert not is_clear(look(2, clear=1))


def test_a_grant_expires(ask, look, is_clear, monkeypatch):
    monkeypatch.setattr(clear_viewing, "GRANT_LASTS", timedelta(0))
    ask()
    assert not is_clear(look(2, clear=1))


def test_staff_cannot_ask(ward, ask, client_of):
    client_of(ward.staff)
    assert ask().status_code == 403


def test_it_leads_on_only_within_the_site(ask, look):
    assert ask(more="&next=/setup/").url == "/setup/"
    assert ask(more="&next=//example.invalid/").url.startswith("/cameras/")


def test_a_privacy_mask_covers_clear_views_and_the_past_even_once_removed(ward, ask, look):
    corner = {"privacy_masks": [[[0, 0], [0.3, 0], [0.3, 0.3], [0, 0.3]]]}

    def is_covered(picture):
        return abs(picture[5:90, 5:170].astype(int) - palette.PRIVATE).max() < 8

    ask()
    ward.camera.created_at = after(-100)
    ward.camera.save()
    first = CameraSetup.objects.create(camera=ward.camera, start=after(-100))
    newest = CameraSetup.objects.create(camera=ward.camera, start=timezone.now(), drawing=corner)
    assert is_covered(look(2, clear=1))
    first.drawing, newest.drawing = corner, {}
    CameraSetup.objects.bulk_update([first, newest], ["drawing"])
    assert all(
        map(is_covered, [look(2), look(2, clear=1), *look(9.5, "camera-clip", clear=1).values()])
    )
