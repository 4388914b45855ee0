"""Leaving bed and staying out of sight at night, for the residents for whom that was chosen."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from activities.models import Alert, Presence
from activities.ward.cameras import watching
from activities.ward.residents import at_home
from monitoring import spans
from monitoring.facility.models import Camera, Home, Stay

UP_FOR = timedelta(seconds=5)
SEAM = timedelta(seconds=10)
DAY = timedelta(days=1)


class Spell(NamedTuple):
    start: datetime
    end: datetime
    kind: str
    zone: str


def concerns(now: datetime) -> list[Alert]:
    if not (dusk := _night_began(now)):
        return []
    chosen = Q(resident__alert_leaving_bed=True) | Q(resident__alert_out_of_sight_minutes__gt=0)
    stays = list(at_home(now).filter(chosen).select_related("resident"))
    rooms = [stay.room_id for stay in stays]
    occupants = list(Stay.objects.during(now, now).filter(room__in=rooms))
    cameras = watching(Camera.objects.filter(room__in=rooms))
    rows = Presence.objects.filter(camera__in=cameras, end__gte=dusk)
    tonight = defaultdict(list)
    for room, *spell in rows.values_list("camera__room", *Spell._fields):
        tonight[room].append(Spell(*spell))
    found: list[Alert] = []
    for stay in stays:
        others = [each for each in occupants if each.room_id == stay.room_id and each != stay]
        found += _for_stay(stay, others, tonight[stay.room_id], dusk)
    return found


def _night_began(now: datetime) -> datetime | None:
    home, today = Home.get(), timezone.localdate(now)
    dusk, dawn = (
        max(time for day in (today, today - DAY) if (time := spans.local_time(day, hour)) <= now)
        for hour in (home.night_starts, home.morning_starts)
    )
    return dusk if dusk > dawn else None


def _for_stay(
    stay: Stay, others: list[Stay], spells: list[Spell], dusk: datetime
) -> Iterator[Alert]:
    def alert(kind: Alert.Kind, cause: str, since: datetime) -> Alert:
        return Alert(kind=kind, cause=cause, room_id=stay.room_id, resident=resident, since=since)

    resident, dusk = stay.resident, max(dusk, stay.start)
    # Some presence covers every moment that a camera could see, so blindness is never leaving.
    watched = spans.merge(((max(spell.start, dusk), spell.end) for spell in spells), SEAM)
    if not watched:
        return
    in_bed = [spell for spell in spells if spell.kind == Presence.Kind.IN_BED]
    others_beds = {_bed_name(other.bed) for other in others} - {"", _bed_name(stay.bed)}
    hers = [spell for spell in in_bed if _bed_name(spell.zone) not in others_beds]
    up = [spell for spell in spells if spell.kind == Presence.Kind.OUT_OF_BED]

    if resident.alert_leaving_bed:
        # Each bed that may be hers counts alone: a neighbour asleep must not hide her leaving.
        for bed, left in _last_in_each_bed(hers, by_name=bool(others)).items():
            seen_leaving = any(start <= left <= end - UP_FOR for start, end in watched)
            # She may have left while the camera blinked, as when a light goes on.
            seen_up = any(spell.end - max(spell.start, left) >= UP_FOR for spell in up)
            if seen_leaving or (seen_up and left >= dusk):
                yield alert(Alert.Kind.LEFT_BED, f"stay {stay.pk} {bed}".strip(), left)

    if minutes := resident.alert_out_of_sight_minutes:
        last_seen = max([dusk, *(spell.end for spell in hers + up)])
        unseen = spans.clip(watched, last_seen, watched[-1][1])
        if spans.total(unseen) >= timedelta(minutes=minutes):
            yield alert(Alert.Kind.OUT_OF_SIGHT, f"stay {stay.pk}", unseen[0][0])


def _last_in_each_bed(spells: list[Spell], *, by_name: bool) -> dict[str, datetime]:
    ordered = sorted(spells, key=lambda spell: spell.end)
    return {_bed_name(spell.zone) if by_name else "": spell.end for spell in ordered}


def _bed_name(name: str) -> str:
    """So that a zone called "Bed A" is the bed that a stay calls "A"."""
    return name.casefold().strip().removeprefix("bed").strip(" _-")
