"""Stores, reads and erases the film that masked pictures are drawn from."""

import math
from collections.abc import Iterable
from datetime import datetime
from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from activities.models import ObjectCutout, Reel
from activities.pictures import cutouts
from monitoring.facility.models import Camera
from vision.findings import Findings
from vision.pictures.film import Film, FilmMaker
from vision.video.frame import Frame

_LAST_FRAME_SECONDS = 0.02  # A chunk includes the frame at its end.


class ReelCutter:
    def __init__(self, camera: Camera) -> None:
        self._camera, self._maker = camera, FilmMaker()

    def see(self, frame: Frame) -> None:
        self._maker.see(frame)

    def save(self, findings: Findings, start: datetime, end: datetime) -> None:
        """Replace the film of this time with what was seen since the last call."""
        first, last = start.timestamp(), end.timestamp() + _LAST_FRAME_SECONDS
        stored = between(self._camera, first - 60, last)
        before = stored.between(first - 60, first + _LAST_FRAME_SECONDS).shots
        fresh = self._maker.take(findings, before[-1].figures() if before else ())
        # The frame at the start belongs to the chunk before, unless it was seen again.
        first = max(first, min([first + _LAST_FRAME_SECONDS, *(s.start for s in fresh.shots[:1])]))
        _replace(self._camera, first, last, stored, fresh.between(first, last))
        if uncut := cutouts.note(self._camera, findings.objects):
            # Cutting decodes footage, which must not hold the transaction open.
            transaction.on_commit(partial(cutouts.cut, self._camera, uncut), robust=True)


@transaction.atomic
def erase(camera: Camera, start: datetime, end: datetime) -> None:
    first, last = start.timestamp(), end.timestamp()
    edges = read(camera, {minute_of(first), minute_of(last)})
    _replace(camera, first, last, edges, Film())
    ObjectCutout.objects.filter(camera=camera, recognised_at__range=(start, end)).delete()


def minute_of(time: float) -> int:
    return math.floor(time / 60)


def during(start: float, end: float) -> QuerySet[Reel]:
    return Reel.objects.filter(minute__range=(minute_of(start), minute_of(end)))


def between(camera: Camera, start: float, end: float) -> Film:
    """The film of every minute that this time touches."""
    return _unpacked(during(start, end).filter(camera=camera))


def read(camera: Camera, minutes: Iterable[int]) -> Film:
    return _unpacked(Reel.objects.filter(camera=camera, minute__in=minutes))


def _unpacked(rows: QuerySet[Reel]) -> Film:
    return Film.join(Film.unpack(bytes(data)) for data in rows.values_list("film", flat=True))


def _replace(camera: Camera, start: float, end: float, stored: Film, fresh: Film) -> None:
    before = stored.between(minute_of(start) * 60, start)
    film = Film.join([before, fresh, stored.between(end, minute_of(end) * 60 + 60)])
    minutes = {minute_of(sample[0]) for sample in film.slits}
    for shot in film.shots:
        minutes.update(range(minute_of(shot.start), math.ceil(shot.end / 60)))
    during(start, end).filter(camera=camera).delete()
    Reel.objects.bulk_create(
        Reel(camera=camera, minute=minute, film=film.between(minute * 60, minute * 60 + 60).pack())
        for minute in minutes
    )
