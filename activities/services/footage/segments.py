"""Writes a stream's packets into short files, as they are, on the server's clock."""

from collections import deque
from contextlib import suppress

import av
from django.conf import settings
from django.db import transaction

from activities.models import Job, Recording
from activities.services.footage import backlog, files
from activities.services.footage.stream import Connection
from monitoring.facility.models import Camera
from monitoring.facility.privacy import Refusal
from monitoring.spans import at
from vision.video.clock import TICKS, offset_of

SEGMENT_SECONDS = 60  # A file can end only before a keyframe, so some are longer.
_ANCHOR_BATCHES = 40
_HEADROOM_SECONDS = 10  # Keeps timestamps positive where frames are decoded before they show.
_CLOCK_STEP_SECONDS = 2


class Segment:
    def __init__(self, camera: Camera, connection: Connection, start: float) -> None:
        self.start = self.end = start
        self._last_dts = 0
        name = files.new_name("footage", camera.pk)
        self._file = av.open(
            f"file:{settings.MEDIA_ROOT / name}",
            "w",
            "mpegts",
            container_options={"flush_packets": "1"},
        )
        template = connection.container.streams.video[0]
        self._stream = self._file.add_stream_from_template(template, opaque=True)
        self.recording = Recording.objects.create(
            camera=camera,
            source=Recording.Source.LIVE,
            name=f"Live {at(start):%Y-%m-%d %H:%M:%S} UTC",
            file=name,
            start=at(start),
            end=at(start),
            start_source="this server's clock",
            growing=True,
        )
        self._announced = False

    def write(self, packet: av.Packet, time: float) -> None:
        delay = (packet.pts or 0) - (packet.dts or 0)
        dts = round((time - self.start + _HEADROOM_SECONDS) * TICKS) - delay
        packet.dts = self._last_dts = max(dts, self._last_dts + TICKS // 1000)
        packet.pts = packet.dts + delay
        packet.stream = self._stream
        self._file.mux(packet)
        self.end = max(self.end, time)

    def publish(self, **fields: object) -> None:
        """Tell the analysis how much there is to read."""
        recording = self.recording
        assert recording.start
        if self.end == self.start and not fields:
            return  # A worker that found nothing to read would not look again.
        with transaction.atomic():
            if not self._announced or fields:
                # At its close, this is only the last moment: it may have been read already.
                start = at(self.end) if self._announced else recording.start
                backlog.request(recording.camera, start, start, Job.Kind.LIVE, pages=True)
            Recording.objects.filter(pk=recording.pk).update(
                end=at(self.end), seconds=self.end - self.start, **fields
            )
        self._announced = True

    def close(self) -> None:
        with suppress(av.FFmpegError):  # A full disk.
            self._file.close()
        self.publish(growing=False, size=_size(self.recording))


class Writer:
    """One connection's segments. It is given each batch's refusals before it writes a byte."""

    def __init__(self, camera: Camera, connection: Connection) -> None:
        self.camera, self.connection = camera, connection
        self._segment: Segment | None = None
        self._lags: deque[float] = deque(maxlen=_ANCHOR_BATCHES)

    def write(self, count: int, refusals: list[Refusal]) -> None:
        waiting = self.connection.packets
        if not count:
            return
        # The packet that was held up least says best when the camera's clock read zero. Only
        # recent ones count, because that clock drifts.
        batch = [waiting[place] for place in range(count)]
        self._lags.append(min(arrival - (packet.dts or 0) / TICKS for arrival, packet in batch))
        anchor = min(self._lags)
        for _, packet in batch:
            time = anchor + offset_of(packet)
            if any(start <= at(time) < end for start, end, _ in refusals):
                self.close()
            else:
                self._write(packet, time)
            waiting.popleft()
        if self._segment:
            self._segment.publish()

    def close(self) -> None:
        if self._segment:
            self._segment.close()
            self._segment = None

    def _write(self, packet: av.Packet, time: float) -> None:
        segment = self._segment
        if segment and packet.is_keyframe and time - segment.start >= SEGMENT_SECONDS:
            segment.end = min(time, segment.end + 1)
            self.close()
        elif segment and time < segment.end - _CLOCK_STEP_SECONDS:
            self.close()
        if not self._segment and packet.is_keyframe:
            self._segment = Segment(self.camera, self.connection, time)
        if self._segment:
            self._segment.write(packet, time)


def close_abandoned() -> None:
    """Those of a recorder that was killed."""
    for recording in Recording.objects.filter(growing=True):
        assert recording.start and recording.end
        start = max(recording.analysed_until or recording.start, recording.start)
        with transaction.atomic():
            end = max(start, recording.end)
            backlog.request(recording.camera, start, end, Job.Kind.LIVE, pages=True)
            closed = Recording.objects.filter(pk=recording.pk)
            closed.update(growing=False, size=_size(recording))


def _size(recording: Recording) -> int:
    return recording.path.stat().st_size if recording.path.exists() else 0
