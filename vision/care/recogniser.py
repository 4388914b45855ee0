"""Names an object by fusing correlation filters, colour and the network, or calls it unknown."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from vision.care import filters
from vision.care.cutout import Cutout
from vision.care.enrolment import Description, Template, describe, enrol
from vision.findings import UNKNOWN_OBJECT
from vision.network import Network
from vision.scene import EnrolledObject

WORTH_TURNING = 0.06  # A match this nearly good enough is tried again at each quarter turn.
TURNING_PENALTY = 0.015  # Four tries flatter a stranger too.
USUAL_AGREEMENT = 0.8
STRICTNESS = (-0.025, 0.02)
ALIKE_MARGIN = 0.04


@dataclass(frozen=True)
class Fusion:
    """The weight of each score, and what their sum must reach."""

    network: float = 0.6
    colour: float = 0.2
    filters: float = 0.2
    least: float = 0.635
    least_in_grey: float = 0.675  # Higher, as everything has the right colour there.


@dataclass(frozen=True)
class Match:
    name: str
    score: float
    margin: float  # Above what a known object must reach.

    @property
    def known(self) -> bool:
        return self.name != UNKNOWN_OBJECT


class Recogniser:
    def __init__(
        self, objects: list[EnrolledObject], network: Network, fusion: Fusion | None = None
    ) -> None:
        self.objects, self.network, self._fusion = objects, network, fusion or Fusion()
        self._strictnesses: dict[tuple[str, bool], float] = {}

    def templates(self, grey: bool) -> dict[str, list[Template]]:
        return {
            thing.name: [enrol(path, self.network, grey) for path in thing.pictures]
            for thing in self.objects
        }

    def match(self, cutout: Cutout, grey: bool, leanings: dict[str, float], turning: bool) -> Match:
        """In `grey` footage the objects are compared with grey copies of their pictures."""
        if not self.objects:
            return Match(UNKNOWN_OBJECT, 0.0, -1.0)
        least = self._fusion.least_in_grey if grey else self._fusion.least
        templates, spectrum = self.templates(grey), filters.spectrum(cutout)
        needed = {
            name: least + self._strictness(name, views, grey) - leanings.get(name, 0)
            for name, views in templates.items()
        }
        best = (-1.0, 0.0, UNKNOWN_OBJECT)
        for turns in range(4 if turning else 1):
            seen = describe(cutout.turned(turns), self.network)
            for name, views in templates.items():
                score = self.score(seen, spectrum, views) - TURNING_PENALTY * (turns > 0)
                best = max(best, (score - needed[name], score, name))
            if not -WORTH_TURNING < best[0] < 0:
                break
        margin, score, name = best
        return Match(name if margin >= 0 else UNKNOWN_OBJECT, score, margin)

    def _strictness(self, name: str, views: list[Template], grey: bool) -> float:
        """Ask less of an object whose own pictures differ, as trays do, and more of the rest."""
        if len(views) < 2 or not self._fusion.network:
            return 0.0
        if (name, grey) not in self._strictnesses:
            agreement = np.mean(
                [
                    self.score(view.description, view.spectrum, views[:n] + views[n + 1 :])
                    for n, view in enumerate(views[:8])
                ]
            )
            self._strictnesses[name, grey] = float(
                np.clip((agreement - USUAL_AGREEMENT) / 3, *STRICTNESS)
            )
        return self._strictnesses[name, grey]

    def score(self, seen: Description, spectrum: np.ndarray, views: list[Template]) -> float:
        # Patch by patch and in both directions: rearranged contents match, a mere part does not.
        alike = [seen.patches @ view.description.patches.T for view in views]
        explained = np.hstack(alike).max(axis=1) @ seen.weights
        present = max(
            pairs.max(axis=0) @ view.description.weights
            for pairs, view in zip(alike, views, strict=True)
        )
        colours = max(seen.palette @ view.description.palette for view in views)
        peak = max(filters.peak(view.filters, spectrum) for view in views)
        fusion = self._fusion
        return float(
            fusion.network * (explained + present) / 2
            + fusion.colour * colours
            + fusion.filters * peak
        )


def look_alikes(objects: list[EnrolledObject], network: Network) -> list[tuple[str, str, float]]:
    """Pairs of objects that could be taken for each other, the most alike first."""
    recogniser = Recogniser(objects, network)
    templates = recogniser.templates(grey=False)

    def passes_for(name: str, other: str) -> float:
        return max(
            recogniser.score(view.description, view.spectrum, templates[other])
            for view in templates[name]
        )

    pairs = [(a, b, max(passes_for(a, b), passes_for(b, a))) for a, b in combinations(templates, 2)]
    alike = [pair for pair in pairs if pair[2] >= Fusion().least + ALIKE_MARGIN]
    return sorted(alike, key=lambda pair: -pair[2])
