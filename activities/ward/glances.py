"""Keeps each room's part of the board ready, since checking a home's day of care is slow.

The worker renews every room. A page renews only those that are old, or in whose unit a person has
changed something since. Alerts and falls are never taken from here.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Max, QuerySet
from django.template.loader import get_template
from django.utils import timezone

from activities.models import Glance
from activities.ward.cards import room_cards
from activities.ward.needs import room_needs
from monitoring.accounts.models import LogEntry
from monitoring.facility.models import Home, Room

OLDEST = timedelta(seconds=30)
TOKEN_GAP = "csrf-token-goes-here"

Shown = dict[str, Any]


def renew_all() -> None:
    with timezone.override(Home.get().zone):
        _renew(Room.objects.all())


def current(unit_of_room: dict[int, int], now: datetime) -> dict[int, Shown]:
    changes = LogEntry.objects.filter(
        at__gt=now - OLDEST, action__in=(LogEntry.Action.CHANGE, LogEntry.Action.DELETE)
    )
    changed: dict[int | None, datetime] = dict(changes.values_list("unit_id").annotate(Max("at")))
    whole_home = changed.get(None, now - OLDEST)
    kept = Glance.objects.filter(room__in=list(unit_of_room), at__range=(whole_home, now + OLDEST))
    found = {
        room: shown
        for room, at, shown in kept.values_list("room", "at", "shown")
        if at > changed.get(unit_of_room[room], whole_home)
    }
    if stale := unit_of_room.keys() - found:
        found |= _renew(Room.objects.filter(pk__in=stale))
    return found


def _renew(rooms: QuerySet[Room]) -> dict[int, Shown]:
    now, body = timezone.now(), get_template("ward/room_body.html")
    cards = room_cards(rooms, now)
    needs = room_needs(cards, now)
    found = {
        room: {
            "name": str(card.room),
            "link": card.link,
            "state": card.state,
            "tone": card.tone,
            "residents": card.residents,
            "body": body.render({"card": card, "room": card.room, "csrf_token": TOKEN_GAP}),
            "needs": needs[room],
        }
        for room, card in sorted(cards.items())
    }
    Glance.objects.bulk_create(
        [Glance(room_id=room, at=now, shown=shown) for room, shown in found.items()],
        update_conflicts=True,
        unique_fields=["room"],
        update_fields=["at", "shown"],
    )
    return found
