"""The geometry of the weeks' plots: days across, in percent, and values up, in pixels."""

from dataclasses import dataclass
from datetime import timedelta
from math import ceil

from django.utils import timezone
from django.utils.html import format_html_join
from django.utils.text import slugify

from activities.reports.weeks import BANDS, Day
from monitoring.formatting import duration, moment

TOP, BASE = 10, 170
HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class Mark:
    x: str
    y: str
    height: str = ""
    kind: str = ""
    title: str = ""


@dataclass(frozen=True)
class Plot:
    title: str
    bar_width: str
    bars: list[Mark]
    dots: list[Mark]
    levels: list[Mark]
    dates: list[Mark]

    @property
    def rectangles(self) -> str:
        """Not a template loop: twelve weeks have hundreds."""
        return format_html_join(
            "",
            '<rect class="band-{}" x="{}" y="{}" width="{}" height="{}"><title>{}</title></rect>',
            ((bar.kind, bar.x, bar.y, self.bar_width, bar.height, bar.title) for bar in self.bars),
        )


class _Axes:
    def __init__(self, days: list[Day], most: float, levels: dict[int, str]) -> None:
        self.days, self.most, self.step = days, most, 100 / len(days)
        self.levels = [Mark("0", self.y(value), title=text) for value, text in levels.items()]

    def x(self, place: float) -> str:
        return f"{place * self.step:.2f}%"

    def y(self, value: float) -> str:
        return f"{BASE - (BASE - TOP) * min(1, value / self.most):.1f}"

    def stack(self, place: int, parts: list[tuple[str, float, str]]) -> list[Mark]:
        bars, total, day = [], 0.0, self.days[place].date
        for name, value, text in parts:
            if value:
                height = f"{(BASE - TOP) * value / self.most:.1f}"
                total += value
                title = f"{day:%a} {day.day} {day:%b}: {name.lower()}, {text}"
                bars.append(Mark(self.x(place + 0.14), self.y(total), height, _KINDS[name], title))
        return bars

    def plot(self, title: str, bars: list[Mark], dots: list[Mark]) -> Plot:
        every = 7 if len(self.days) <= 56 else 14
        mondays = [
            (place, day.date) for place, day in enumerate(self.days) if not day.date.weekday()
        ]
        dates = [
            Mark(self.x(place), str(BASE + 18), title=f"Mon {day.day} {day:%b}")
            for place, day in mondays[:: every // 7]
            if place < 0.93 * len(self.days)
        ]
        return Plot(title, self.x(0.72), bars, dots, self.levels, dates)


_KINDS = {name: slugify(name) for name in (*BANDS, "In bed")}


def care_plot(days: list[Day]) -> Plot:
    step = max(1, ceil(max(day.care.total() for day in days) / 4))
    axes = _Axes(days, 4 * step, {step * level: str(step * level) for level in range(5)})
    bars = [
        bar
        for place, day in enumerate(days)
        for bar in axes.stack(
            place, [(band, day.care[band], str(day.care[band])) for band in BANDS]
        )
    ]
    return axes.plot("Due items each day, by what became of them", bars, [])


def bed_plot(days: list[Day]) -> Plot:
    axes = _Axes(days, 25, {hours: f"{hours} h" for hours in range(0, 25, 6)})
    bars = []
    for place, day in enumerate(days):
        parts = {"In bed": day.in_bed, "Could not see": day.unseen}
        bars += axes.stack(place, [(name, t / HOUR, duration(t)) for name, t in parts.items()])
    return axes.plot("Hours seen in bed each day", bars, [])


def fall_plot(days: list[Day]) -> Plot:
    axes = _Axes(days, 24, {hour: f"{hour:02}:00" for hour in range(0, 25, 6)})
    dots = []
    for place, day in enumerate(days):
        for fall in day.falls:
            at = timezone.localtime(fall.start)
            y = axes.y(at.hour + at.minute / 60)
            dots.append(Mark(axes.x(place + 0.5), y, title=moment(fall.start)))
    return axes.plot("Falls, by day and time of day", [], dots)
