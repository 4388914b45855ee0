"""Records every live camera from one loop, so that all share one reading of the privacy gate."""

from datetime import timedelta

import av
from django.db import transaction
from django.utils import timezone

from activities.models import Coverage
from activities.services.footage import sight
from activities.services.footage.problems import note_problem
from activities.services.footage.segments import Writer
from activities.services.footage.stream import Feed
from monitoring.facility.models import Camera
from monitoring.facility.privacy import Refusal, forbidden
from monitoring.spans import at

_NOTE_EVERY = timedelta(seconds=3)
_MARGIN = timedelta(minutes=1)  # A frame's time may lie a little either side of its arrival.


class LiveCamera:
    def __init__(self, camera: Camera) -> None:
        self.camera, self.feed = camera, Feed(camera.stream_url)
        self._writer: Writer | None = None
        self._heard_at = self._noted_at = self._offline_from = timezone.now()
        self._heard, self._fault = False, ""
        self.feed.start()

    def waiting(self) -> int:
        """How many packets have come. The gate is read after this, so it covers them all."""
        connections = self.feed.connections
        if connections and not self._writer:
            self._writer = Writer(self.camera, connections[0])
        return len(self._writer.connection.packets) if self._writer else 0

    def oldest(self) -> float | None:
        packets = self._writer.connection.packets if self._writer else None
        return packets[0][0] if packets else None

    def write(self, count: int, refusals: list[Refusal]) -> None:
        if writer := self._writer:
            if count:
                self._heard_at = self._offline_from = timezone.now()
                self._heard, self._fault = True, ""
            try:
                writer.write(count, refusals)
            except (OSError, ValueError, av.FFmpegError) as error:  # The others must go on.
                self._fault = f"Its stream cannot be stored: {getattr(error, 'strerror', error)}."
                writer.close()
                writer.connection.packets.clear()
            if writer.connection.is_over and not writer.connection.packets:
                writer.close()
                self.feed.connections.popleft().container.close()
                self._writer = None
        self._note()

    def stop(self) -> None:
        self.feed.stopping.set()
        if self._writer:
            self._writer.close()

    def _note(self) -> None:
        now = timezone.now()
        if now - self._noted_at < _NOTE_EVERY:
            return
        with transaction.atomic():
            if self._heard:
                Camera.objects.filter(pk=self.camera.pk).update(last_contact=self._heard_at)
            else:
                sight.paint(self.camera, self._offline_from, now, Coverage.State.OFFLINE)
                self._offline_from = now
            note_problem(self.camera.pk, self._fault or self.feed.problem)
        self._noted_at, self._heard = now, False


class Streams:
    def __init__(self) -> None:
        self._live: dict[int, LiveCamera] = {}

    def tick(self) -> None:
        self._follow_cameras()
        counts = {pk: live.waiting() for pk, live in self._live.items()}
        now = timezone.now()
        oldest = [at(time) for live in self._live.values() if (time := live.oldest())]
        rooms = {live.camera.room_id for live in self._live.values()}
        refusals = forbidden(rooms, min([now, *oldest]) - _MARGIN, now + _MARGIN) if rooms else {}
        for pk, live in self._live.items():
            live.write(counts[pk], refusals.get(live.camera.room_id, []))

    def stop(self) -> None:
        while self._live:
            self._live.popitem()[1].stop()

    def _follow_cameras(self) -> None:
        wanted = Camera.objects.filter(source=Camera.Source.STREAM, active=True).in_bulk()
        for pk, live in list(self._live.items()):
            camera = wanted.get(pk)
            if not camera or (camera.stream_url, camera.room_id) != (
                live.camera.stream_url,
                live.camera.room_id,
            ):
                live.stop()
                del self._live[pk]
        for pk in wanted.keys() - self._live.keys():
            self._live[pk] = LiveCamera(wanted[pk])
