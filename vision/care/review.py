"""Works out what a settled change on the table means: what left, what came, what was disturbed."""

from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.care.closeup import CloseUp, Sighting
from vision.care.items import Item
from vision.care.masks import (
    SQUARE,
    blobs,
    edginess,
    groups,
    grow,
    outline_gain,
    reaches_edge,
    rim_of,
    same_edges,
    share,
    strongest_channel,
    without_threads,
)
from vision.care.surface import Surface, difference, levels
from vision.care.view import LEAST_OBJECT_PIXELS, View
from vision.findings import UNKNOWN_OBJECT

INTACT = 0.8  # Likeness to its remembered look at which an object is where it was.
UNTOUCHED = 0.9
APART_SECONDS = 6  # Stillness that settles a doubt while someone is in view.
SAME_LEVELS = 10
EVIDENCE_LEVELS = (6, 18)  # The faintest part of a shape counts a third as much as the plainest.
RUINED = 0.5
BEHIND_SOMEONE = 0.3  # Of an object.
LEAST_EDGINESS = 20
MOST_SHAPES = 6
FRAGMENT_GAP = 18  # Pixels. The middle of a pale or clear object may not show at all.
DOUBT_MARGIN = 0.02  # Beside a person, a sleeve could pass for something.


@dataclass
class Verdict:
    before: np.ndarray  # The table without the objects that are no longer in their places.
    clear: bool
    gone: list[Item] = field(default_factory=list)
    hidden: list[Item] = field(default_factory=list)
    # In place but altered, as a meal is. Each has a mask of whoever is in front of it.
    disturbed: dict[Item, np.ndarray] = field(default_factory=dict)
    arrived: list[Sighting] = field(default_factory=list)
    vacated: list[np.ndarray] = field(default_factory=list)  # By something never listed.


@dataclass
class Review:
    view: View
    surface: Surface
    items: list[Item]
    picture: np.ndarray
    people: np.ndarray
    cover: np.ndarray  # Where the people watcher sees someone.
    close_up: Callable[[list[Item]], CloseUp]  # Told which objects may only have shifted.

    def in_clear_view(self, area: np.ndarray) -> Verdict:
        """Nobody is near, so whatever is there now is the whole truth."""
        verdict, displaced = self._begin(area, clear=True)
        for shape in self._shapes(area, displaced, verdict.before, gap=FRAGMENT_GAP):
            if same_edges(verdict.before, self.picture, shape) > INTACT:
                continue  # Only the light on it changed.
            outline = outline_gain(verdict.before, self.picture, rim_of(shape))
            detailed = np.count_nonzero((edginess(self.picture) > LEAST_EDGINESS) & shape)
            if outline < 0.6 and all(item.share_in(shape) < 0.3 for item in displaced):
                verdict.vacated += [shape] if self.view.holds(shape) else []
                if detailed > 2 * LEAST_OBJECT_PIXELS:
                    verdict.arrived += self._uncovered(shape, displaced)
            elif detailed > LEAST_OBJECT_PIXELS / 2:
                sightings = self._name(shape, displaced, verdict, True)
                if outline > 1.3 or any(sighting.match.known for sighting in sightings):
                    verdict.arrived += sightings
        for item in self.items:
            if item not in displaced and item.share_in(grow(area, 2)) > 0:
                item.remember(self.picture, self._in_the_way(area))
        for item in displaced:
            behind_a_stranger = any(
                not seen.match.known
                and item.share_in(seen.mask) > 0.8
                and seen.mask.sum() > 2.5 * item.shape.sum()
                for seen in verdict.arrived
            )
            (verdict.hidden if behind_a_stranger else verdict.gone).append(item)
        return verdict

    def beside_someone(self, area: np.ndarray, fresh: np.ndarray, search: bool) -> Verdict:
        """Only proof counts: a known object in view, or bare table where one stood."""
        verdict, displaced = self._begin(area, clear=False)
        sightings = []
        for shape in self._shapes(area, displaced, verdict.before, gap=6)[:MOST_SHAPES]:
            rim = grow(shape, 3) - grow(shape)
            if (
                share(shape, fresh) > 0.1
                and share(rim, self.surface.changed) < 0.15
                and self.surface.seconds_still(shape | rim) > 1
                and not reaches_edge(shape)
                and self.view.holds(shape)
            ):
                sightings += self._name(shape, displaced, verdict, False)
        if search:
            sightings += self._uncovered(area, displaced)
        for seen in sightings:
            if (
                seen.match.margin > DOUBT_MARGIN
                and self._is_new(seen, displaced)
                and all(share(seen.mask, other.mask) < 0.4 for other in verdict.arrived)
                and share(seen.mask, self.surface.still_for(1)) > 0.9
                and same_edges(verdict.before, self.picture, seen.mask) < INTACT
                and not any(self._is_a_corner_of(item, seen) for item in displaced)
            ):
                verdict.arrived.append(seen)
        for item in displaced:
            replaced = any(item.share_in(seen.mask) > 0.4 for seen in verdict.arrived)
            bare = replaced or self._is_bare(item.mask(area), verdict.before)
            (verdict.gone if bare else verdict.hidden).append(item)
        return verdict

    def _begin(self, area: np.ndarray, clear: bool) -> tuple[Verdict, list[Item]]:
        """Finds the objects that are no longer seen in their places."""
        verdict, displaced = Verdict(self.surface.rest.copy(), clear), []
        near, altered = grow(area, 2), grow(self.surface.changed)
        for item in reversed(self.items):  # The latest may stand in front of the others.
            if item.share_in(near) < 0.05 and not (item.glimpsed and item.share_in(grow(near, 3))):
                continue
            if clear and item.share_in(self._in_the_way(area)) > BEHIND_SOMEONE:
                continue  # The clear place only touches it. It is judged when they have passed.
            if not (clear and item.glimpsed):
                likeness = item.likeness(self.picture)
                if likeness > INTACT:
                    item.hidden_since = None
                    continue
                mostly = item.share_in(altered) > 0.7 or (clear and likeness < RUINED)
                if not mostly and item.likeness(self.picture, altered) > INTACT:
                    continue  # Partly hidden, or partly altered.
            lit_like = verdict.before if item.hidden_since is None else self.picture
            item.erase(verdict.before, lit_like)
            displaced.append(item)
        return verdict, displaced

    def _shapes(
        self, area: np.ndarray, displaced: list[Item], before: np.ndarray, gap: int
    ) -> list[np.ndarray]:
        """What differs from the table as it would be without the displaced objects."""
        area = np.max([area, *(item.mask(area) for item in displaced)], axis=0)
        differs = difference(before, self.picture)
        sure = differs & area
        others = grow(differs & (1 - grow(area, 2)) & self.people)
        for item in self.items:
            if item not in displaced:
                others |= item.mask(area)
        faint = difference(before, self.picture, keen=True) & grow(sure, 8) & (1 - others)
        traced = np.zeros_like(sure)
        for piece in blobs(faint | cv2.erode(sure, SQUARE), 4):
            if np.count_nonzero(piece & sure) >= 6 and share(piece, self.view.above) > 0.25:
                traced |= piece
        return [
            without_threads(shape)
            for shape in groups(traced, gap)
            if shape.sum() >= LEAST_OBJECT_PIXELS and (shape & self.view.table).any()
        ]

    def _name(
        self, shape: np.ndarray, displaced: list[Item], verdict: Verdict, thorough: bool
    ) -> list[Sighting]:
        """What a shape holds, unless it is only a change to an object that is still there."""
        for item in self.items:
            known = item.name != UNKNOWN_OBJECT
            if known and item not in displaced and share(shape, grow(item.mask(shape), 3)) > 0.7:
                hidden = self._in_the_way(shape)
                altered = item.likeness_at_best(self.picture, hidden) < UNTOUCHED
                if altered and self._is_not_a_person(shape):
                    verdict.disturbed.setdefault(item, hidden)
                return []
        evidence = np.clip(self._gap(verdict.before), *EVIDENCE_LEVELS) * shape
        sightings = self.close_up(displaced).name_each(evidence, thorough)
        return [seen for seen in sightings if self.view.holds(seen.mask)]

    def _uncovered(self, area: np.ndarray, displaced: list[Item]) -> list[Sighting]:
        found = self.close_up(displaced).search(area & self.view.surroundings, most_misses=2)
        return [seen for seen in found if self._is_new(seen, displaced)]

    def _is_new(self, seen: Sighting, displaced: list[Item]) -> bool:
        known = [item for item in self.items if item.name != UNKNOWN_OBJECT]
        standing = [item.mask(seen.mask) for item in known if item not in displaced]
        return self.view.holds(seen.mask) and all(
            max(share(seen.mask, mask), share(mask, seen.mask)) < 0.4 for mask in standing
        )

    def _is_a_corner_of(self, item: Item, seen: Sighting) -> bool:
        """What still shows of an object behind someone is not another object."""
        within = share(seen.mask, grow(item.mask(seen.mask), 3)) > 0.7
        return within and item.share_in(self._in_the_way(seen.mask)) > BEHIND_SOMEONE

    def _in_the_way(self, judged: np.ndarray) -> np.ndarray:
        """People outside the place being judged. An arm is no change to the object behind it."""
        return grow(self.people & self.surface.changed & (1 - grow(judged, 2)), 2)

    def _gap(self, before: np.ndarray) -> np.ndarray:
        return strongest_channel(cv2.absdiff(levels(before), levels(self.picture)))

    def _is_not_a_person(self, place: np.ndarray) -> bool:
        """A plain tunic can pass for a plain table, but does not keep still for long."""
        return (
            share(place, self.people) < 0.3
            or self.surface.seconds_still(grow(place, 3)) >= APART_SECONDS
        )

    def _is_bare(self, place: np.ndarray, before: np.ndarray) -> bool:
        if share(place, self.surface.still_for(1)) < 0.95:
            return False
        if share(place, difference(before, self.picture)) > 0.15:
            return False
        return share(place, self.people) < 0.3 or (
            self._is_not_a_person(place)
            and share(grow(place, 6) - grow(place, 3), self.cover) < 0.5
            and float(np.median(self._gap(before)[place > 0])) <= SAME_LEVELS
        )
