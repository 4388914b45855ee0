"""When a room may be recorded, and when it may be seen unmasked."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from django.utils import timezone

from monitoring import spans
from monitoring.facility.models import PrivacyPause, Room, Stay
from monitoring.spans import Span

Refusal = tuple[datetime, datetime, Literal["paused", "no_consent"]]


def forbidden(room_ids: Iterable[int], start: datetime, end: datetime) -> dict[int, list[Refusal]]:
    """For each room, the times of which no footage may be stored, analysed or shown."""
    room_ids = list(room_ids)
    refusals: dict[int, list[Refusal]] = defaultdict(list)
    for pause in PrivacyPause.objects.filter(room__in=room_ids, end__gt=start, start__lt=end):
        refusals[pause.room_id].append((max(start, pause.start), min(end, pause.end), "paused"))
    for room_id, lacking in without_consent(room_ids, start, end).items():
        refusals[room_id] += [(*span, "no_consent") for span in lacking]
    return refusals


def without_consent(
    room_ids: Iterable[int], start: datetime, end: datetime, *, to_clear_viewing: bool = False
) -> dict[int, list[Span]]:
    """For each room, the times when any of its residents had not consented."""
    lacking: dict[int, list[Span]] = defaultdict(list)
    stays = Stay.objects.during(start, end).filter(room__in=room_ids)
    given: dict[tuple[int, int, datetime, datetime], list[Span]] = {}
    consents = ("consents__start", "consents__end", "consents__clear_viewing")
    for pk, room, moved_in, moved_out, first, last, to_clear in stays.values_list(
        "pk", "room", "start", "end", *consents
    ):
        of_stay = given.setdefault((pk, room, moved_in, moved_out or end), [])
        if first and (to_clear or not to_clear_viewing):
            of_stay.append((first, last or end))
    for (_, room, moved_in, moved_out), of_stay in given.items():
        stayed = spans.clip([(moved_in, moved_out)], start, end)
        lacking[room] = spans.merge(lacking[room] + spans.subtract(stayed, of_stay))
    return lacking


def mark_changed(*room_ids: int) -> None:
    """Call after any change to a stay, consent, pause or table's bed."""
    Room.objects.filter(pk__in=room_ids).update(changed_at=timezone.now())
