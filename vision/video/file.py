"""A video file's packets, timed by one clock, from its start or from any offset."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, dropwhile
from pathlib import Path
from typing import Self

import av

from vision.video.clock import SLACK_SECONDS, TICKS, Clock, offset_of
from vision.video.opening import check_length, open_video

KEPT_OFFSETS_TAG = "WARDLIGHT_KEPT_OFFSETS"  # Marks a copy whose first frames may be missing.
_INDEXED = {"mov", "matroska", "avi", "asf", "flv"}
_BOOKMARK_SECONDS = 10
_MAX_FAULTS_IN_A_ROW = 100


@dataclass(frozen=True)
class Bookmark:
    """A keyframe of a file with no index, whose offset depends on everything before it."""

    offset: float
    decoded_at: float
    position: int
    size: int


@lru_cache(maxsize=64)
def _bookmarks_of(path: Path) -> list[Bookmark]:
    return []


class VideoFile:
    def __init__(self, path: Path) -> None:
        self.path = Path(path).absolute()
        self._used = False
        self._open()
        self.format = self.container.format.name.split(",")[0]
        self.indexed = self.format in _INDEXED
        self.first_stamp: float | None = None  # The file's own time at offset zero, once read.
        self._bookmarks = _bookmarks_of(self.path)
        self._unfinished_at: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.container.close()

    @property
    def may_grow(self) -> bool:
        return self.format == "mpegts"

    @property
    def declared_seconds(self) -> float:
        """The length that its index promises, which a file cut short does not keep."""
        if self.format == "matroska":
            return (self.container.duration or 0) / av.time_base - (self.first_stamp or 0)
        return (self.stream.duration or 0) * self._clock.unit if self.indexed else 0

    def packets(self, start: float = 0.0, growing: bool = False) -> Iterator[av.Packet]:
        """Packets from a keyframe at or before an offset, stamped with their offsets.

        With `growing`, the last one is left for `appended`: it may be half written.
        """
        if self._used:
            self.close()
            self._open()
        self._used = True
        raw = self._demux(growing)
        if start > 0 and (self.indexed or self.bookmark_before(start)):
            with suppress(av.FFmpegError, StopIteration):
                sought = (
                    self._seek_time(raw, start) if self.indexed else self._seek_byte(raw, start)
                )
                first = next(sought)
                if offset_of(first) <= start + SLACK_SECONDS:
                    return chain([first], sought)
            return self.packets(0.0, growing)
        return self._timed(raw)

    def appended(self) -> Iterator[av.Packet]:
        """The packets written since the last ones ran out."""
        if self._unfinished_at is None:
            return self.packets(growing=True)
        self.container.seek(self._unfinished_at, unsupported_byte_offset=True)
        return self._timed(self._demux(growing=True))

    def bookmark_before(self, offset: float) -> Bookmark | None:
        place = bisect_right(self._bookmarks, offset, key=lambda mark: mark.offset)
        return self._bookmarks[place - 1] if place else None

    def add_bookmark(self, mark: Bookmark) -> None:
        place = bisect_right(self._bookmarks, mark.offset, key=lambda mark: mark.offset)
        if mark.offset - (self._bookmarks[place - 1].offset if place else 0) >= _BOOKMARK_SECONDS:
            self._bookmarks.insert(place, mark)

    def _open(self) -> None:
        self.container, self.stream = open_video(self.path)
        self._clock = Clock(
            unit=float(self.stream.time_base or 0),
            step=min(max(1 / float(self.stream.guessed_rate or 25), 1 / 240), 1),
            wraps=self.container.format.name in ("mpeg", "mpegts"),
            shift=0.0 if KEPT_OFFSETS_TAG in self.container.metadata else None,
        )

    def _seek_time(self, raw: Iterator[av.Packet], start: float) -> Iterator[av.Packet]:
        next(self._timed(raw))  # Sets the clock's zero.
        # Some indexes are by decoding time, which runs a little ahead of showing time.
        early = 0.5 if self.stream.cctx.has_b_frames else -SLACK_SECONDS / 2
        stamp = max(start - early, 0) + (self.first_stamp or 0)
        self.container.seek(round(stamp / self._clock.unit), stream=self.stream)
        self._clock.last = None
        return self._timed(dropwhile(lambda packet: not packet.is_keyframe, self._demux(False)))

    def _seek_byte(self, raw: Iterator[av.Packet], start: float) -> Iterator[av.Packet]:
        mark = self.bookmark_before(start)
        assert mark
        self.container.seek(mark.position, unsupported_byte_offset=True)
        first = next(packet for packet in raw if packet.is_keyframe)
        if first.size != mark.size:  # Another file has taken this one's name.
            self._bookmarks.clear()
            return iter(())
        self._clock.resume(first, mark.decoded_at)
        return self._timed(chain([first], raw))

    def _timed(self, raw: Iterator[av.Packet]) -> Iterator[av.Packet]:
        for packet in self._clock.retime(raw):
            if self.first_stamp is None:
                self.first_stamp = -(self._clock.shift or 0)
            if packet.is_keyframe:
                offset, position = offset_of(packet), packet.pos
                check_length(offset)
                if not self.indexed and position is not None:
                    decoded_at = (packet.dts or 0) / TICKS
                    self.add_bookmark(Bookmark(offset, decoded_at, position, packet.size))
            yield packet

    def _demux(self, growing: bool) -> Iterator[av.Packet]:
        previous, faults = None, 0
        while faults < _MAX_FAULTS_IN_A_ROW:
            try:
                for packet in self.container.demux(self.stream):
                    if packet.size:
                        if previous is not None:
                            yield previous
                        previous, faults = packet, 0
                break
            except IndexError:  # PyAV, at the end of a file in which another stream appeared.
                break
            except av.FFmpegError:
                faults += 1
        if previous is not None:
            self._unfinished_at = previous.pos if growing else None
            if self._unfinished_at is None:
                yield previous
