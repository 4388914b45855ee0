"""Reads one camera's files as one stream, a part at a time, and remembers where it stopped."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import av

from vision.errors import UnreadableVideo
from vision.findings import Gap
from vision.geometry import Outline
from vision.video.clock import GAP_SECONDS, SLACK_SECONDS, offset_of
from vision.video.decoder import Framing
from vision.video.file import Bookmark, VideoFile
from vision.video.frame import Frame
from vision.video.opening import MAX_SECONDS
from vision.video.playback import frames_between
from vision.video.sampler import FPS, Eye, Progress, Sampler

_TAIL_SECONDS = 0.5  # Less than this left unexamined is not worth opening a file again for.
_CUT_SHORT_SECONDS = 2.2  # A slow camera's last frame may last this long.


@dataclass
class ReelState:
    time: float | None = None
    progress: Progress = field(default_factory=Progress)
    path: str = ""  # The file read last. A quiet room leaves its last seconds unexamined.
    origin: float = 0.0
    floor: float = 0.0  # Its frames up to this time were not asked for.
    bookmark: Bookmark | None = None
    cut_short_until: float | None = None  # What that file promised, and did not hold.


@dataclass
class _Open:
    """Kept between reads, so that the next part of a file finds its decoder ready."""

    video: VideoFile
    sampler: Sampler
    packets: Iterator[av.Packet] | None  # None once they have run out.
    ahead: av.Packet | None = None  # Read, but past the end that was asked for.


class Reel:
    def __init__(self, state: ReelState, eye: Eye, masks: Sequence[Outline]) -> None:
        self._state, self._eye, self._masks = state, eye, masks
        self._open: _Open | None = None
        self.more = False  # Whether the last read stopped short of its file's end.

    def read(
        self, path: Path, origin: float, start: float, end: float | None
    ) -> Iterator[Frame | Gap]:
        state = self._state
        last = math.inf if end is None else end + SLACK_SECONDS
        current = self._resume(path.absolute(), origin, start)
        self._open = None  # A read that fails leaves nothing half fed to resume.
        packets = current.packets or current.video.appended()
        packet = current.ahead or next(packets, None)
        while packet is not None and offset_of(packet) <= last:
            yield from self._excuse(current.sampler.feed(packet))
            if state.progress.latest is not None:
                self._advance(state.progress.latest)
            packet = next(packets, None)
        self.more = packet is not None
        current.packets, current.ahead = packets if self.more else None, packet
        if self.more and end is not None:
            self._advance(origin + end)
        elif state.progress.latest is not None:
            promised = origin + min(current.video.declared_seconds, MAX_SECONDS)
            if promised - state.progress.latest > _CUT_SHORT_SECONDS:
                state.cut_short_until = promised
        state.bookmark = current.video.bookmark_before(state.progress.examined - origin)
        self._open = current

    def finish(self) -> Iterator[Frame | Gap]:
        """Examine the last seconds, which no later keyframe will vouch for."""
        if self._open:
            yield from self._open.sampler.finish()
            self._close()
        for frame in self._unexamined():
            self._state.progress.examined = frame.time
            yield frame

    def missing(self) -> list[Gap]:
        """What is known to be missing since the last frame, with no end in sight yet."""
        state, latest = self._state, self._state.progress.latest
        if latest is None or state.time is None:
            return []
        if state.cut_short_until is not None:
            return [Gap(start=latest, end=state.cut_short_until, reason="damaged", open=True)]
        if state.time - latest > GAP_SECONDS:
            return [Gap(start=latest, end=state.time, reason="no_footage", open=True)]
        return []

    def _advance(self, time: float) -> None:
        state = self._state
        state.time = time if state.time is None else max(state.time, time)

    def _excuse(self, events: Iterator[Frame | Gap]) -> Iterator[Frame | Gap]:
        """Blame the part of a gap that a file promised to hold on that file's damage."""
        state = self._state
        for event in events:
            until = state.cut_short_until
            if until is not None and isinstance(event, Gap) and event.reason == "no_footage":
                if event.end - until <= GAP_SECONDS:
                    event = replace(event, reason="damaged")
                else:
                    yield replace(event, end=until, reason="damaged")
                    event = replace(event, start=until)
            yield event
        if state.time is not None and (state.progress.latest or 0) > state.time:
            state.cut_short_until = None

    def _resume(self, path: Path, origin: float, start: float) -> _Open:
        state = self._state
        floor = origin + start - SLACK_SECONDS
        follows = state.time is not None and floor <= state.time
        same_file = follows and str(path) == state.path and abs(origin - state.origin) < 1e-6
        if same_file and self._open and (self._open.packets or self._open.video.may_grow):
            return self._open
        video = VideoFile(path)
        earlier: Iterator[Frame] = iter(())
        if same_file:
            floor = max(state.progress.examined, state.floor)
            if state.bookmark:
                video.add_bookmark(state.bookmark)
        else:
            earlier = self._unexamined()
            if follows and state.time is not None:
                floor = state.time + SLACK_SECONDS
        self._close()
        state.path, state.origin, state.floor = str(path), origin, floor
        framing = Framing(origin, self._masks)
        sampler = Sampler(video, framing, state.progress, self._eye, floor, earlier)
        return _Open(video, sampler, video.packets(floor - origin, growing=video.may_grow))

    def _unexamined(self) -> Iterator[Frame]:
        state, progress = self._state, self._state.progress
        if progress.latest is None or progress.latest - progress.examined < _TAIL_SECONDS:
            return iter(())
        start, end = progress.examined + 1 / FPS, progress.latest
        return self._replay(Path(state.path), state.origin, start, end)

    def _replay(self, path: Path, origin: float, start: float, end: float) -> Iterator[Frame]:
        with suppress(UnreadableVideo):  # It may have been deleted since.
            for frame in frames_between(path, start - origin, end - origin, FPS):
                if not frame.source.is_corrupt:
                    yield replace(frame, time=origin + frame.time, masks=self._masks)

    def _close(self) -> None:
        if self._open:
            self._open.video.close()
        self._open = None
