from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from activities.models import Recording, Trial
from activities.services.alerts.rounds import tend
from activities.services.footage.disk import Disk
from monitoring import heartbeats
from monitoring.models import Heartbeat
from tests.support.ward import local


@pytest.fixture
def send(ward, client_of, empty_clip):
    def upload(name="clip.mp4", content=None, **fields):
        content = empty_clip.path.read_bytes() if content is None else content
        file = SimpleUploadedFile(name, content)
        return client_of(ward.supervisor).post(
            f"/cameras/{ward.camera.pk}/upload/", {"file": file, **fields}
        )

    return upload


def test_a_typed_start_is_on_the_homes_clock(send):
    send(start="2026-03-03T09:30")
    assert Recording.objects.get().start == local("2026-03-03 09:30")


def test_a_folders_names_give_the_start_and_the_page_says_so(send, client):
    key = send("05.mp4", path="record/20230115/13/05.mp4").json()["id"]
    recording = Recording.objects.get()
    assert recording.start == local("2023-01-15 13:05")
    assert f"from {recording.start_source}" in client.get(f"/footage/{key}/").text.replace(
        "&#x27;", "'"
    )


@pytest.mark.parametrize(
    ("start", "cause"),
    [("2099-01-01T10:00", "future"), ("0026-03-03T10:00", "year"), ("2026-03-08T02:30", "skipped")],
)
def test_an_impossible_start_is_refused_with_its_cause(send, start, cause):
    reply = send(start=start)
    assert (reply.status_code, cause in reply.text) == (400, True)
    assert not Recording.objects.exists()


def test_a_start_in_the_repeated_hour_is_asked_for_as_one_of_two(send, client):
    address = f"/footage/{send().json()['id']}/start/"
    assert Recording.objects.get().status == "needs_time"
    _, second = client.post(address, {"start": "2026-11-01T01:30"}).context["readings"]
    client.post(address, {"start": second.isoformat()})
    assert Recording.objects.get().start == local("2026-11-01 01:30") + timedelta(hours=1)


@pytest.mark.parametrize("content", [b"", b"a shopping list"])
def test_an_unreadable_upload_shows_as_failed_with_its_name_as_text(send, client, content):
    send("<b>.mp4", content)
    recording, page = Recording.objects.get(), client.get("/footage/?show=attention").text
    assert recording.status == "failed" and recording.error
    assert "&lt;b&gt;.mp4" in page and "Failed" in page


def test_a_large_upload_from_a_stranger_or_to_a_full_disk_is_refused_unread(send, monkeypatch):
    large = b"0" * 3_000_000
    assert Client().post("/login/", {"file": SimpleUploadedFile("a", large)}).status_code == 401
    monkeypatch.setattr("activities.middleware.disk", lambda: Disk(total=10**11, free=10**9))
    assert send(content=large).text == "The disk has no room for it."


def test_only_its_owner_can_delete_a_tried_video(ward, client_of):
    trial = Trial.objects.create(owner=ward.staff, name="mine.mp4")
    assert client_of(ward.admin).post(f"/try/{trial.pk}/delete/").status_code == 404
    client_of(ward.staff).post(f"/try/{trial.pk}/delete/")
    assert not Trial.objects.exists()


def test_health_fails_until_every_process_runs_and_tells_a_stranger_no_more(
    ward, client, client_of
):
    for process in Heartbeat.Process:
        assert client.get("/health/").status_code == 503
        heartbeats.beat(process)
    assert client.get("/health/").status_code == 503
    tend()
    assert client.get("/health/").json() == {"healthy": True}
    assert client_of(ward.staff).get("/health/").json()["cameras"] == 1
    Heartbeat.objects.filter(process="live").update(at=local("2026-01-01 00:00"))
    assert "Not running: Live worker" in client.get("/status/").text
