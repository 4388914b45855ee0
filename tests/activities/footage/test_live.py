"""Against a real RTSP server, with the real recorder and live worker."""

import threading
import time
from datetime import timedelta
from itertools import islice, repeat

import av
import pytest
from django.utils import timezone

from activities.models import Coverage, Event, Job, Recording
from activities.services.footage import segments, stream
from activities.services.footage.streams import Streams
from activities.services.footage.sweep import sweep
from activities.services.footage.worker import Worker, drain
from monitoring.facility.models import Camera, PrivacyPause
from monitoring.spans import at
from tests.support.pipeline import after, upload
from tests.support.processes import StreamServer
from tests.support.site import free_port, wait_for
from vision.video import frames_between
from vision.video.clock import Clock, offset_of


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


def test_a_segment_is_followed_though_its_first_frame_came_alone(ward, short_file):
    with av.open(str(short_file)) as source:
        clock = Clock(float(source.streams.video[0].time_base), 0.1, wraps=False)
        packets = clock.retime(packet for packet in source.demux(video=0) if packet.size)
        writer = segments.Writer(ward.camera, stream.Connection(source))
        for count in (1, 12):
            batch = [(time.time() + offset_of(one), one) for one in islice(packets, count)]
            writer.connection.packets.extend(batch)
            writer.write(count, [])
            drain()

        assert Coverage.objects.get().end == Recording.objects.get(growing=True).end
        assert Job.objects.get().due < after(5, timezone.now())
        writer.close()


def test_a_segment_is_followed_though_it_began_inside_the_last_one(ward, short_file):
    closed = upload(ward.camera, short_file, after(-2, timezone.now()), "live")
    times = {"start": after(-0.5, closed.end), "end": after(-0.2, closed.end)}
    ward.camera.recordings.create(source="live", file=closed.file.name, growing=True, **times)
    drain()

    assert Job.objects.get().due < after(5, timezone.now())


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
    assert not [when for when in times if pause.start <= when < pause.end]
    drain()
    assert set(Recording.objects.values_list("status", flat=True)) == {"done"}


@pytest.mark.slow
def test_a_fall_is_read_from_a_growing_file_of_a_smart_codec(server, fall_clip, tmp_path):
    path = tmp_path / "one-keyframe.mp4"
    options = {"preset": "ultrafast", "x265-params": "keyint=999:scenecut=0:log-level=error"}
    with av.open(str(fall_clip.path)) as source, av.open(str(path), "w") as target:
        video = source.streams.video[0]
        size = {"width": video.cctx.width, "height": video.cctx.height}
        encoder = target.add_stream("libx265", video.average_rate, options, **size)
        for frame in source.decode(video):
            frame.pict_type = av.video.frame.PictureType.NONE
            target.mux(encoder.encode(frame))
        target.mux(encoder.encode())
    began, streams, worker = server.publish(repeat(path)), Streams(), Worker()

    def stored_fall():
        streams.tick()
        worker.take_turn("live")
        return Event.objects.filter(kind="fall").first()

    fall = wait_for(stored_fall)
    recording = Recording.objects.get()
    streams.stop()
    assert recording.growing
    assert abs(fall.start - after(7, recording.start)) < timedelta(seconds=2)
    assert min(abs(recording.start - at(when)) for when in began) < timedelta(seconds=1)
