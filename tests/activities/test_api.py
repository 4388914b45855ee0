import re
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.cache import cache
from django.core.management import call_command
from django.test import Client
from rest_framework.throttling import UserRateThrottle

from activities.api.tokens import issue_token
from activities.models import ApiToken, Event
from monitoring.accounts.models import LogEntry
from monitoring.facility.models import Camera
from tests.support.records import fill
from tests.support.ward import local

SCOPED = [
    "activities",
    "alerts",
    "cameras",
    "falls",
    "frame-indexes",
    "recordings",
    "residents",
    "rooms",
    "zones",
]


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    cache.clear()


@pytest.fixture
def records(ward):
    return fill(ward)


def token_of(user, read_only=False):
    return issue_token(ApiToken(user=user, name="test", read_only=read_only))


def api_of(user, **options):
    return Client(headers={"Authorization": f"Bearer {token_of(user, **options)}"})


def post(api, path, **body):
    return api.post(f"/api/v1/{path}/", body, content_type="application/json")


def test_each_list_shows_a_units_rows_to_its_staff_and_none_to_others(ward, records):
    staff, outsider = api_of(ward.staff), api_of(ward.outsider)
    for name in SCOPED:
        [row] = staff.get(f"/api/v1/{name}/").json()["results"]
        assert staff.get(f"/api/v1/{name}/{row['id']}/").json() == row
        assert outsider.get(f"/api/v1/{name}/").json()["results"] == []
        assert outsider.get(f"/api/v1/{name}/{row['id']}/").status_code == 404
        assert Client().get(f"/api/v1/{name}/").status_code == 401
    assert LogEntry.objects.filter(user=ward.staff, summary__contains="/falls/").exists()


def test_a_token_is_shown_once_and_stops_when_revoked_or_its_user_leaves(ward, client_of):
    page = client_of(ward.supervisor)
    secret = re.search(r"wl_[\w-]+", page.post("/api/tokens/", {"name": "records"}).text).group()
    assert secret not in page.get("/api/tokens/").text
    api = Client(headers={"Authorization": f"Bearer {secret}"})
    assert api.get("/api/v1/rooms/").status_code == 200
    page.post(f"/api/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert api.get("/api/v1/rooms/").status_code == 401
    api, ward.staff.is_active = api_of(ward.staff), False
    ward.staff.save()
    assert api.get("/api/v1/rooms/").status_code == 401


def test_activities_are_searched_filtered_and_paged(ward, records):
    for day in range(1, 6):
        start = local(f"2026-03-0{day} 09:00")
        Event.objects.create(
            room=ward.room,
            kind="care",
            activity_type=records.activity.activity_type,
            start=start,
            end=start + timedelta(minutes=3),
        )
    api, seen, address = api_of(ward.staff), [], "/api/v1/activities/?q=BP+March+2026&page_size=2"
    while address:
        page = api.get(address).json()
        seen, address = seen + [row["start"][:10] for row in page["results"]], page["next"]
    assert seen == [f"2026-03-0{day}" for day in range(5, 0, -1)]
    assert not api.get("/api/v1/activities/?name=glucose").json()["results"]
    assert len(api.get("/api/v1/activities/?until=2026-03-03T00:00Z").json()["results"]) == 2
    assert "zebra" in api.get("/api/v1/activities/?q=zebra").json()["q"][0]


def test_a_video_is_uploaded_given_its_start_and_reports_its_status(ward, empty_clip):
    def upload(user):
        with empty_clip.path.open("rb") as file:
            return api_of(user).post(
                "/api/v1/recordings/", {"camera": ward.camera.pk, "file": file}
            )

    assert [upload(user).status_code for user in (ward.staff, ward.outsider)] == [403, 404]
    recording = upload(ward.supervisor).json()
    assert recording["status"] == "needs_time"
    path = f"recordings/{recording['id']}/start"
    recording = post(api_of(ward.supervisor), path, start="2026-03-03T09:00:00Z").json()
    assert (recording["status"], recording["start"]) == ("waiting", "2026-03-03T01:00:00-08:00")


def test_staff_answer_through_it_unless_their_token_only_reads(ward, records):
    take, api = f"alerts/{records.alert.pk}/take", api_of(ward.staff)
    assert post(api_of(ward.staff, read_only=True), take).status_code == 403
    assert post(api, take).json()["state"] == "taken"
    fall = post(api, f"falls/{records.fall.pk}/review", outcome="lowered").json()
    assert fall["review"]["outcome"] == "lowered"
    assert post(api, f"activities/{records.activity.pk}/reject").json()["state"] == "rejected"


def test_no_reply_holds_a_cameras_password(ward):
    Camera.objects.update(source="stream", stream_url="rtsp://cam:hunter2@127.0.0.1/a")
    api = api_of(ward.admin)
    for path in ("cameras", f"cameras/{ward.camera.pk}/scene", "status"):
        reply = api.get(f"/api/v1/{path}/")
        assert reply.status_code == 200 and "hunter2" not in reply.text


def test_too_many_calls_are_told_to_wait(ward, monkeypatch):
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "2/minute")
    api = api_of(ward.staff)
    assert [api.get("/api/v1/rooms/").status_code for _ in range(3)] == [200, 200, 429]


def test_the_schema_is_valid(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yml")
    assert "/api/v1/frame-indexes/" in (tmp_path / "schema.yml").read_text()


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(ward, records, live_server, tmp_path, monkeypatch):
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "100000/minute")
    done = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            *("run", f"{live_server.url}/api/v1/schema/", "--checks=not_a_server_error"),
            *("--max-examples=15", "--seed=1", "--phases=examples,coverage,fuzzing"),
            f"--header=Authorization: Bearer {token_of(ward.admin)}",
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-6000:]
