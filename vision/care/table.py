"""Keeps the list of what is on the table. An object is there, gone, or hidden and so not gone."""

from dataclasses import dataclass, field

import numpy as np

from vision.care.items import Item
from vision.care.masks import blobs, bounds, edginess, grow, share
from vision.care.recogniser import Recogniser
from vision.care.surface import Surface, difference
from vision.care.view import DETAIL, LEAST_OBJECT_PIXELS, View
from vision.findings import Findings, ObjectSpell, Step
from vision.geometry import Outline
from vision.video.frame import Frame


@dataclass
class TableState:
    surface: Surface | None = None
    items: list[Item] = field(default_factory=list)
    time: float = 0.0


class Table:
    def __init__(
        self, outline: Outline, recogniser: Recogniser, state: TableState, found: Findings
    ) -> None:
        self._outline, self._recogniser = outline, recogniser
        self._state, self._found = state, found
        self._view: View | None = None
        self.restless = False

    @property
    def decided_until(self) -> float:
        return self._state.time - 5

    def see(self, frame: Frame, cover: np.ndarray) -> list[Step]:
        state = self._state
        view = self._view = self._view or View(self._outline, frame.small.shape)
        state.time, picture = frame.time, view.picture(frame)
        surface = state.surface = state.surface or Surface.of(frame.time, picture)
        picture = surface.see(frame.time, picture)
        intruders, steps = surface.intruders(), []
        for blob in blobs(surface.changed, LEAST_OBJECT_PIXELS):
            if share(blob, intruders) > 0.1 or share(blob, surface.still_for(0.8)) < 0.9:
                continue
            when, before = surface.moment_of_change(blob), surface.rest.copy()
            for item in [item for item in state.items if item.share_in(grow(blob)) > 0.5]:
                item.erase(before)
                self._close(item, when)
                steps.append(Step(time=when, action="taken", name=item.name))
            for mask in blobs(difference(before, picture, 0) & grow(blob), LEAST_OBJECT_PIXELS):
                edges = [edginess(image)[mask > 0].mean() for image in (before, picture)]
                if view.holds(mask) and edges[1] > 1.5 * edges[0]:
                    name, score = self._recogniser.name(view.picture(frame, DETAIL), mask)
                    box = view.in_frame(bounds(mask))
                    state.items.append(Item.cut(name, score, when, box, mask, picture, before))
                    state.items[-1].recognised_at = frame.time
                    steps.append(Step(time=when, action="put_down", name=name))
            surface.accept(picture, grow(blob, 2))
        surface.follow_light(picture, intruders)
        return sorted(steps, key=lambda step: step.time)

    def open_spells(self) -> list[ObjectSpell]:
        return [_spell(item, self._state.time, open=True) for item in self._state.items]

    def forget(self) -> None:
        for item in list(self._state.items):
            self._close(item, self._state.time)
        self._state.surface = None

    def _close(self, item: Item, end: float) -> None:
        self._state.items = [other for other in self._state.items if other is not item]
        self._found.objects.append(_spell(item, end, open=False))


def _spell(item: Item, end: float, open: bool) -> ObjectSpell:
    return ObjectSpell(
        name=item.name,
        start=item.start,
        end=end,
        box=item.box,
        score=item.score,
        open=open,
        recognised_at=item.recognised_at,
    )
