"""Ties what cameras saw to a room's lasting events, and events to residents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet

from activities.models import Alert, Correction, Detection, Event, FallReview
from monitoring.facility.models import ActivityType, Camera, Room, Stay
from monitoring.spans import Span

Kind = Event.Kind
AT_THE_TABLE = (Kind.CARE, Kind.HANDLING)
SLACK = timedelta(seconds=5)  # Two cameras' clocks, or two runs, may differ by this much.
SAME_ONSET = timedelta(seconds=30)
_LONGEST = timedelta(days=7)  # Only bounds the search.
_TIMED_BY_A_PERSON = (Correction.Action.ADD, Correction.Action.RETIME)


@dataclass(frozen=True)
class Standing:
    """An event, and what people have done about it."""

    event: Event
    is_decided: bool = False  # It has a correction, a review or an alert, so it must stay.
    is_timed: bool = False
    is_answered: bool = False  # It was rejected or reviewed, or its alert was closed.

    @property
    def span(self) -> Span:
        return self.event.seen_start or self.event.start, self.event.seen_end or self.event.end


def reassign(room: Room) -> None:
    """After a change of stays or beds. What a person assigned stays."""
    stays = list(room.stays.all())
    seen = Detection.objects.filter(camera__room=room, kind__in=AT_THE_TABLE)
    beds: dict[int, set[str]] = defaultdict(set)
    for event_id, bed in seen.values_list("event", "camera__table_bed"):
        beds[event_id].add(bed)
    events = room.events.filter(assigned=False)
    for pk, start, end, was in events.values_list("pk", "start", "end", "resident"):
        resident = _resident_among(stays, start, end, _one_bed(beds[pk]))
        if resident != was:
            events.filter(pk=pk).update(resident=resident)


def lock_room(room_id: int) -> None:
    """Two cameras that report one fall at once must not each make an event of it."""
    list(Room.objects.select_for_update(no_key=True).filter(pk=room_id).values("pk"))


def attach(
    camera: Camera, found: Sequence[Detection], replaced: Sequence[Detection], pages: bool
) -> None:
    """Save new detections, each with the event that it is a sighting of."""
    saved: list[Detection] = []
    for detection in sorted(found, key=lambda detection: detection.start):
        matches = [
            standing
            for standing in _overlapping(camera, detection)
            if _may_be(standing, detection, saved, replaced)
        ]
        matches.sort(key=lambda standing: _distance(standing, detection))
        chosen, *others = matches or [Standing(_new_event(camera, detection))]
        detection.event = event = chosen.event
        detection.save()
        saved.append(detection)
        for other in others:
            if _are_one(chosen, other):
                other.event.detections.update(event=event)
                event.pages |= other.event.pages
                other.event.delete()
        event.pages |= pages
        _follow(chosen)
    settle({old.event_id for old in replaced} - {new.event_id for new in saved})


def settle(event_ids: Iterable[int]) -> None:
    """After detections were removed or changed. An event that nobody acted on goes with them."""
    for standing in _standings(Event.objects.filter(pk__in=set(event_ids))):
        _follow(standing)


def _overlapping(camera: Camera, detection: Detection) -> list[Standing]:
    first, last = detection.start - SLACK, detection.end + SLACK
    seen_so = Q(seen_as=_label(detection), seen_start__lte=last)
    seen_so &= Q(seen_end__range=(first, last + _LONGEST))
    called_so = Q(kind=detection.kind, start__lte=last, end__range=(first, last + _LONGEST))
    if detection.kind == Kind.CARE:
        called_so &= Q(activity_type__name=detection.name)
    room = Q(room=camera.room_id)
    return _standings(Event.objects.filter((room & seen_so) | (room & called_so)))


def _may_be(
    standing: Standing, detection: Detection, batch: list[Detection], replaced: Sequence[Detection]
) -> bool:
    event = standing.event
    if detection.kind in AT_THE_TABLE:
        # In a shared room, two tables make two meals.
        bed = detection.camera.table_bed.casefold()
        beds = event.detections.values_list("camera__table_bed", flat=True)
        return not bed or {other.casefold() for other in beds} <= {"", bed}
    if any(other.event_id == event.pk and other.end > detection.start for other in batch):
        return False  # One camera sees two people down at once.
    if not standing.is_answered or detection.start - standing.span[0] <= SAME_ONSET:
        return True
    # Nobody will look at this event again, so it must not take in a fall that began later.
    known = [*(old for old in replaced if old.event_id == event.pk), *event.detections.all()]
    return any(abs(old.start - detection.start) <= SLACK for old in known)


def _distance(standing: Standing, detection: Detection) -> tuple[bool, timedelta, int]:
    apart = abs(standing.span[0] - detection.start)
    comes_first = standing.is_decided and (detection.kind in AT_THE_TABLE or apart <= SAME_ONSET)
    return not comes_first, apart, standing.event.pk


def _are_one(chosen: Standing, other: Standing) -> bool:
    """Whether a sighting that spans both shows them to be parts of one event."""
    if other.is_decided:
        return False
    if other.event.kind in AT_THE_TABLE:
        return True
    earlier, later = sorted((chosen.span, other.span))
    return earlier[1] <= later[0] and not chosen.is_answered


def _new_event(camera: Camera, detection: Detection) -> Event:
    kind = None
    if detection.kind == Kind.CARE:  # A camera's own drawing may hold a rule of its own.
        label = detection.name.replace("_", " ").capitalize()
        kind, _ = ActivityType.objects.get_or_create(name=detection.name, defaults={"label": label})
    return Event.objects.create(
        room_id=camera.room_id,
        kind=detection.kind,
        activity_type=kind,
        start=detection.start,
        end=detection.end,
    )


def _follow(standing: Standing) -> None:
    """Bring an event into line with its detections, in all that no person has decided."""
    event = standing.event
    seen = list(event.detections.select_related("camera").order_by("pk"))
    if not seen and not standing.is_decided:
        event.delete()
        return
    event.open = any(detection.open for detection in seen)
    changed = ["open", "pages"]
    if seen:
        event.seen_as = _label(seen[-1])
        event.seen_start = min(detection.start for detection in seen)
        event.seen_end = max(detection.end for detection in seen)
        changed += ["seen_as", "seen_start", "seen_end"]
        if not standing.is_timed:
            event.start, event.end = standing.span
            changed += ["start", "end"]
        if not event.assigned:
            beds = {each.camera.table_bed for each in seen if each.kind in AT_THE_TABLE}
            stays = Stay.objects.during(event.start, event.end).filter(room=event.room_id)
            event.resident_id = _resident_among(stays, event.start, event.end, _one_bed(beds))
            changed.append("resident")
    event.save(update_fields=changed)


def _standings(events: QuerySet[Event]) -> list[Standing]:
    corrections = Correction.objects.filter(event=OuterRef("pk"))
    reviews = FallReview.objects.filter(event=OuterRef("pk"))
    alerts = Alert.objects.filter(event=OuterRef("pk"))
    # Locked in a query of its own, so that the next one sees a decision that it waited for.
    locked = list(events.select_for_update(of=("self",)).values_list("pk", flat=True))
    annotated = Event.objects.filter(pk__in=locked).annotate(
        corrected=Exists(corrections),
        timed=Exists(corrections.filter(action__in=_TIMED_BY_A_PERSON)),
        reviewed=Exists(reviews),
        alerted=Exists(alerts),
        closed=Exists(alerts.filter(state=Alert.State.CLOSED)),
    )
    return [
        Standing(
            event,
            is_decided=event.corrected or event.reviewed or event.alerted,
            is_timed=event.timed,
            is_answered=event.reviewed or event.closed or event.state == Event.State.REJECTED,
        )
        for event in annotated
    ]


def _label(detection: Detection) -> str:
    return f"{detection.kind} {detection.name}".strip()


def _one_bed(beds: set[str]) -> str:
    named = beds - {""}
    return named.pop() if len(named) == 1 else ""


def _resident_among(stays: Iterable[Stay], start: datetime, end: datetime, bed: str) -> int | None:
    there = [stay for stay in stays if stay.start <= end and (stay.end is None or stay.end > start)]
    if bed and (len(there) > 1 or any(stay.bed for stay in there)):
        there = [stay for stay in there if stay.bed.casefold() == bed.casefold()]
    residents = {stay.resident_id for stay in there}
    return residents.pop() if len(residents) == 1 else None
