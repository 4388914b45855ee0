"""The board below its alerts: each room's glance, with the falls of this very moment over it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.urls import reverse

from activities.models import Alert, AlertChannel, Event
from activities.services.alerts.raising import LONGEST_FALL
from activities.ward import glances
from activities.ward.cards import CURRENT
from activities.ward.falls import all_falls, awaiting_review
from activities.ward.glances import Shown
from activities.ward.needs import Need
from monitoring.accounts.models import User
from monitoring.facility.models import Room, Unit
from monitoring.formatting import moment

TOPICS = {
    "fall": ("Falls to review", "bad"),
    "channel": ("Alert channels failing", "bad"),
    "not_seen": ("Care not seen", "warn"),
    "visit": ("Long since a visit", "warn"),
    "camera": ("Cameras that cannot see", "warn"),
    "consent": ("No consent", "warn"),
    "could_not_see": ("Care that cameras could not see", "neutral"),
    "moved": ("Cameras that were moved", "warn"),
    "zone": ("Rest zones to confirm", "info"),
}
FOR_SUPERVISORS = ("channel", "moved", "zone")
UNFOLDED = 4
MOST_FALLS = 20


class Line(NamedTuple):
    place: str
    text: str
    link: str
    rank: float = 0


@dataclass
class Group:
    title: str
    tone: str
    count: int
    first: list[Line]
    rest: list[Line]


def rooms_of(units: list[Unit], now: datetime) -> dict[int, Shown]:
    names = {unit.pk: unit.name for unit in units}
    unit_of = dict(Room.objects.filter(unit__in=units).values_list("pk", "unit"))
    found = glances.current(unit_of, now)
    rooms: dict[int, Shown] = {
        room: found[room] | {"unit": names[unit_of[room]], "down": False}
        for room in unit_of
        if room in found
    }
    # A fall does not end because its camera went blind. An upload that stops on one is history.
    down = Event.objects.filter(
        kind__in=Alert.ON_THE_FLOOR, start__gt=now - LONGEST_FALL, open=True, pages=True
    ).exclude(state=Event.State.REJECTED)
    for room, kind, end, reviewed in down.order_by("-kind").values_list(
        "room", "kind", "end", "review"
    ):
        if room in rooms and (not reviewed or now - end < CURRENT):
            state = "On the floor" if kind == Event.Kind.FALL else "Lost from view"
            rooms[room] |= {"state": state, "tone": "bad", "down": True}
    return dict(sorted(rooms.items(), key=lambda room: room[1]["unit"]))


def needs_of(rooms: dict[int, Shown], user: User, *, named: bool) -> list[Group]:
    several_units = len({room["unit"] for room in rooms.values()}) > 1
    places = {
        pk: f"{room['name']}, {room['unit']}" if several_units else room["name"]
        for pk, room in rooms.items()
    }
    lines: dict[str, list[Line]] = defaultdict(list)
    for pk, room in rooms.items():
        for need in map(Need._make, room["needs"]):
            text = f"{need.private} {need.text}".strip() if named else need.text
            lines[need.topic].append(Line(places[pk], text, need.link, need.rank))
    lines["fall"], falls = _falls(places)
    lines["channel"] = _failing_channels(user)
    groups = []
    for topic, (title, tone) in TOPICS.items():
        if lines[topic] and (user.is_supervisor or topic not in FOR_SUPERVISORS):
            listed = sorted(lines[topic], key=lambda line: -line.rank)
            count = falls if topic == "fall" else len(listed)
            groups.append(Group(title, tone, count, listed[:UNFOLDED], listed[UNFOLDED:]))
    return groups


def _falls(places: dict[int, str]) -> tuple[list[Line], int]:
    # By kind alone, so that every database uses that index rather than read each room's year.
    waiting = awaiting_review(all_falls()).order_by("-start")
    here = [row for row in waiting.values_list("room", "pk", "kind", "start") if row[0] in places]
    lines = [
        Line(places[room], f"{Event.Kind(kind).label}, {moment(start)}", reverse("fall", args=[pk]))
        for room, pk, kind, start in here[:MOST_FALLS]
    ]
    if len(here) > MOST_FALLS:
        lines.append(Line("Older", "All that await review", f"{reverse('falls')}?show=waiting"))
    return lines, len(here)


def _failing_channels(user: User) -> list[Line]:
    link = reverse("alert-channels" if user.is_admin else "alerts")
    failing = AlertChannel.objects.filter(active=True).exclude(problem="")
    return [Line(name, problem, link) for name, problem in failing.values_list("name", "problem")]
