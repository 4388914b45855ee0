"""The board's exceptions: what someone should look at, short of an alert."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Count
from django.urls import reverse
from django.utils import timezone

from activities.models import AlertChannel, Event
from activities.plans import DueItem, DueState, due_items
from activities.ward.board import DAY, Card
from activities.ward.falls import all_falls, awaiting_review
from monitoring.accounts.models import User
from monitoring.facility.models import Zone
from monitoring.formatting import clock, duration, moment

LONG_WITHOUT_A_VISIT = timedelta(hours=4)  # Unless the plan says otherwise.
SHOWN = 4
MOST_FALLS = 20


class Need(NamedTuple):
    place: object
    text: str
    link: str


@dataclass
class Group:
    title: str
    tone: str
    needs: list[Need]
    count: int = 0

    def __post_init__(self) -> None:
        self.count = self.count or len(self.needs)
        self.first, self.rest = self.needs[:SHOWN], self.needs[SHOWN:]


def needs(cards: dict[int, Card], user: User, now: datetime, *, named: bool) -> list[Group]:
    """Unless `named`, it says nothing of who or what care: the screen may be in a corridor."""
    residents = [stay.resident_id for card in cards.values() for stay in card.stays]
    items = [item for item in due_items(residents, now - DAY, now) if item.room_id in cards]
    groups = [
        _falls(cards),
        Group("Care not seen", "warn", _care(cards, items, DueState.NOT_SEEN, now, named)),
        Group("Long since a visit", "warn", _unvisited(cards, items, now)),
        Group("Cameras that cannot see", "warn", _faults(cards, user)),
        Group("No consent", "warn", _unconsented(cards)),
        Group(
            "Care that cameras could not see",
            "neutral",
            _care(cards, items, DueState.COULD_NOT_SEE, now, named),
        ),
    ]
    if user.is_supervisor:
        groups.append(Group("Rest zones to confirm", "info", _zones(cards)))
        groups.append(Group("Alert channels failing", "bad", _channels(user)))
    return [group for group in groups if group.needs]


def _falls(cards: dict[int, Card]) -> Group:
    # By kind alone, so that every database uses that index rather than read each room's year.
    waiting = (
        awaiting_review(all_falls()).order_by("-start").values_list("pk", "room", "kind", "start")
    )
    here = [row for row in waiting if row[1] in cards]
    listed = [
        Need(
            cards[room].room,
            f"{Event.Kind(kind).label}, {moment(start)}",
            reverse("fall", args=[pk]),
        )
        for pk, room, kind, start in here[:MOST_FALLS]
    ]
    if len(here) > MOST_FALLS:
        listed.append(Need("Older", "All that await review", f"{reverse('falls')}?show=waiting"))
    return Group("Falls to review", "bad", listed, len(here))


def _care(
    cards: dict[int, Card], items: list[DueItem], state: DueState, now: datetime, named: bool
) -> list[Need]:
    """One line for each resident, the most recently due first."""
    by_resident: dict[int, list[DueItem]] = defaultdict(list)
    for item in sorted(items, key=lambda item: item.end, reverse=True):
        if item.state == state:
            by_resident[item.resident_id].append(item)
    names = {stay.resident_id: stay.resident for card in cards.values() for stay in card.stays}
    listed = []
    for resident_id, (item, *earlier) in by_resident.items():
        day = " yesterday" * (timezone.localdate(item.end) < timezone.localdate(now))
        what = f"{names[resident_id]}: {item.label}" if named else "Care"
        text = f"{what}, due {clock(item.start)}–{clock(item.end)}{day}"
        text += f", and {len(earlier)} more" * bool(earlier)
        listed.append(Need(cards[item.room_id].room, text, item.get_absolute_url()))
    return listed


def _unvisited(cards: dict[int, Card], items: list[DueItem], now: datetime) -> list[Need]:
    planned: dict[int, timedelta] = {}
    attended: dict[int, datetime] = {}  # Care, seen or recorded by staff, took a visit too.
    for item in items:
        if item.is_visit and item.line.every_minutes and item.end > now:
            planned[item.resident_id] = timedelta(minutes=item.line.every_minutes)
        if item.care:
            attended[item.room_id] = max(item.care.end, attended.get(item.room_id, item.care.end))
    waits = []
    for room_id, card in cards.items():
        present = [stay for stay in card.stays if not stay.away]
        if present and card.is_watched:
            began = min(camera.created_at for camera in card.cameras)
            known = [now - DAY, began, min(stay.start for stay in present)]
            wait = now - max(filter(None, [*known, card.last_visit, attended.get(room_id)]))
            if wait > min(planned.get(stay.resident_id, LONG_WITHOUT_A_VISIT) for stay in present):
                waits.append((wait // timedelta(minutes=1), card))
    return [
        Need(
            card.room,
            f"None seen for {duration(minutes * 60)}{' or more' * (minutes >= 1440)}",
            card.link,
        )
        for minutes, card in sorted(waits, key=lambda each: -each[0])
    ]


def _faults(cards: dict[int, Card], user: User) -> list[Need]:
    return [
        Need(
            card.room,
            f"{fault.camera.name}: {fault.reason}, since {moment(fault.since)}",
            reverse("camera", args=[fault.camera.pk]) if user.is_admin else card.link,
        )
        for card in cards.values()
        for fault in card.faults
    ]


def _unconsented(cards: dict[int, Card]) -> list[Need]:
    text = "Nothing is recorded, and falls are not seen"
    return [
        Need(card.room, text, reverse("resident", args=[card.stays[0].resident_id]))
        for card in cards.values()
        if "no_consent" in card.refused and card.cameras and card.stays
    ]


def _zones(cards: dict[int, Card]) -> list[Need]:
    learned = Zone.objects.filter(kind=Zone.Kind.REST, rejected=False, camera__room__in=list(cards))
    counts = learned.values_list("camera__room", "camera", "camera__name").annotate(Count("pk"))
    return [
        Need(cards[room].room, f"{name} has learned {count}", reverse("camera", args=[camera]))
        for room, camera, name, count in counts.order_by("camera")
    ]


def _channels(user: User) -> list[Need]:
    link = reverse("alert-channels" if user.is_admin else "alerts")
    failing = AlertChannel.objects.filter(active=True).exclude(problem="")
    return [Need(name, problem, link) for name, problem in failing.values_list("name", "problem")]
