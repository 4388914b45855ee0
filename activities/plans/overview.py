"""A day of due items, arranged for reading."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils import timezone

from activities.coverage import room_gaps
from activities.models import PlanLine
from activities.plans.checking import due_items
from activities.plans.items import DueItem, DueState
from activities.plans.leads import NEAR
from activities.plans.sight import Sight
from monitoring import spans
from monitoring.accounts.models import User
from monitoring.facility.models import Resident
from monitoring.formatting import clock


def with_context(
    resident_ids: Iterable[int], start: datetime, end: datetime, user: User
) -> tuple[list[DueItem], list[DueItem]]:
    """The items of a time, and those with their neighbours."""
    context = due_items(resident_ids, start - 2 * NEAR, end + NEAR, user)
    return [item for item in context if item.start < end and item.end > start], context


def tally(items: Iterable[DueItem]) -> list[tuple[DueState, int]]:
    counts = Counter(item.state for item in items)
    return [(state, counts[state]) for state in DueState if counts[state]]


def by_urgency(items: list[DueItem]) -> dict[str, list[DueItem]]:
    """A day's many uneventful visits go last, so that they do not bury the care."""
    groups: dict[str, list[DueItem]] = {"questions": [], "due": [], "others": [], "visits": []}
    for item in items:
        quiet = item.is_visit and item.state in (DueState.SEEN, DueState.UPCOMING)
        rest = "visits" if quiet and not item.long_wait else "others"
        urgent = "questions" if item.needs_answer else "due" if item.state == DueState.DUE else ""
        groups[urgent or rest].append(item)
    return groups


@dataclass(frozen=True)
class Box:
    """A stretch of the chart, in percent of its width."""

    x: str
    width: str
    middle: str
    title: str = ""


@dataclass
class Lane:
    label: str
    windows: list[tuple[DueItem, Box, Box | None]] = field(default_factory=list)


class DayChart:
    def __init__(
        self, resident: Resident, items: list[DueItem], start: datetime, end: datetime, user: User
    ) -> None:
        self._start, self._end = start, end
        self.lanes: list[Lane] = []
        for item in sorted(items, key=lambda item: (item.is_visit, item.label, item.start)):
            lane = next((lane for lane in self.lanes if _fits(lane, item)), None)
            if not lane:
                self.lanes.append(lane := Lane(item.label))
            care = item.care if item.care and start <= item.care.start < end else None
            seen = self._box(care.start, care.end) if care else None
            lane.windows.append((item, self._box(item.start, item.end), seen))

        stays = list(resident.stays.visible_to(user).during(start, end))
        gaps = room_gaps({stay.room_id for stay in stays}, start, end)
        self.gaps = [
            self._box(*span, f"{gap.reason.label}, {clock(span[0])}–{clock(span[1])}")
            for stay in stays
            for gap in gaps[stay.room_id]
            for span in spans.clip([(gap.start, gap.end)], stay.start, stay.end or end)
        ]
        hours = (start + timedelta(hours=hour) for hour in range(25))
        self.hours = [
            self._box(hour, hour, clock(hour))
            for hour in hours
            if start < hour < end and timezone.localtime(hour).hour % 3 == 0
        ]
        now = timezone.now()
        self.now = self._box(now, now) if start <= now < end else None

    def _box(self, first: datetime, last: datetime, title: str = "") -> Box:
        left, right = (
            min(100, max(0, 100 * ((when - self._start) / (self._end - self._start))))
            for when in (first, last)
        )
        return Box(f"{left:.2f}%", f"{right - left:.2f}%", f"{(left + right) / 2:.2f}%", title)


def _fits(lane: Lane, item: DueItem) -> bool:
    return lane.label == item.label and lane.windows[-1][0].end <= item.start


def with_warnings(resident: Resident, lines: list[PlanLine]) -> list[tuple[PlanLine, str]]:
    """Each line, and why no camera can check it as things stand."""
    now = timezone.now()
    soon = now + timedelta(seconds=1)
    sight = Sight([resident.pk], now, soon)
    stay = next((stay for stay, _, _ in sight.stays(resident.pk, now, soon)), None)
    warned = []
    for line in lines:
        cameras, lack = sight.cameras_for(stay, line.activity_type, now, soon) if stay else ([], "")
        warned.append((line, "" if cameras else lack))
    return warned
