"""Which stretch of time a timeline page shows, and the addresses that lead on from it."""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from django.utils import timezone

from monitoring import spans
from monitoring.spans import Span

LEVELS = {"day": "Day", "hour": "Hour", "ten": "10 minutes", "minute": "Minute"}
_LONGEST_FITTED = timedelta(hours=3)
_MINUTES = {"hour": 60, "ten": 10, "minute": 1}


@dataclass(frozen=True)
class Zoom:
    level: str
    focus: datetime
    fitted: Span | None = None  # The part of a day that holds all that is known of it.

    @property
    def day(self) -> date:
        return timezone.localdate(self.focus)

    @property
    def span(self) -> Span:
        if self.level == "day":
            return self.fitted or spans.day_span(self.day)
        local, minutes = timezone.localtime(self.focus), _MINUTES[self.level]
        past = timedelta(
            minutes=local.minute % minutes, seconds=local.second, microseconds=local.microsecond
        )
        return self.focus - past, self.focus - past + timedelta(minutes=minutes)

    @property
    def query(self) -> str:
        return f"?at={int(self.focus.timestamp())}&zoom={self.level}"

    @property
    def earlier(self) -> str:
        return self._neighbour(self._whole[0] - timedelta(seconds=1))

    @property
    def later(self) -> str:
        return self._neighbour(self._whole[1]) if self._whole[1] <= timezone.now() else ""

    @property
    def closer(self) -> str:
        """The next level in, or nothing at the last."""
        shown = self.span[1] - self.span[0]
        return next(
            (name for name, minutes in _MINUTES.items() if timedelta(minutes=minutes) < shown), ""
        )

    @property
    def levels(self) -> list[tuple[str, str, bool]]:
        return [
            (label, Zoom(level, self.focus).query, level == self.level and not self.fitted)
            for level, label in LEVELS.items()
        ]

    def fit(self, known: list[Span]) -> Zoom:
        """A few minutes of footage would be lost in a whole day's width."""
        start, end = min(first for first, _ in known), max(last for _, last in known)
        if end - start > _LONGEST_FITTED:
            return self
        margin, (dawn, dusk) = max((end - start) / 50, timedelta(seconds=2)), self._whole
        return replace(self, fitted=(max(start - margin, dawn), min(end + margin, dusk)))

    @property
    def _whole(self) -> Span:
        return Zoom(self.level, self.focus).span

    def _neighbour(self, time: datetime) -> str:
        return (
            f"?date={timezone.localdate(time)}"
            if self.level == "day"
            else Zoom(self.level, time).query
        )
