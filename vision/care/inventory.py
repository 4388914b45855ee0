"""The list of what is on the table. An object is there, gone, or hidden and so not gone."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from vision.care.closeup import Sighting
from vision.care.expectation import Expectation
from vision.care.items import Item
from vision.care.masks import blobs, bounds, grow, share, window
from vision.care.review import INTACT, Review, Verdict
from vision.care.view import View
from vision.findings import UNKNOWN_OBJECT, ObjectSpell, Step

LONGEST_HIDDEN_SECONDS = 60 * 60
SLIDE_SECONDS = 3  # Gone from here and seen there within this: it never left the table.
MOST_ITEMS = 24
TELLING_MARGIN = 0.04


@dataclass
class Inventory:
    items: list[Item] = field(default_factory=list)
    since: float = 0.0
    expectation: Expectation = field(default_factory=Expectation)

    def begin(
        self,
        time: float,
        present: list[Sighting],
        view: View,
        picture: np.ndarray,
        cover: np.ndarray,
    ) -> None:
        self.since = time
        for seen in present[:MOST_ITEMS]:
            self.items.append(_item(seen, time, view, picture, None))
            if _stands_alone(seen.mask, cover):
                self.items[-1].recognised_at = time

    def clear(self, time: float) -> list[ObjectSpell]:
        spells = [item.spell(time) for item in self.items]
        self.items.clear()
        return spells

    def without_objects(self, cover: np.ndarray) -> np.ndarray:
        """The people watcher may mark an object, or the place it left, but a person is larger."""
        if not self.items or not cover.any():
            return cover
        places = grow(np.max([item.mask(cover) for item in self.items], axis=0), 4)
        for blob in blobs(cover, 0):
            if share(blob, places) > 0.8:
                cover = cover & (1 - blob)
        return cover

    def give_up_on_hidden(self, time: float) -> list[ObjectSpell]:
        lost = [
            item
            for item in self.items
            if item.hidden_since is not None and time - item.hidden_since > LONGEST_HIDDEN_SECONDS
        ]
        self.items[:] = [item for item in self.items if item not in lost]
        return [item.spell(item.hidden_since or item.start) for item in lost]

    def update(
        self, verdict: Verdict, missed: list[Sighting], review: Review
    ) -> tuple[list[ObjectSpell], list[Step]]:
        """Apply a verdict. `missed` were there all along, and are noticed only as they leave."""
        view, surface, picture = review.view, review.surface, review.picture
        spells, steps = [], []
        unlisted = [_item(seen, self.since, view, surface.rest, picture) for seen in missed]
        gone = {
            item: surface.moment_of_change(item.mask(picture)) for item in verdict.gone + unlisted
        }
        settled = [grow(item.mask(picture), 2) for item in gone]
        self.items[:] = [item for item in self.items if item not in gone]
        for item, hidden in verdict.disturbed.items():
            shown = item.mask(picture) & (1 - hidden)
            when = surface.moment_of_change(shown)
            steps.append(Step(time=when, action="moved", name=item.name))
            item.remember(picture, hidden)
            settled.append(shown)
        for seen in verdict.arrived:
            when = surface.moment_of_change(seen.mask)
            # Amid a wider change, what was there before was not the table either.
            amid = share(grow(seen.mask, 5) - grow(seen.mask, 3), surface.changed) > 0.6
            item = _item(seen, when, view, picture, None if amid else verdict.before)
            if verdict.clear and seen.match.margin > TELLING_MARGIN:
                self.expectation.note_size(item.name, seen.mask)
            item.glimpsed = not verdict.clear
            if verdict.clear or _stands_alone(seen.mask, surface.changed | review.cover):
                item.recognised_at = surface.time
            earlier = _same_object(item, seen.mask, gone)
            if earlier:
                item.start = earlier.start
                del gone[earlier]
            if not earlier or earlier.likeness(picture) < INTACT:
                action: Literal["moved", "put_down"] = "moved" if earlier else "put_down"
                steps.append(Step(time=when, action=action, name=item.name))
            self.items.append(item)
            settled.append(grow(seen.mask, 2))
        for item, when in gone.items():
            self.expectation.left[item.name] = when = max(when, item.start)
            spells.append(item.spell(when))
            steps.append(Step(time=when, action="taken", name=item.name))
        for mask in settled:
            surface.accept(picture, mask)
        while len(self.items) > MOST_ITEMS:  # The oldest strangers first.
            oldest = min(self.items, key=lambda item: (item.name != UNKNOWN_OBJECT, item.start))
            self.items.remove(oldest)
            spells.append(oldest.spell(surface.time))
        return spells, steps


def _item(
    seen: Sighting, start: float, view: View, picture: np.ndarray, before: np.ndarray | None
) -> Item:
    box = view.in_frame(bounds(seen.mask))
    return Item.cut(seen.match.name, seen.match.score, start, box, seen.mask, picture, before)


def _stands_alone(mask: np.ndarray, others: np.ndarray) -> bool:
    """Its box may be shown unblurred, so it must hold no part of anyone."""
    return not (others & (1 - grow(mask, 3)))[window(bounds(mask))].any()


def _same_object(item: Item, mask: np.ndarray, gone: dict[Item, float]) -> Item | None:
    """The departed object, if any, that was only shifted to become this one."""
    shifted = [
        old
        for old, when in gone.items()
        if old.name == item.name
        and (old.share_in(mask) > 0.3 or abs(when - item.start) <= SLIDE_SECONDS)
    ]
    return min(shifted, key=lambda old: math.dist(old.box, item.box), default=None)
