"""Decides which packets are worth decoding.

A quiet room is looked at through its keyframes, and the packets between them are only held. If a
keyframe shows a change, the held packets are decoded after all, so nothing that led up to it is
lost. Where keyframes are too far apart to trust, frames are decoded until the next one is near.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import av

from vision.findings import Gap
from vision.video.clock import GAP_SECONDS, SLACK_SECONDS, offset_of
from vision.video.decoder import Decoder, Framing
from vision.video.file import VideoFile
from vision.video.frame import Frame
from vision.video.playback import MAX_HELD_PACKETS

FPS = 5
LOOK_SECONDS = 2.55  # The longest time between looks: less than the shortest visit that counts.
_PEEK_SECONDS = 2.3  # Leaves room for a keyframe that comes a little late.
_DAMAGE_SECONDS = 1.0  # Less lost than this is not worth reporting.
_SMEAR_SECONDS = 2.0  # How long frames built on a damaged one are distrusted, if no keyframe comes.
_CHRONIC_SECONDS = 10.0  # A camera that errs oftener is still watched: its flaws beat no picture.


class Eye(Protocol):
    @property
    def busy(self) -> bool: ...

    def differs(self, frame: Frame) -> bool: ...


@dataclass
class Progress:
    """Times on the analyser's clock. They carry over from one file to the next."""

    latest: float | None = None  # The last packet read.
    examined: float = -1e18  # The last frame given out.
    key_interval: float = 0.0


class Sampler:
    def __init__(
        self,
        video: VideoFile,
        framing: Framing,
        progress: Progress,
        eye: Eye,
        floor: float,
        earlier: Iterable[Frame] = (),
    ) -> None:
        """Frames up to `floor` are ignored. `earlier` is what the file before left unexamined."""
        self._framing, self._progress, self._eye = framing, progress, eye
        self._floor, self._earlier = floor, earlier
        self._decoder = Decoder(video, framing, rough=True)
        self._spare = Decoder(video, framing, rough=True, second=True)
        self._held: list[av.Packet] = []
        self._key_time = -math.inf
        self._after_key = False
        self._peeked = False
        self._torn = False
        self._corrupt_at = self._smeared_until = self._resumed_at = -math.inf
        self._damaged = False

    def feed(self, packet: av.Packet) -> Iterator[Frame | Gap]:
        progress, time = self._progress, self._time(packet)
        fresh = time > self._floor
        if fresh:
            yield from self._cross_gap(packet)
            progress.latest = max(time, progress.latest or time)
        self._torn = packet.is_corrupt
        lone_key, self._after_key = self._after_key and packet.is_keyframe, packet.is_keyframe
        if packet.is_keyframe:
            if 0 < time - self._key_time < math.inf:
                progress.key_interval = time - self._key_time
            self._key_time = time
            if not fresh:
                self._held.clear()
                self._decoder.drain()
            elif self._worth_peeking(packet, lone_key):
                if frame := self._peek(packet):
                    yield from self._jump_to(frame, packet)
                    return
                packet.is_keyframe = False  # Damaged, or only the start of a gradual refresh.
                self._key_time = -math.inf
                self._held.append(packet)
                yield from self._play()
                return
        self._held.append(packet)
        if len(self._held) > MAX_HELD_PACKETS:
            yield from self._play(to_the_end=True)
        elif self._wanted(packet) and not self._can_wait(time):
            yield from self._play()

    def finish(self, drain: bool = True) -> Iterator[Frame | Gap]:
        """Examine what is held, up to the very last frame."""
        progress = self._progress
        yield from self._play(to_the_end=True)
        if drain:
            yield from self._examine(self._decoder.drain(), up_to_last=True)
        if progress.latest is not None:
            yield from self._report_damage(progress.latest)

    def _time(self, packet: av.Packet) -> float:
        return self._framing.origin + offset_of(packet)

    def _wanted(self, packet: av.Packet) -> bool:
        """The first frame of each fifth of a second, so that any cutting picks the same ones."""
        time = self._time(packet)
        before = max(time - (packet.duration or 0) / 1e6, self._progress.examined)
        return time > self._floor and _slot(time) > _slot(before)

    def _can_wait(self, time: float) -> bool:
        next_key = max(time, self._key_time + self._progress.key_interval)
        return not self._eye.busy and next_key - self._progress.examined <= LOOK_SECONDS

    def _worth_peeking(self, packet: av.Packet, lone_key: bool) -> bool:
        if not self._peeked:
            return True
        if self._eye.busy:  # A peek would cost a reordering decoder the keyframe twice.
            return self._wanted(packet) if lone_key else not self._decoder.reorders
        next_key = self._time(packet) + self._progress.key_interval
        return next_key - self._progress.examined > _PEEK_SECONDS

    def _peek(self, packet: av.Packet) -> Frame | None:
        self._peeked = True
        if self._framing.turns is None and not (self._decoder.started or self._spare.started):
            self._decoder, self._spare = self._spare, self._decoder  # The first knows the rotation.
        # Draining frees a decoder's buffers, so first try it as it stands.
        for drained in (False, True):
            if drained or self._spare.reorders:
                self._spare.drain()
            for frame in self._spare.decode(packet) or self._spare.drain():
                if frame.source.pts == packet.pts and not frame.source.is_corrupt:
                    return frame
        return None

    def _jump_to(self, frame: Frame, packet: av.Packet) -> Iterator[Frame | Gap]:
        overdue = frame.time - self._progress.examined > LOOK_SECONDS
        if overdue or self._eye.busy or self._eye.differs(frame):
            yield from self._play()
            if self._decoder.reorders:
                yield from self._examine(self._decoder.drain())
        self._decoder, self._spare = self._spare, self._decoder
        self._held = [] if self._decoder.started else [packet]
        self._earlier = ()
        yield from self._examine([frame])

    def _cross_gap(self, packet: av.Packet) -> Iterator[Frame | Gap]:
        progress, time = self._progress, self._time(packet)
        if progress.latest is not None and time - progress.latest <= GAP_SECONDS:
            return
        if progress.latest is not None:
            # Packets before the floor lead up to this one: the gap does not cut them off.
            if self._held and self._time(self._held[-1]) > time - GAP_SECONDS:
                yield from self._play_earlier()
            else:
                yield from self.finish(drain=packet.is_keyframe)
            lost = (self._torn or packet.is_corrupt) and time - progress.latest < 60
            yield Gap(start=progress.latest, end=time, reason="damaged" if lost else "no_footage")
        progress.examined, self._resumed_at = time - 1 / FPS, time
        self._peeked = False

    def _play(self, to_the_end: bool = False) -> Iterator[Frame | Gap]:
        yield from self._play_earlier()
        held, self._held = self._held, []
        last = max(map(self._time, held), default=0) if to_the_end else math.inf
        waiting: list[av.Packet] = []
        for packet in held:
            if packet.is_keyframe and not self._decoder.reorders:
                waiting.clear()  # Nothing that is wanted is built on these.
            waiting.append(packet)
            if self._wanted(packet) or self._time(packet) >= last:
                for each in waiting:
                    frames = self._decoder.decode(each, each is packet)
                    yield from self._examine(frames, up_to_last=to_the_end)
                waiting.clear()
        self._held = waiting

    def _play_earlier(self) -> Iterator[Frame]:
        earlier, self._earlier = self._earlier, ()
        for frame in earlier:
            if frame.time > self._progress.examined:
                self._progress.examined = frame.time
                yield frame

    def _examine(self, frames: list[Frame], up_to_last: bool = False) -> Iterator[Frame | Gap]:
        progress = self._progress
        for frame in frames:
            if frame.time <= max(self._floor, progress.examined + SLACK_SECONDS):
                continue
            if frame.source.is_corrupt:
                if frame.time - self._corrupt_at > _CHRONIC_SECONDS:
                    self._smeared_until = frame.time + _SMEAR_SECONDS
                self._damaged, self._corrupt_at = True, frame.time
            elif frame.source.key_frame:
                self._smeared_until = -math.inf
            is_last = up_to_last and frame.time == progress.latest
            due = is_last or _slot(frame.time) > _slot(progress.examined)
            if due and frame.time > self._smeared_until:
                yield from self._report_damage(frame.time)
                progress.examined = frame.time
                yield frame

    def _report_damage(self, time: float) -> Iterator[Gap]:
        progress = self._progress
        limit = _DAMAGE_SECONDS if self._damaged else LOOK_SECONDS + GAP_SECONDS / 2
        start = max(progress.examined, self._resumed_at)
        if time - start > limit:
            yield Gap(start=start, end=time, reason="damaged")
            progress.examined = time
        self._damaged = False


def _slot(time: float) -> int:
    return math.floor((time + SLACK_SECONDS) * FPS)
