"""Turns a file's timestamps into offsets: seconds from its first frame, with resets removed."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain

import av

GAP_SECONDS = 2.5  # Frames further apart than this have footage missing between them.
SLACK_SECONDS = 0.002  # Containers round timestamps to a millisecond.
TICKS = 1_000_000
_TICK = Fraction(1, TICKS)
_REORDER_SECONDS = 1.0
_CLOCK_SET_SECONDS = 24 * 3600  # A longer leap is a clock being set, not a pause.
_MPEG_PERIOD = 2**33 / 90_000


def offset_of(packet: av.Packet) -> float:
    """When a packet that has passed through a clock is shown."""
    return (packet.pts or 0) / TICKS


@dataclass
class Clock:
    unit: float  # Seconds to a tick of the file's timestamps.
    step: float  # Seconds from one frame to the next, as last seen.
    wraps: bool  # MPEG's clock starts again every 26.5 hours.
    shift: float | None = None  # A timestamp plus this is an offset.
    last: float | None = None  # The offset at which the last packet is decoded.

    def retime(self, packets: Iterator[av.Packet]) -> Iterator[av.Packet]:
        """Restamp each packet with its offset, in microseconds."""
        for packet in packets:
            ahead = None
            if not self._follows(packet):
                # One wild timestamp is damage: a leap counts only if the next packet agrees.
                ahead = next(packets, None)
                if ahead is not None and self._follows(ahead):
                    packet.pts = packet.dts = None
            for each in chain([packet], [] if ahead is None else [ahead]):
                self._restamp(each)
                yield each

    def resume(self, packet: av.Packet, last: float) -> None:
        """After a seek: the next packet is known to be decoded at this offset."""
        stamp = self._stamp(packet)
        self.shift = None if stamp is None else last - stamp
        self.last = last - self._duration(packet)

    def _stamp(self, packet: av.Packet) -> float | None:
        ticks = packet.pts if packet.dts is None else packet.dts
        return None if ticks is None else ticks * self.unit

    def _duration(self, packet: av.Packet) -> float:
        stated = (packet.duration or 0) * self.unit
        return stated if 0.002 < stated <= GAP_SECONDS else self.step

    def _follows(self, packet: av.Packet) -> bool:
        stamp = self._stamp(packet)
        if stamp is None or self.shift is None or self.last is None:
            return True
        return -_REORDER_SECONDS <= stamp + self.shift - self.last <= GAP_SECONDS

    def _is_reset(self, stamp: float, leap: float) -> bool:
        if self.wraps and leap > 60 and stamp % _MPEG_PERIOD < leap:
            return True  # FFmpeg reads a clock that went back as one that wrapped.
        return not -_REORDER_SECONDS <= leap <= _CLOCK_SET_SECONDS

    def _restamp(self, packet: av.Packet) -> None:
        stamp = self._stamp(packet)
        delay = 0.0 if stamp is None or packet.pts is None else packet.pts * self.unit - stamp
        if not 0 <= delay <= 10:
            delay = 0.0
        decoded = -delay if self.last is None else self.last + self._duration(packet)
        if stamp is not None:
            if self.shift is None:
                # An edit list hides the frames before zero.
                self.shift = 0.0 if packet.is_discard else decoded - stamp
            elif self.last is not None:
                leap = stamp + self.shift - self.last
                if self._is_reset(stamp, leap):
                    self.shift = decoded - stamp
                elif 0.002 < leap <= GAP_SECONDS:
                    self.step = leap
            decoded = stamp + self.shift
        self.last = decoded
        packet.time_base = _TICK
        packet.dts, packet.pts = round(decoded * TICKS), round((decoded + delay) * TICKS)
        packet.duration = round(self.step * TICKS)
