"""Where residents were, and whether the cameras there could have seen their care."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from django.db.models import Q

from activities.coverage import Gap, camera_gaps
from activities.models import Absence
from activities.plans.abilities import Abilities, lack_of_table
from activities.plans.items import DueItem
from monitoring import spans
from monitoring.facility.models import ActivityType, Stay
from monitoring.formatting import clock, duration

# Blind for this long in all, a camera could have missed a whole activity.
BLIND_ENOUGH = timedelta(minutes=2)


class Sight:
    def __init__(self, resident_ids: Iterable[int], start: datetime, end: datetime) -> None:
        resident_ids, self._end = list(resident_ids), end
        during = Stay.objects.during(start, end)
        self._stays: dict[int, list[Stay]] = defaultdict(list)
        self._occupants: dict[int, list[Stay]] = defaultdict(list)
        for stay in during.filter(room__in=during.filter(resident__in=resident_ids).values("room")):
            self._stays[stay.resident_id].append(stay)
            self._occupants[stay.room_id].append(stay)
        self._absences: dict[int, list[Absence]] = defaultdict(list)
        absences = Absence.objects.filter(resident__in=resident_ids, start__lt=end)
        for absence in absences.filter(Q(end=None) | Q(end__gt=start)):
            self._absences[absence.resident_id].append(absence)
        self.room_ids = list(self._occupants)
        self._abilities = Abilities(self.room_ids)
        cameras = self._abilities.cameras
        rooms = {camera.pk: room for room in cameras for camera in cameras[room]}
        self._gaps = camera_gaps(rooms, start, end)

    def stays(
        self, resident_id: int, start: datetime, end: datetime
    ) -> Iterator[tuple[Stay, datetime, datetime]]:
        for stay in self._stays[resident_id]:
            first, last = max(start, stay.start), min(end, stay.end or end)
            if first < last:
                yield stay, first, last

    def absence(self, item: DueItem) -> Absence | None:
        """Why the resident was away, if that was for half of the window or more."""
        if item.resident_id not in self._absences:
            return None
        absences = [
            absence
            for absence in self._absences[item.resident_id]
            if absence.start < item.end and (absence.end or item.end) > item.start
        ]
        if not absences:
            return None
        away = spans.total(spans.clip(self.away(item.resident_id), item.start, item.end))
        return absences[0] if away * 2 >= item.end - item.start else None

    def blindness(self, item: DueItem) -> str:
        """Why the item could have happened unseen, or nothing if its window was watched."""
        gaps: list[Gap] = []
        for stay, first, last in self.stays(item.resident_id, item.start, item.end):
            cameras, lack = self.cameras_for(stay, item.line.activity_type, first, last)
            if not cameras:
                return lack
            gaps += self._shared_gaps(cameras, first, last, self.away(item.resident_id))
        unseen = spans.total((gap.start, gap.end) for gap in gaps)
        if unseen < min(BLIND_ENOUGH, item.end - item.start):
            return ""
        reason = max(gaps, key=lambda gap: gap.end - gap.start).reason.label
        if unseen == item.end - item.start:
            return reason
        if len(gaps) == 1:
            return f"{reason}, {clock(gaps[0].start)}–{clock(gaps[0].end)}"
        return f"{reason}; unseen for {duration(unseen)} in all"

    def cameras_for(
        self, stay: Stay, kind: ActivityType | None, start: datetime, end: datetime
    ) -> tuple[list[int], str]:
        """The cameras that could recognise this care for this stay, and why others could not."""
        shared = any(
            other is not stay and other.start < end and (other.end or end) > start
            for other in self._occupants[stay.room_id]
        )
        able, lack = [], ""
        for camera in self._abilities.cameras[stay.room_id]:
            unable = kind and self._abilities.lack(camera, kind, start)
            elsewhere = kind and not unable and lack_of_table(camera, stay, shared)
            if not (unable or elsewhere):
                able.append(camera.pk)
            lack = elsewhere or lack or unable or ""
        return able, lack or "The room has no camera"

    def away(self, resident_id: int) -> list[spans.Span]:
        return [(one.start, one.end or self._end) for one in self._absences.get(resident_id, [])]

    def _shared_gaps(
        self, cameras: list[int], start: datetime, end: datetime, away: list[spans.Span]
    ) -> list[Gap]:
        first, *others = (
            [gap for gap in self._gaps[camera] if gap.start < end and gap.end > start]
            for camera in cameras
        )
        if not first:
            return []
        covered = list(away)
        for gaps in others:
            covered += spans.subtract([(start, end)], [(gap.start, gap.end) for gap in gaps])
        return [
            Gap(*span, gap.reason)
            for gap in first
            for span in spans.subtract([(max(start, gap.start), min(end, gap.end))], covered)
        ]
