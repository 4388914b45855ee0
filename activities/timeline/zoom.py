"""Which stretch of time a timeline page shows, and the addresses that lead on from it."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.utils import timezone

from monitoring import spans
from monitoring.spans import Span

LEVELS = {"day": "Day", "hour": "Hour", "ten": "10 minutes", "minute": "Minute"}
_MINUTES = {"hour": 60, "ten": 10, "minute": 1}


@dataclass(frozen=True)
class Zoom:
    level: str
    focus: datetime

    @property
    def day(self) -> date:
        return timezone.localdate(self.focus)

    @property
    def span(self) -> Span:
        if self.level == "day":
            return spans.day_span(self.day)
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
        return self._neighbour(self.span[0] - timedelta(seconds=1))

    @property
    def later(self) -> str:
        return self._neighbour(self.span[1]) if self.span[1] <= timezone.now() else ""

    @property
    def closer(self) -> str:
        """The next level in, or nothing at the last."""
        return dict(zip(LEVELS, list(LEVELS)[1:], strict=False)).get(self.level, "")

    @property
    def levels(self) -> list[tuple[str, str, bool]]:
        return [
            (label, Zoom(level, self.focus).query, level == self.level)
            for level, label in LEVELS.items()
        ]

    def _neighbour(self, time: datetime) -> str:
        return (
            f"?date={timezone.localdate(time)}"
            if self.level == "day"
            else Zoom(self.level, time).query
        )
