"""Frames at chosen offsets, for pictures and playback. A frame's time is its own true offset."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import av

from vision.errors import UnreadableVideo
from vision.video.clock import SLACK_SECONDS, offset_of
from vision.video.decoder import Decoder, Framing
from vision.video.file import VideoFile
from vision.video.frame import Frame

MAX_HELD_PACKETS = 600
NO_PICTURE = "No picture in the file can be decoded."
_SEEK_SECONDS = 60  # Over less than this, reading through costs no more than seeking.


def frames_at(path: Path, offsets: Iterable[float]) -> Iterator[Frame]:
    """One frame for each offset, in rising order: the first at or after it, else the last."""
    with VideoFile(path) as video:
        player = _Player(video)
        for offset in sorted(offsets):
            yield player.frame_at(offset)


def frames_between(path: Path, start: float, end: float, fps: float) -> Iterator[Frame]:
    """Frames from one offset to another, at most `fps` a second, and none twice."""
    with VideoFile(path) as video:
        player, target = _Player(video), start
        while target <= end + SLACK_SECONDS:
            frame = player.frame_at(target)
            if not target - SLACK_SECONDS <= frame.time <= end + SLACK_SECONDS:
                return
            yield frame
            target = start + (math.floor((frame.time + 2 * SLACK_SECONDS - start) * fps) + 1) / fps


class _Player:
    """Moves forward only, and decodes only the keyframe groups that hold a target."""

    def __init__(self, video: VideoFile) -> None:
        self._video = video
        self._frames: Iterator[Frame] = iter(())
        self._frame: Frame | None = None
        self._target = 0.0

    def frame_at(self, offset: float) -> Frame:
        self._target = offset - SLACK_SECONDS
        if self._frame is None or offset - self._frame.time > _SEEK_SECONDS:
            self._frames = self._decode(self._video.packets(offset))
        while self._frame is None or self._frame.time < self._target:
            if (frame := next(self._frames, None)) is None:
                break
            self._frame = frame
        if self._frame is None:
            raise UnreadableVideo(NO_PICTURE)
        return self._frame

    def _decode(self, packets: Iterator[av.Packet]) -> Iterator[Frame]:
        decoder = Decoder(self._video, Framing())
        held: list[av.Packet] = []
        for packet in packets:
            offset = offset_of(packet)
            if held and packet.is_keyframe and offset <= self._target + 2 * SLACK_SECONDS:
                held.clear()
                yield from decoder.drain()
            held.append(packet)
            if offset >= self._target or len(held) > MAX_HELD_PACKETS:
                for each in held:
                    yield from decoder.decode(each, offset_of(each) >= self._target)
                held.clear()
        for each in held:
            yield from decoder.decode(each)
        yield from decoder.drain()
