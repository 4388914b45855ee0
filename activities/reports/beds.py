"""When residents were seen in bed. In a shared room, only in the bed that is known to be theirs."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from activities.models import Presence
from activities.plans.schedule import DAY
from monitoring import spans
from monitoring.facility.models import Stay
from monitoring.facility.stays import bed_name
from monitoring.spans import Span


class BedTime(NamedTuple):
    hers: list[Span]
    unknown: list[Span]  # Someone was in a bed that could be hers or a room-mate's.


def time_in_bed(stays: list[Stay], start: datetime, end: datetime) -> dict[int, BedTime]:
    """For each stay, by its key."""
    rooms = {stay.room_id for stay in stays}
    occupants = defaultdict(list)
    for stay in Stay.objects.during(start, end).filter(room__in=rooms):
        occupants[stay.room_id].append(stay)
    spells: dict[int, dict[str, list[Span]]] = defaultdict(lambda: defaultdict(list))
    rows = Presence.objects.during(start, end).filter(
        camera__room__in=rooms, kind=Presence.Kind.IN_BED, end__lt=end + 7 * DAY
    )
    for room, zone, first, last in rows.timings("camera__room", "zone"):
        spells[room][zone].append((first, last))

    found = {}
    for stay in stays:
        first, last = max(start, stay.start), min(end, stay.end or end)
        others = [other for other in occupants[stay.room_id] if other.pk != stay.pk]
        shared = [(other.start, other.end or end) for other in others]
        others_beds = {bed_name(other.bed) for other in others} - {""}
        hers, unknown = [], []
        for zone, lying in spells[stay.room_id].items():
            bed, lying = bed_name(zone), spans.clip(lying, first, last)
            mine = lying if bed and bed == bed_name(stay.bed) else spans.subtract(lying, shared)
            hers += mine
            unknown += [] if bed in others_beds else lying
        found[stay.pk] = BedTime(spans.merge(hers), spans.subtract(unknown, hers))
    return found
