"""When the cameras could not have seen what a search asks for."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from activities.coverage import Gap, room_gaps
from activities.plans.abilities import Abilities
from activities.plans.schedule import days_between
from activities.search.dates import DAY
from activities.search.reading import Reading
from monitoring import spans
from monitoring.accounts.models import User
from monitoring.facility.models import ActivityType, Room, Stay
from monitoring.spans import Span

ROOM_DAYS = 700  # How much is looked through: a week of a hundred rooms, or a year of one.
SHOWN = 6


@dataclass(frozen=True)
class BlindRoom:
    room: Room
    unseen: timedelta
    reasons: list[str]
    longest: list[Gap]
    lack: str  # Why it cannot recognise what was asked for, whatever it sees.


@dataclass(frozen=True)
class Blindness:
    start: datetime
    end: datetime
    is_partial: bool  # The search reaches further back than was looked at.
    room_count: int
    blind_count: int
    worst: list[BlindRoom]


def blindness(user: User, reading: Reading) -> Blindness | None:
    rooms = Room.objects.visible_to(user)
    if keys := reading.keys("room"):
        rooms = rooms.filter(pk__in=keys)
    if keys := reading.keys("unit"):
        rooms = rooms.filter(unit__in=keys)
    stays = list(Stay.objects.visible_to(user).filter(resident__in=reading.keys("resident")))
    if reading.keys("resident"):
        rooms = rooms.filter(pk__in=[stay.room_id for stay in stays])
    by_key = {room.pk: room for room in rooms}

    now = timezone.now()
    asked = spans.clip(reading.periods or [(spans.at(0), now)], spans.at(0), now)
    if not by_key or not asked:
        return None
    reach = DAY * (min(366, max(7, ROOM_DAYS // len(by_key))) if reading.periods else 7)
    end = asked[-1][1]
    periods = _within_hours(spans.clip(asked, end - reach, end), reading)
    if not periods:
        return None
    start = periods[0][0]
    gaps, abilities = room_gaps(by_key, start, end), Abilities(by_key)
    kinds = [key for key in reading.keys("what") if isinstance(key, int)]
    types = list(ActivityType.objects.filter(pk__in=kinds))

    unwanted = spans.subtract([(start, end)], periods)
    blind = []
    for pk, room in by_key.items():
        ignored = unwanted
        if stays:
            lived = [(stay.start, stay.end or end) for stay in stays if stay.room_id == pk]
            if not spans.clip(lived, start, end):
                continue
            ignored = unwanted + spans.subtract([(start, end)], lived)
        found = [
            Gap(*span, gap.reason)
            for gap in gaps[pk]
            for span in spans.subtract([(gap.start, gap.end)], ignored)
        ]
        lack = _lack(abilities, pk, types, end)
        if found or lack:
            blind.append(_describe(room, found, lack))
    blind.sort(key=lambda each: (not each.lack, -each.unseen))
    partial = asked[0][0] < end - reach
    return Blindness(start, end, partial, len(by_key), len(blind), blind[:SHOWN])


def _within_hours(periods: list[Span], reading: Reading) -> list[Span]:
    if not (hours := reading.hours) or not periods:
        return periods
    start, end = periods[0][0], periods[-1][1]
    daily = [
        (
            spans.local_time(day, hours.opens),
            spans.local_time(day + DAY * hours.overnight, hours.closes),
        )
        for day in days_between(timezone.localdate(start) - DAY, timezone.localdate(end))
    ]
    return spans.subtract(periods, spans.subtract([(start, end)], daily))


def _lack(abilities: Abilities, room: int, types: list[ActivityType], when: datetime) -> str:
    if not abilities.cameras[room]:
        return "It has no camera."
    unable = [
        kind.label.lower()
        for kind in types
        if all(abilities.lack(camera, kind, when) for camera in abilities.cameras[room])
    ]
    return f"Not set up to recognise {' or '.join(unable)}." if unable else ""


def _describe(room: Room, gaps: list[Gap], lack: str) -> BlindRoom:
    seconds: Counter[str] = Counter()
    for gap in gaps:
        seconds[gap.reason.label] += round((gap.end - gap.start).total_seconds())
    longest = sorted(sorted(gaps, key=lambda gap: gap.start - gap.end)[:3])
    reasons = [reason for reason, _ in seconds.most_common()]
    return BlindRoom(room, timedelta(seconds=seconds.total()), reasons, longest, lack)
