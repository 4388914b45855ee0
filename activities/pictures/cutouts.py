"""Sharp pictures of recognised objects, each cut from the frame in which it was recognised."""

import math
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from activities.models import ObjectCutout, ObjectSpell
from activities.pictures import footage
from monitoring import spans
from monitoring.facility.models import Camera
from vision import findings
from vision.pictures import encoding
from vision.pictures.masking import Cutout

_SIDE_PX = 128


class Standing(NamedTuple):
    """An object's time on the table, and its picture."""

    start: float
    end: float
    cut_at: datetime
    cutout: Cutout


def note(camera: Camera, spells: Iterable[findings.ObjectSpell]) -> list[ObjectCutout]:
    """Add a row for each newly recognised object, and return those rows."""
    wanted = [
        ObjectCutout(
            camera=camera,
            name=spell.name,
            start=spans.at(spell.start),
            box=[float(edge) for edge in spell.box],
            recognised_at=spans.at(spell.recognised_at),
        )
        for spell in spells
        if spell.recognised_at is not None and spell.name != findings.UNKNOWN_OBJECT
    ]
    known = ObjectCutout.objects.filter(camera=camera, start__in={row.start for row in wanted})
    had = set(known.values_list("name", "start", "recognised_at"))
    new = [row for row in wanted if (row.name, row.start, row.recognised_at) not in had]
    return ObjectCutout.objects.bulk_create(new)


def cut(camera: Camera, rows: Iterable[ObjectCutout]) -> None:
    for row in rows:
        frame = footage.frame_at(camera, row.recognised_at)
        row.jpeg = encoding.jpeg(frame.crop(tuple(row.box), _SIDE_PX)) if frame else b""
        ObjectCutout.objects.filter(pk=row.pk).update(jpeg=row.jpeg)


def during(camera: Camera, start: datetime, end: datetime) -> list[Standing]:
    spells = list(ObjectSpell.objects.during(start, end).filter(camera=camera))
    starts = {spell.start for spell in spells}
    rows = list(ObjectCutout.objects.filter(camera=camera, start__in=starts))
    cut(camera, [row for row in rows if row.jpeg is None])  # Its worker was interrupted.
    found = []
    for spell in spells:
        own = [
            row for row in rows if (row.name, row.start) == (spell.name, spell.start) and row.jpeg
        ]
        if own:
            row = min(own, key=lambda row: math.dist(row.box, spell.box))
            cutout = Cutout(tuple(row.box), encoding.decode(bytes(row.jpeg or b"")))
            times = spell.start.timestamp(), spell.end.timestamp()
            found.append(Standing(*times, row.recognised_at, cutout))
    return found
