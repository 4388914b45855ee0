"""Turns findings into rows, and replaces the rows of an earlier run.

Every row says when it was `reported`. What is closed is reported at its chunk's end. What is still
open there, or ends only because the footage does, is reported a tick later. So the rows that a
checkpoint supersedes are exactly those reported after it.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import product

from django.db.models import F

from activities import models
from activities.models import Detection, Event, FrameIndex
from activities.models.detections import Finding
from activities.services import events
from monitoring.facility.models import Camera, CameraSetup
from monitoring.spans import at
from vision.findings import Findings, Spell, Step

TICK = timedelta(milliseconds=1)
SPELL_TABLES = (models.PostureSpell, models.Presence, models.ObjectSpell, models.Interaction)

Row = tuple[Finding, list[Step]]


def rows_of(found: Findings) -> Iterator[Row]:
    """Unsaved rows, each with its story."""
    for posture in found.postures:
        yield (
            models.PostureSpell(**_when(posture), person=posture.person, posture=posture.posture),
            [],
        )
    for presence in found.presences:
        yield models.Presence(**_when(presence), kind=presence.kind, zone=presence.zone), []
    for item in found.objects:
        box = [round(float(edge), 4) for edge in item.box]
        yield models.ObjectSpell(**_when(item), name=item.name, box=box, score=item.score), []
    for touch in found.interactions:
        yield models.Interaction(**_when(touch), kind=touch.slit), []
    for move in found.moves:
        yield models.Interaction(start=at(move.time), end=at(move.time), kind=move.action), []
    for fall in found.falls:
        yield Detection(**_when(fall), kind=Event.Kind.FALL, place=[*map(float, fall.place)]), []
    for worry in found.concerns:
        yield Detection(**_when(worry), kind=worry.kind, place=[*map(float, worry.place)]), []
    for activity in found.activities:
        yield Detection(**_when(activity), kind=Event.Kind.CARE, name=activity.name), activity.steps
    for handling in found.handlings:
        yield Detection(**_when(handling), kind=Event.Kind.HANDLING), handling.steps


def replace(
    camera: Camera,
    after: datetime,
    until: datetime,
    rows: list[Row],
    setup: CameraSetup | None = None,
    pages: bool = False,
) -> None:
    """Put these rows, whose `reported` is set, in place of those reported in a time."""
    old = {"camera": camera, "reported__gt": after, "reported__lte": until}
    for row, _ in rows:
        row.camera = camera
    for table in SPELL_TABLES:
        table.objects.filter(**old).delete()
        table.objects.bulk_create(row for row, _ in rows if isinstance(row, table))  # type: ignore[misc]
    stories = [(row, steps) for row, steps in rows if isinstance(row, Detection)]
    superseded = Detection.objects.filter(**old)
    replaced = list(superseded)
    if not (replaced or stories):
        return
    events.lock_room(camera.room_id)
    superseded.delete()
    for detection, _ in stories:
        detection.setup = setup
    events.attach(camera, [detection for detection, _ in stories], replaced, pages)
    FrameIndex.objects.bulk_create(
        FrameIndex(detection=detection, time=at(step.time), action=step.action, name=step.name)
        for detection, steps in stories
        for step in steps
    )


def postpone(camera: Camera, after: datetime, starts: dict[float, float]) -> None:
    """Give later starts to spells that are reported after a time."""
    for (was, start), table in product(starts.items(), SPELL_TABLES):
        spells = table.objects.filter(camera=camera, reported__gt=after, start=at(was))
        spells.filter(end__gt=at(start)).update(start=at(start))


def cut(camera: Camera, time: datetime) -> None:
    """Split what an earlier run carried across this time, so that either side can be replaced."""
    across = {"camera": camera, "start__lt": time - TICK, "reported__gt": time + TICK}
    for table in SPELL_TABLES:
        table.objects.filter(**across, end__lte=time).update(reported=time, open=False)
        for row in table.objects.filter(**across):
            table.objects.filter(pk=row.pk).update(start=time)
            row.pk, row.end, row.reported, row.open = None, time, time, False
            row.save()
    Detection.objects.filter(**across, end__lte=time, open=False).update(reported=time)


def start_afresh(camera: Camera, time: datetime) -> None:
    """Before a cold start, which cannot find again what began earlier. So that is kept, closed."""
    cut(camera, time)
    begun = Detection.objects.filter(camera=camera, start__lt=time - TICK)
    begun.filter(reported__gt=time + TICK).update(reported=time + TICK)
    close(camera, time)


def close(camera: Camera, time: datetime) -> None:
    """End what was left open at this time."""
    left = {"camera": camera, "reported": time + TICK, "open": True}
    former = set(Detection.objects.filter(**left).values_list("event", flat=True))
    for table in (*SPELL_TABLES, Detection):
        table.objects.filter(**left).update(open=False)
    events.settle(former)


def forget(camera: Camera, start: datetime, end: datetime) -> None:
    """Remove what was seen in a time. Events that a person acted on stay."""
    cut(camera, start)
    cut(camera, end)
    replace(camera, start + TICK, end + TICK, [])


def drop_straddlers(camera: Camera, start: datetime, end: datetime) -> datetime:
    """Remove the detections that lie only partly in a time. Returns when the last was reported."""
    touching = Detection.objects.during(start + TICK, end).filter(camera=camera)
    straddlers = touching.exclude(start__gte=start - TICK, end__lte=end)
    found = list(straddlers.values_list("event", "reported"))
    straddlers.delete()
    events.settle(event for event, _ in found)
    return max([end, *(reported for _, reported in found if reported)])


def shift(camera: Camera, start: datetime, end: datetime, by: timedelta) -> None:
    """Move what was seen in a time, with its events."""
    cut(camera, start)
    cut(camera, end)
    inside = {"camera": camera, "reported__gt": start + TICK, "reported__lte": end + TICK}
    moved = {field: F(field) + by for field in ("start", "end", "reported")}
    for table in SPELL_TABLES:
        table.objects.filter(**inside).update(**moved)
    whole = Detection.objects.filter(**inside, start__gte=start - TICK)
    former = set(whole.values_list("event", flat=True))
    FrameIndex.objects.filter(detection__in=whole).update(time=F("time") + by)
    whole.update(**moved)
    events.settle(former)


def _when(spell: Spell) -> dict[str, object]:
    return {"start": at(spell.start), "end": at(spell.end), "open": spell.open}
