"""Against a real RTSP server, with the real recorder and live worker."""

import threading
from datetime import timedelta
from itertools import repeat

import pytest
from django.utils import timezone

from activities.models import Coverage, Event, Recording
from activities.services.footage import segments, stream
from activities.services.footage.streams import Streams
from activities.services.footage.sweep import sweep
from activities.services.footage.worker import drain
from monitoring.facility.models import Camera, PrivacyPause
from monitoring.spans import at
from tests.support.pipeline import after, upload
from tests.support.processes import StreamServer
from tests.support.site import free_port, wait_for
from vision.video import frames_between


@pytest.fixture
def server(processes, ward):
    server = StreamServer(processes)
    ward.camera.source, ward.camera.stream_url = "stream", server.address()
    ward.camera.save()
    return server


def camera():
    return Camera.objects.get(source="stream")


@pytest.mark.parametrize(
    ("address", "cause"),
    [("rtsp://me:hunter2@127.0.0.1:{}/a", "refused"), ("file:///me:hunter2@{}", "rtsp://")],
)
def test_a_connection_test_names_the_cause_and_never_the_password(address, cause):
    answer = stream.test_connection(Camera(source="stream", stream_url=address.format(free_port())))
    assert cause in answer
    assert "hunter2" not in answer


@pytest.mark.slow
def test_a_connection_test_tells_a_wrong_password_from_a_wrong_path(server, empty_clip):
    server.publish(repeat(empty_clip.path))

    def answer(**wrong):
        return stream.test_connection(Camera(source="stream", stream_url=server.address(**wrong)))

    assert answer() == ""
    assert "password" in answer(password="mistyped")
    assert "path" in answer(path="elsewhere")


@pytest.mark.slow
def test_a_live_fall_pages_while_an_import_waits_and_outlasts_a_lost_connection(
    ward, server, processes, empty_clip, fall_clip, part
):
    upload(ward.camera, empty_clip.path)  # No video worker runs, so it waits throughout.
    processes.wardlight("process", "live")
    processes.wardlight("record")
    watching, still = threading.Event(), part(fall_clip, 14, 99)

    def day():
        while not watching.is_set():
            yield part(empty_clip, 0, 2)
        fell.append(len(began))
        yield fall_clip.path
        yield from repeat(still)

    fell = []
    began = server.publish(day())
    wait_for(lambda: sweep() or Coverage.objects.filter(state="seen").exists())
    watching.set()
    fall = wait_for(Event.objects.filter(kind="fall").first)
    assert (fall.pages, fall.open, fall.resident) == (True, True, ward.resident)
    assert abs(fall.start - at(began[fell[0]] + 7)) < timedelta(seconds=2.5)

    server.stop()
    wait_for(lambda: camera().problem and Coverage.objects.filter(state="offline").exists())
    problem, back = camera().problem, timezone.now()
    server.start()
    server.publish(repeat(still))
    wait_for(lambda: sweep() or Event.objects.filter(end__gt=after(2, back)).exists())

    assert Event.objects.get(open=True) == fall
    wait_for(lambda: not camera().problem)
    assert Recording.objects.get(source="upload").status == "waiting"
    assert server.PASSWORD not in problem + processes.log.read_text()


@pytest.mark.slow
def test_segments_follow_on_and_no_frame_of_a_pause_is_written(
    ward, server, empty_clip, monkeypatch
):
    monkeypatch.setattr(segments, "SEGMENT_SECONDS", 1)
    server.publish(repeat(empty_clip.path))
    streams, closed = Streams(), Recording.objects.filter(growing=False).order_by("start")
    wait_for(lambda: streams.tick() or closed.count() >= 2)
    first, second = closed[:2]
    assert abs(second.start - first.end) < timedelta(seconds=0.1)

    start = after(0.7, timezone.now())
    pause = PrivacyPause.objects.create(
        room=ward.room, start=start, end=after(2, start), by=ward.staff
    )
    wait_for(lambda: streams.tick() or closed.filter(start__gte=pause.end).exists())
    streams.stop()
    times = [
        after(frame.time, recording.start)
        for recording in Recording.objects.all()
        for frame in frames_between(recording.path, 0, 60, 30)
    ]
    assert min(times) < pause.start < pause.end < max(times)
    assert not [time for time in times if pause.start <= time < pause.end]
    drain()
    assert set(Recording.objects.values_list("status", flat=True)) == {"done"}
