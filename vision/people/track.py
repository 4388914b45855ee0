"""One person, followed by silhouette between the network's looks."""

import math
from dataclasses import dataclass, field

import numpy as np

from vision.findings import Concern, Fall, Posture
from vision.geometry import Box, Point
from vision.people import masks
from vision.people.evidence import Evidence
from vision.people.probe import STANCES
from vision.people.sitting import Sitting
from vision.people.zones import Lesson, Rest

MOST_LOOKS = 6
POSTURE_OF: dict[str, Posture] = {
    "walk": "walk",
    "sit": "sit",
    "bend": "bend",
    "slump": "sit",
    "lie": "lie",
}


@dataclass(eq=False)
class Track:
    evidence: Evidence
    mask: np.ndarray  # The latest silhouette.
    body: np.ndarray  # The person at the last look that found them.
    stature: float
    looked: float
    stirred: float  # When they last moved.
    proven: bool  # They have moved, which a coat or a cushion never does.
    trace: np.ndarray | None = None  # The last sizeable silhouette since that look.
    colours: np.ndarray | None = None  # Of the body's pixels, in someone seated or down.
    looked_box: Box = (0, 0, 1, 1)
    stir: float = 0  # Movement since the last look, in body areas.
    belief: np.ndarray = field(default_factory=lambda: np.zeros(len(STANCES)))
    weight: float = 0  # The looks behind the belief, which fade as the person moves.
    agreeing: int = 0  # Looks in a row with the same stance.
    down_looks: int = 0
    misses: int = 0
    confidence: float = 0
    hips: Point = (0, 0)
    human_looks: int = 0  # Those that showed a head or legs.
    roamed: Box | None = None  # Around everywhere that they have been.
    whole: bool = False  # Head and feet were both in view.
    trailing: bool = False  # At the last look they were at the picture's edge, with no head.
    upright_top: float | None = None  # The top of the head when they last stood, or sat steadily.
    sitting: Sitting | None = None
    rest: Rest | None = None
    lesson: Lesson | None = None  # What this sitting has taught.
    crowded: float | None = None  # When someone else last touched the silhouette.
    screened: bool = False  # At rest, with another touching the silhouette.
    hidden: float | None = None  # Since when they have been out of sight.
    down: float | None = None  # Since when they have been on the floor.
    up: float | None = None
    fall: Fall | None = None
    concern: Concern | None = None

    @property
    def person(self) -> int:
        return self.evidence.person

    @property
    def stance(self) -> str:
        return STANCES[int(self.belief.argmax())]

    @property
    def posture(self) -> Posture:
        return POSTURE_OF[self.stance]

    @property
    def low(self) -> float:
        """The belief that they are lying, or seated as on a floor."""
        return float(self.belief[STANCES.index("slump") :].sum())

    @property
    def is_human(self) -> bool:
        """A heap can pass for someone lying in one look, but it never stood or sat."""
        return self.human_looks >= (2 if self.upright_top is None else 1)

    @property
    def place(self) -> Point:
        x, y = (masks.middle(self.body) / self.body.shape[::-1]).round(3).tolist()
        return x, y

    @property
    def reshaped(self) -> bool:
        """Whether the silhouette has changed by more than walking changes it."""
        now, then = masks.box_of(self.mask), self.looked_box
        heights = [box[3] - box[1] + 2 for box in (now, then)]
        widening = abs((now[2] - now[0]) - (then[2] - then[0])) / self.stature
        return abs(math.log(heights[0] / heights[1])) > 0.16 or widening > 0.35

    @property
    def undecided(self) -> bool:
        """Whether another look might change the answer to: are they down?"""
        return 0.2 < self.low < 0.8 and self.weight < MOST_LOOKS - 1

    def is_crowded(self, now: float, within: float = 0) -> bool:
        return self.crowded is not None and now - self.crowded <= within

    def believe(self, stances: np.ndarray) -> None:
        before = self.stance
        self.weight = min(self.weight * math.exp(-2.5 * self.stir), MOST_LOOKS - 1) + 1
        self.belief = self.belief + (stances - self.belief) / self.weight
        self.agreeing = self.agreeing + 1 if self.stance == before else 1
        self.down_looks = self.down_looks + 1 if self.low > 0.5 else 0

    def assume(self, stance: str) -> None:
        self.belief, self.weight = np.equal(STANCES, stance).astype(float), 0
