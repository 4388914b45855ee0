"""What the fall list and a fall's review need to know."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Greatest, Least

from activities.coverage import Gap, room_gaps
from activities.models import Coverage, Event, FallReview, PostureSpell, Presence
from monitoring import spans
from monitoring.accounts.models import User
from monitoring.facility.models import Camera

REVIEWED_KINDS = (Event.Kind.FALL, Event.Kind.LOST_FROM_VIEW, Event.Kind.UNCONFIRMED_ZONE)
MINUTES_BEFORE = timedelta(minutes=10)
MOST_CHANGES = 12
DAY = timedelta(days=1)
AFTER_GETTING_UP = timedelta(minutes=30)  # A visit later than this was not for the fall.


def all_falls() -> QuerySet[Event]:
    return Event.objects.filter(kind__in=REVIEWED_KINDS).select_related(
        "room__unit", "resident", "review__author"
    )


def falls_for(user: User) -> QuerySet[Event]:
    return all_falls().visible_to(user)  # type: ignore[attr-defined]


def awaiting_review(falls: QuerySet[Event]) -> QuerySet[Event]:
    return falls.filter(review=None).exclude(state=Event.State.REJECTED)


@dataclass(frozen=True)
class Story:
    before: list[tuple[datetime, str]]  # The minutes before, in words.
    gaps: list[Gap]
    last_visit: datetime | None
    in_company: bool
    first_came: datetime | None
    came_by_staff_word: bool
    start: datetime

    @property
    def since_last_visit(self) -> timedelta | None:
        return self.start - self.last_visit if self.last_visit else None

    @property
    def until_someone_came(self) -> timedelta | None:
        return self.first_came - self.start if self.first_came else None


def story_of(fall: Event) -> Story:
    opening, closing = fall.start - MINUTES_BEFORE, fall.end + AFTER_GETTING_UP
    presences = Presence.objects.filter(camera__room=fall.room_id, end__lt=closing + DAY)
    seen = presences.during(fall.start - DAY, closing).filter(kind=Presence.Kind.VISIT)
    visits = spans.merge(seen.values_list("start", "end"))
    postures = PostureSpell.objects.filter(camera__room=fall.room_id, end__lt=closing + DAY)
    changes = sorted(
        [(each.start, each.get_kind_display()) for each in presences.during(opening, fall.start)]
        + [
            (each.start, each.get_posture_display())
            for each in postures.during(opening, fall.start)
        ]
    )
    arrivals = [(start, False) for start, _ in visits if start > fall.start]
    reports = fall.alerts.filter(attended_at__isnull=False).values_list("attended_at", flat=True)
    came, reported = min(arrivals + [(when, True) for when in reports], default=(None, False))
    return Story(
        before=_without_repeats(changes)[-MOST_CHANGES:],
        gaps=room_gaps([fall.room_id], opening, fall.end)[fall.room_id],
        last_visit=max((end for _, end in visits if end <= fall.start), default=None),
        in_company=any(start <= fall.start < end for start, end in visits),
        first_came=came,
        came_by_staff_word=reported,
        start=fall.start,
    )


def _without_repeats(changes: list[tuple[datetime, str]]) -> list[tuple[datetime, str]]:
    """Two cameras tell the same story."""
    return [
        now for place, now in enumerate(changes) if not place or now[1] != changes[place - 1][1]
    ]


@dataclass(frozen=True)
class Tally:
    falls: int
    missed: int
    lowered: int
    false_alarms: int
    unreviewed: int
    room_days: float

    @property
    def false_alarms_per_room_day(self) -> float | None:
        return self.false_alarms / self.room_days if self.room_days else None


def tally(user: User, start: datetime, end: datetime) -> Tally:
    outcome = FallReview.Outcome
    by_staff = Q(state=Event.State.RECORDED)
    alarms = Q(kind__in=(Event.Kind.FALL, Event.Kind.LOST_FROM_VIEW)) & ~by_staff
    events = Event.objects.visible_to(user).filter(
        kind__in=REVIEWED_KINDS, start__range=(start, end)
    )
    counts = events.aggregate(
        falls=Count("pk", filter=Q(review__outcome=outcome.FALL)),
        missed=Count("pk", filter=by_staff & Q(review__outcome=outcome.FALL)),
        lowered=Count("pk", filter=Q(review__outcome=outcome.LOWERED)),
        false_alarms=Count("pk", filter=alarms & Q(review__outcome=outcome.FALSE_ALARM)),
        unreviewed=Count("pk", filter=Q(review=None) & ~Q(state=Event.State.REJECTED)),
    )
    return Tally(**counts, room_days=_time_watched(user, start, end) / DAY)


def _time_watched(user: User, start: datetime, end: datetime) -> timedelta:
    """Summed over rooms. A room counts once however many cameras see it."""
    cameras = defaultdict(list)
    for room, camera in Camera.objects.visible_to(user).values_list("room", "pk"):
        cameras[room].append(camera)
    alone = [ids[0] for ids in cameras.values() if len(ids) == 1]
    shared = {camera: room for room, ids in cameras.items() if len(ids) > 1 for camera in ids}
    seen = Coverage.objects.during(start, end).filter(state=Coverage.State.SEEN)
    length = Sum(Least(F("end"), end) - Greatest(F("start"), start))
    total = seen.filter(camera__in=alone).aggregate(length=length)["length"] or timedelta(0)
    by_room = defaultdict(list)
    for camera, first, last in seen.filter(camera__in=shared).values_list("camera", "start", "end"):
        by_room[shared[camera]].append((first, last))
    return sum((spans.total(spans.clip(each, start, end)) for each in by_room.values()), total)
