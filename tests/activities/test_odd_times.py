"""Times that overflow Python's calendar, or that PostgreSQL refuses, wherever one is typed."""

import pytest
from django.urls import reverse

from activities.api.tokens import issue_token
from activities.models import ApiToken
from tests.support.records import fill


@pytest.mark.parametrize("time", ["9999-12-31T23:59", "0001-01-01T00:00", "2026-03-03T10:00+23:59"])
def test_an_impossible_time_is_refused_by_forms_and_the_api(ward, client_of, time):
    client, recording = client_of(ward.admin), fill(ward).recording
    fall = {"room": ward.room.pk, "start": time, "outcome": "fall"}
    assert "Check the" in client.post(reverse("fall-add"), fall).text
    consent = {"given_by": "María", "consent_start": time, "may_erase": True}
    assert "Check the" in client.post(reverse("consent-give", args=[ward.stay.pk]), consent).text

    token = issue_token(ApiToken(user=ward.admin, name="Test", read_only=False))
    as_program = {"headers": {"Authorization": f"Bearer {token}"}}
    start = reverse("api-recordings-start", args=[recording.pk])
    for reply in (
        client.get(reverse("api-alerts-list"), {"since": time}, **as_program),
        client.post(start, {"start": time}, "application/json", **as_program),
    ):
        assert reply.status_code == 400 and "Check the" in reply.text
