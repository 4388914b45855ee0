"""Things seen on a table, each with a frame to look at, or to teach from."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from activities.models import ObjectSpell, ObjectTrial
from activities.setup.footage import Frames
from monitoring import spans
from monitoring.facility.models import Camera, ObjectTemplate
from monitoring.facility.privacy import forbidden

MOST_SUGGESTED = 24
MOST_SHOWN = 60
MARGIN = 0.15  # Of the box, on each side: a template is an ordinary crop, background and all.


@dataclass
class Sighting:
    label: str  # Empty for an unknown thing.
    score: float
    start: datetime
    end: datetime
    box: list[float]

    @property
    def at(self) -> int:
        """Its middle is furthest from the hands that brought it and took it."""
        return round((self.start.timestamp() + self.end.timestamp()) / 2)

    @property
    def crop(self) -> str:
        left, top, right, bottom = self.box
        across, down = (right - left) * MARGIN, (bottom - top) * MARGIN
        edges = left - across, top - down, right + across, bottom + down
        return json.dumps([round(min(1, max(0, edge)), 4) for edge in edges])

    @property
    def path(self) -> str:
        left, top, right, bottom = json.loads(self.crop)
        return f"M{left},{top}H{right}V{bottom}H{left}Z"


def stored(camera: Camera, frames: Frames) -> list[Sighting]:
    labels = _labels()
    spells = ObjectSpell.objects.during(frames.chosen.start, frames.chosen.end).filter(
        camera=camera
    )
    return [
        Sighting(labels.get(spell.name, ""), spell.score, spell.start, spell.end, spell.box)
        for spell in spells.order_by("-end")[:MOST_SUGGESTED]
    ][::-1]


def of_trial(trial: ObjectTrial) -> dict[str, Any]:
    labels, room = _labels(), trial.camera.room_id
    found = [
        Sighting(
            labels.get(one["name"], ""),
            one["score"],
            spans.at(one["start"]),
            spans.at(one["end"]),
            one["box"],
        )
        for one in trial.sightings
    ]
    private = forbidden([room], trial.start, trial.end)[room]
    found = [one for one in found if not any(a < one.end and one.start < b for a, b, _ in private)]
    return {
        "sightings": found[:MOST_SHOWN],
        "known": sum(bool(one.label) for one in found),
        "count": len(found),
        "alike": [(labels.get(a, a), labels.get(b, b), score) for a, b, score in trial.look_alikes],
    }


def _labels() -> dict[str, str]:
    return dict(ObjectTemplate.objects.values_list("name", "label"))
