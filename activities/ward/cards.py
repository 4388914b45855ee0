"""Each room's state, residents and day, in a fixed number of queries."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.urls import reverse
from django.utils import timezone

from activities.models import Presence
from activities.timeline import small_timelines
from activities.ward import cameras as health
from activities.ward.residents import current_stays
from monitoring import spans
from monitoring.facility.models import Camera, Room
from monitoring.facility.pauses import with_pauses
from monitoring.formatting import clock

DAY = timedelta(days=1)
RECENT = timedelta(minutes=30)
CURRENT = timedelta(minutes=2)
TOGETHER = timedelta(seconds=5)
PRESENCES = (  # The first that holds names the room's state.
    (Presence.Kind.VISIT, "good"),
    (Presence.Kind.OUT_OF_BED, "info"),
    (Presence.Kind.IN_BED, "neutral"),
    (Presence.Kind.OUT_OF_SIGHT, "neutral"),
)


@dataclass
class Card:
    room: Room
    link: str
    stays: list[Any] = field(default_factory=list)
    cameras: list[Any] = field(default_factory=list)
    faults: list[health.Fault] = field(default_factory=list)
    presences: dict[str, datetime] = field(default_factory=dict)  # When each kind was last seen.
    refused: set[str] = field(default_factory=set)
    last_visit: datetime | None = None
    timeline: Any = None
    state: str = ""
    tone: str = ""
    note: str = ""

    @property
    def residents(self) -> list[tuple[str, str]]:
        return [
            (
                f"{stay.resident}{' (away)' * stay.away}",
                reverse("resident-timeline", args=[stay.resident_id]),
            )
            for stay in self.stays
        ]

    @property
    def is_watched(self) -> bool:
        """A fall here now would be seen and raise an alert."""
        watching = sum(camera.source in health.WATCHING for camera in self.cameras)
        return watching > len(self.faults) and not self.refused


def room_cards(rooms: QuerySet[Room], now: datetime) -> dict[int, Card]:
    cards = {
        room.pk: Card(room, reverse("room-timeline", args=[room.pk])) for room in with_pauses(rooms)
    }
    ids = list(cards)
    for stay in current_stays(now).filter(room__in=ids).select_related("resident").order_by("bed"):
        cards[stay.room_id].stays.append(stay)
    cameras = Camera.objects.filter(room__in=ids, active=True)
    _add_cameras(cards, cameras, now)
    _add_presences(cards, cameras, now)
    timelines = small_timelines(ids, *spans.day_span(timezone.localdate(now)))
    for room_id, card in cards.items():
        card.timeline = timelines[room_id]
        card.state, card.tone = _state(card, now)
        card.note = _note(card, now)
    return cards


def clock_since(when: datetime, now: datetime) -> str:
    """For a time in the last day."""
    is_today = timezone.localdate(when) == timezone.localdate(now)
    return clock(when) if is_today else f"{clock(when)} yesterday"


def _add_cameras(cards: dict[int, Card], cameras: QuerySet[Camera], now: datetime) -> None:
    visits = Presence.objects.filter(
        camera=OuterRef("pk"), kind=Presence.Kind.VISIT, end__gt=now - DAY
    ).order_by("-end")
    visited = cameras.annotate(last_visit=Subquery(visits.values("end")[:1]))
    for camera in visited.values_list("room", "source", "created_at", "last_visit", named=True):
        card = cards[camera.room]
        card.cameras.append(camera)
        card.last_visit = max(filter(None, (card.last_visit, camera.last_visit)), default=None)
    refusals = health.recent_refusals(list(cards), now)
    for room_id, card in cards.items():
        card.refused = health.refused_now(refusals[room_id], now)
    for fault in health.faults(cameras, refusals, now):
        cards[fault.camera.room_id].faults.append(fault)


def _add_presences(cards: dict[int, Card], cameras: QuerySet[Camera], now: datetime) -> None:
    recent = Presence.objects.filter(camera__in=cameras, end__gt=now - RECENT, start__lte=now)
    for room, kind, end in recent.order_by("end").values_list("camera__room", "kind", "end"):
        cards[room].presences[kind] = end


def _state(card: Card, now: datetime) -> tuple[str, str]:
    if card.refused:
        return "Privacy pause" if "paused" in card.refused else "No consent", "warn"
    if card.faults and not card.is_watched:
        return card.faults[0].kind.label, "warn"
    if not card.cameras:
        return "No camera", "neutral"
    if not card.is_watched:
        return "Uploads only", "neutral"
    latest = max(card.presences.values(), default=now)
    for kind, tone in PRESENCES:
        if kind in card.presences and latest - card.presences[kind] <= TOGETHER:
            return (
                f"{kind.label} at {clock(latest)}" if now - latest > CURRENT else kind.label,
                tone,
            )
    return "Waiting for footage", "neutral"


def _note(card: Card, now: datetime) -> str:
    notes = [] if card.is_watched else ["A fall here would raise no alert."]
    if card.last_visit:
        notes.append(f"Last visit seen {clock_since(card.last_visit, now)}.")
    elif card.is_watched:
        notes.append("No visit seen in the last day.")
    return " ".join(notes)
