"""A room's exceptions: what someone should look at, short of an alert."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Count, Max
from django.urls import reverse

from activities.models import Coverage
from activities.plans import DueItem, DueState, due_items
from activities.ward.cards import DAY, Card, clock_since
from monitoring.facility.models import Room, Zone
from monitoring.formatting import clock, duration, moment

LONG_WITHOUT_A_VISIT = timedelta(hours=4)  # Unless the plan says otherwise.
MOVE_SHOWN_FOR = timedelta(days=3)  # Across a weekend.
MINUTE = timedelta(minutes=1)


class Need(NamedTuple):
    topic: str
    text: str
    link: str
    rank: float = 0  # The highest comes first.
    private: str = ""  # Who and what care. An idle screen leaves it out: it may be in a corridor.


Found = Iterator[tuple[int, Need]]


def room_needs(cards: dict[int, Card], now: datetime) -> dict[int, list[Need]]:
    residents = [stay.resident_id for card in cards.values() for stay in card.stays]
    items = due_items(residents, now - DAY, now)
    needs: dict[int, list[Need]] = defaultdict(list)
    about_care = _care(cards, items, now), _unvisited(cards, items, now)
    for found in (*about_care, _set_up(cards), _moved(cards, now)):
        for room, need in found:
            needs[room].append(need)
    return needs


def _care(cards: dict[int, Card], items: list[DueItem], now: datetime) -> Found:
    """One line for each resident, with her latest item. It follows her if she moves in a unit."""
    stays = {stay.resident_id: stay for card in cards.values() for stay in card.stays}
    unanswered: dict[tuple[int, DueState], list[DueItem]] = defaultdict(list)
    for item in sorted(items, key=lambda item: item.end, reverse=True):
        if item.needs_answer:
            unanswered[item.resident_id, item.state].append(item)
    unit_of = dict(Room.objects.order_by().values_list("pk", "unit"))
    for (resident_id, state), all_hers in unanswered.items():
        stay = stays[resident_id]
        if here := [item for item in all_hers if unit_of[item.room_id] == unit_of[stay.room_id]]:
            item = here[0]
            text = f"{clock(item.start)}–{clock_since(item.end, now)}"
            text += f", and {len(here) - 1} more" if here[1:] else ""
            topic = "not_seen" if state == DueState.NOT_SEEN else "could_not_see"
            private = f"{stay.resident}: {item.label},"
            yield stay.room_id, Need(topic, text, item.get_absolute_url(), item.epoch, private)


def _unvisited(cards: dict[int, Card], items: list[DueItem], now: datetime) -> Found:
    planned: dict[int, timedelta] = {}
    attended: dict[int, datetime] = {}  # Care, seen or recorded by staff, took a visit too.
    for item in items:
        if item.is_visit and item.line.every_minutes and item.end > now:
            planned[item.resident_id] = item.line.every_minutes * MINUTE
        if item.care:
            attended[item.room_id] = max(item.care.end, attended.get(item.room_id, item.care.end))
    for room, card in cards.items():
        present = [stay for stay in card.stays if not stay.away]
        if present and card.is_watched:
            began = min(camera.created_at for camera in card.cameras)
            known = [now - DAY, began, min(stay.start for stay in present)]
            wait = now - max(filter(None, [*known, card.last_visit, attended.get(room)]))
            if wait > min(planned.get(stay.resident_id, LONG_WITHOUT_A_VISIT) for stay in present):
                length = "a day or more" if wait >= DAY else duration(wait // MINUTE * MINUTE)
                yield room, Need("visit", f"None seen for {length}", card.link, wait // MINUTE)


def _set_up(cards: dict[int, Card]) -> Found:
    for room, card in cards.items():
        for fault in card.faults:
            text = f"{fault.camera.name}: {fault.reason}, since {moment(fault.since)}"
            yield room, Need("camera", text, reverse("status"))
        if "no_consent" in card.refused and card.cameras and card.stays:
            link = reverse("resident", args=[card.stays[0].resident_id])
            yield room, Need("consent", "Nothing is recorded, and falls are not seen", link)
    learned = Zone.objects.filter(kind=Zone.Kind.REST, rejected=False, camera__room__in=list(cards))
    counts = learned.values_list("camera__room", "camera", "camera__name").annotate(Count("pk"))
    for room, camera, name, count in counts.order_by("camera"):
        yield room, Need("zone", f"{name} has learned {count}", reverse("camera", args=[camera]))


def _moved(cards: dict[int, Card], now: datetime) -> Found:
    """Analysis goes on after a move, but the bed, table and privacy masks are then out of place."""
    moves = Coverage.objects.during(now - MOVE_SHOWN_FOR, now).filter(
        camera__room__in=list(cards), camera__active=True, state=Coverage.State.MOVED
    )
    by_camera = moves.values_list("camera__room", "camera", "camera__name")
    latest = by_camera.annotate(Max("start"), Max("camera__setups__start"))
    for room, camera, name, moved, drawn in latest:
        if drawn and drawn < moved:
            text = f"{name}, {moment(moved)}. Check its zones and privacy masks"
            yield room, Need("moved", text, reverse("camera", args=[camera]))
