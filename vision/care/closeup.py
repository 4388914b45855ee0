"""A close look at one picture of the table: what is this shape, and what lies in this area?"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from vision.care.colour import is_grey
from vision.care.cutout import Cutout
from vision.care.enrolment import unit_patches
from vision.care.masks import (
    blobs,
    bounds,
    grow,
    hull,
    in_grey,
    share,
    snap_to_edges,
    split,
    window,
)
from vision.care.recogniser import Match, Recogniser
from vision.care.view import LEAST_OBJECT_PIXELS
from vision.findings import UNKNOWN_OBJECT

SEARCH_PATCHES = 280  # For the whole view. A smaller area gets fewer, though finer, patches.
LEAST_HEAT = 0.45
SEARCH_MARGIN = 0.03  # The best of many tries flatters a stranger.
PLAINLY_ONE = 0.14
PLAINLY_A_STRANGER = -0.16
CLOSE_MISS = -0.08
SURE = 0.1
GAP, WAIST = 0.2, 0.55  # How much of a shape a cut may cross; see `split`.

Leanings = Callable[[np.ndarray], dict[str, float]]


@dataclass(frozen=True, eq=False)
class Sighting:
    mask: np.ndarray
    match: Match


def _unless_a_piece(part: Sighting, best: Sighting, whole: Sighting) -> Sighting:
    """The foot of a bottle can pass for a meter, though less well than it all does for a bottle."""
    match = part.match
    other = match.known and match.name != best.match.name and match.margin < whole.match.margin
    if other and (grow(part.mask, 2) & best.mask).any():
        return Sighting(part.mask, Match(UNKNOWN_OBJECT, match.score, CLOSE_MISS))
    return part


def _only_an_end(parts: list[Sighting], whole: Sighting) -> bool:
    """With no colour to tell by, the end of a tray can look more like a tray than all of it."""
    known = [part for part in parts if part.match.known]
    alike = {part.match.name for part in known} == {whole.match.name}
    return alike and sum(part.mask.sum() for part in known) < whole.mask.sum() / 2


class CloseUp:
    """Masks are at the view's working size. The picture spans the same view, at any size."""

    def __init__(
        self, picture: np.ndarray, recogniser: Recogniser, leanings: Leanings | None = None
    ) -> None:
        self._grey = is_grey(picture)
        self._picture = in_grey(picture) if self._grey else picture
        self._recogniser, self._leanings = recogniser, leanings

    def name(self, mask: np.ndarray, turning: bool = True) -> Sighting:
        cutout = Cutout.of(self._picture, mask)
        leanings = self._leanings(mask) if self._leanings else {}
        match = self._recogniser.match(cutout, self._grey, leanings, turning)
        return Sighting(hull(mask), match)

    def name_each(self, evidence: np.ndarray, thorough: bool, depth: int = 3) -> list[Sighting]:
        """Name a shape, or the several objects that touch in it. See `split` for `evidence`."""
        mask = np.minimum(evidence, 1)
        whole = self.name(mask)
        margin = whole.match.margin
        if depth and margin < PLAINLY_ONE:
            halves, needed = split(evidence, GAP), max(margin + SEARCH_MARGIN, 0)
            if not halves and margin > PLAINLY_A_STRANGER:
                # With no gap to vouch for the cut, a piece of a stranger must not pass.
                halves, needed, depth = split(evidence, WAIST), max(margin, 0.02) + SEARCH_MARGIN, 1
            parts = [
                seen
                for half in halves
                if half.sum() >= LEAST_OBJECT_PIXELS
                for seen in self.name_each(half * evidence, thorough=False, depth=depth - 1)
            ]
            parts = self._rejoined(parts) if len(parts) > 2 else parts
            best = max(parts, key=lambda part: part.match.margin, default=None)
            parts = [_unless_a_piece(part, best, whole) for part in parts] if best else []
            several = len({p.match.name for p in parts if p.match.margin > SEARCH_MARGIN}) > 1
            # Both halves of one object may pass for it, so twins must each beat the whole.
            twins = [p.match.margin for p in parts if best and p.match.name == best.match.name]
            if self._grey and _only_an_end(parts, whole):
                return [whole]
            if best and (several or min(twins) > needed):
                # A scrap beside a known object is its shadow or its reflection.
                least = best.mask.sum() / 4
                return [p for p in parts if p.mask.sum() > least or p.match.margin > SURE / 2]
        if thorough and CLOSE_MISS < whole.match.margin < SEARCH_MARGIN:
            parts = [
                part
                for part in self.search(mask, most_misses=1)
                if part.match.margin > whole.match.margin + SEARCH_MARGIN
                and share(part.mask, whole.mask) > 0.6
            ]
            if parts:
                left = mask & (1 - grow(np.max([part.mask for part in parts], axis=0), 3))
                rest = blobs(left, max(2 * LEAST_OBJECT_PIXELS, int(mask.sum()) // 4))
                return parts + [self.name(blob) for blob in rest]
        return [whole]

    def _rejoined(self, parts: list[Sighting]) -> list[Sighting]:
        """Undo a cut that went through an object: its halves score less than it does."""
        for first, second in combinations(parts, 2):
            doubtful = min(first.match.margin, second.match.margin) < SEARCH_MARGIN
            if doubtful and (grow(first.mask, 10) & second.mask).any():
                joined = self.name(first.mask | second.mask, turning=False)
                if joined.match.margin > max(first.match.margin, second.match.margin, 0):
                    return [joined, *(part for part in parts if part not in (first, second))]
        return parts

    def search(self, area: np.ndarray, most_misses: int = 3) -> list[Sighting]:
        """Find enrolled objects in an area with no outline to go by, as in the first frame."""
        if not self._recogniser.objects or not area.any():
            return []
        heats = self._heat(area)
        picture = cv2.resize(self._picture, area.shape[::-1], interpolation=cv2.INTER_AREA)
        found: list[Sighting] = []
        untried = area.copy()
        while most_misses:
            kind, row, column = np.unravel_index((heats * untried).argmax(), heats.shape)
            peak = heats[kind, row, column] * untried[row, column]
            if peak < LEAST_HEAT:
                break
            seen = self._best_outline(picture, heats[kind] / peak, (int(row), int(column)))
            untried &= 1 - grow(seen.mask, 5)
            cv2.circle(untried, (int(column), int(row)), 5, (0,), -1)
            if seen.match.margin < SEARCH_MARGIN or not self._add(seen, found):
                most_misses -= 1
        return found

    def _add(self, seen: Sighting, found: list[Sighting]) -> bool:
        """Add a find, unless it is more of an earlier one."""
        for number, old in enumerate(found):
            overlap = max(share(seen.mask, old.mask), share(old.mask, seen.mask))
            touches = old.match.name == seen.match.name and (grow(seen.mask, 2) & old.mask).any()
            if overlap > 0.3 or touches:
                joined = self.name(old.mask | seen.mask, turning=False)
                best = max(old, seen, joined, key=lambda sighting: sighting.match.margin)
                if overlap > 0.3 or best is joined:
                    found[number] = best
                    return False
        found.append(seen)
        return True

    def _heat(self, area: np.ndarray) -> np.ndarray:
        """For each enrolled object, how much each pixel around the area looks like part of it."""
        rect = bounds(grow(area, 8))
        zoom = self._picture.shape[1] / area.shape[1]
        left, top, right, bottom = (round(edge * zoom) for edge in rect)
        width, height = rect[2] - rect[0], rect[3] - rect[1]
        patches = SEARCH_PATCHES * (width * height / area.size) ** 0.6
        step = math.sqrt(width * height / patches)
        rows, columns = max(2, round(height / step)), max(2, round(width / step))
        part = self._picture[top:bottom, left:right]
        part = cv2.convertScaleAbs(part, alpha=175 / max(float(np.percentile(part, 85)), 70))
        seen = unit_patches(part, self._recogniser.network, rows, columns)
        templates = self._recogniser.templates(self._grey)
        heats = np.zeros((len(templates), *area.shape), np.float32)
        for heat, views in zip(heats, templates.values(), strict=True):
            known = [view.description for view in views]
            inside = np.vstack([k.patches[k.weights > k.weights.max() / 2] for k in known])
            outside = np.vstack([k.patches[k.weights == k.weights.min()] for k in known])
            likeness, plainness = ((seen @ part.T).max(axis=1) for part in (inside, outside))
            likeness -= np.maximum(plainness - likeness, 0)
            heat[window(rect)] = cv2.resize(likeness.reshape(rows, columns), (width, height))
        return heats

    def _best_outline(
        self, picture: np.ndarray, heat: np.ndarray, seed: tuple[int, int]
    ) -> Sighting:
        """Try the warm patch around a seed at a few levels: it may spill over, or fall short."""
        tried: list[Sighting] = []
        for level in (0.62, 0.8):
            _, labels = cv2.connectedComponents((heat > level).view(np.uint8))
            warm = (labels == labels[seed]).view(np.uint8)
            around = window(bounds(grow(warm, 8)))
            mask = np.zeros_like(warm)
            mask[around] = snap_to_edges(
                picture[around].copy(),
                sure=(warm & (heat > 0.93))[around] > 0,
                likely=warm[around] > 0,
                possible=grow(warm, 4)[around] > 0,
            )
            solid = blobs(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((3, 3))), 8)
            tried.append(self.name(grow(solid[0]) if solid else warm, turning=not tried))
            if not tried[0].match.margin > CLOSE_MISS or tried[-1].match.margin > SURE:
                break
        return max(tried, key=lambda sighting: sighting.match.margin)
