"""Places times along a chart, as percentages of its width."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from monitoring.spans import Span

_TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400)
_MOST_TICKS = 13
_NARROW_LETTER, _WIDE_LETTER = 1.05, 0.59  # Per cent of a chart, on a tablet and on a desktop.


@dataclass(frozen=True)
class Bar:
    x: float
    width: float
    title: str
    style: str = ""
    text: str = ""
    link: str = ""

    @property
    def fit(self) -> str:
        """The screens on which its text fits inside it."""
        room = self.width / (len(self.text) + 1)
        return "all" if room >= _NARROW_LETTER else "wide" if room >= _WIDE_LETTER else ""


@dataclass(frozen=True)
class Lane:
    name: str
    style: str
    path: str = ""  # Many plain spells, in a box 100 wide and 1 high.
    bars: tuple[Bar, ...] = ()
    summary: str = ""


@dataclass(frozen=True)
class Tick:
    x: float
    label: str
    at: int


@dataclass(frozen=True)
class Axis:
    start: datetime
    end: datetime

    @property
    def seconds(self) -> float:
        return (self.end - self.start).total_seconds()

    @property
    def now(self) -> float | None:
        now = timezone.now()
        return self.x(now) if self.start < now < self.end else None

    def x(self, time: datetime) -> float:
        return round(min(max((time - self.start).total_seconds() / self.seconds, 0), 1) * 100, 2)

    def place(self, start: datetime, end: datetime, least: float = 0) -> tuple[float, float]:
        """A span's left edge and width, widened if need be so that it can be seen and tapped."""
        width = max(round(self.x(end) - self.x(start), 2), least)
        return round(min(self.x(start), 100 - width), 2), width

    def path(self, spells: Iterable[Span], least: float = 0.1) -> str:
        """Spells that would touch are drawn as one, so a path's length has a bound."""
        runs: list[list[float]] = []
        for start, end in sorted(spells):
            left = self.x(start)
            right = max(self.x(end), left + least)
            if runs and left <= runs[-1][1]:
                runs[-1][1] = max(runs[-1][1], right)
            else:
                runs.append([left, right])
        return "".join(f"M{left:g} 0H{right:g}V1H{left:g}z" for left, right in runs)

    def ticks(self, from_zero: bool = False) -> list[Tick]:
        """Round times on the home's clock or, `from_zero`, round offsets from the start."""
        step = next((s for s in _TICK_SECONDS if self.seconds / s < _MOST_TICKS), _TICK_SECONDS[-1])
        offset = timezone.localtime(self.start).utcoffset() or timedelta(0)
        lead = 0 if from_zero else -(self.start.timestamp() + offset.total_seconds()) % step
        ticks = []
        for count in range(math.ceil((self.seconds * 0.93 - lead) / step)):
            time = self.start + timedelta(seconds=lead + count * step)
            label = timezone.localtime(time).strftime("%H:%M" if step >= 60 else "%H:%M:%S")
            label = offset_label(count * step) if from_zero else label
            ticks.append(Tick(self.x(time), label, round(time.timestamp())))
        return ticks


def offset_label(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
