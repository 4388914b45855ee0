"""What this table has taught us: which objects are due back, and how large each looks on it."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from statistics import median

import cv2
import numpy as np

RETURN_SECONDS = 45 * 60
RETURN_BONUS = 0.015
SIZE_SLACK = 0.2  # As a logarithm. Near and far edge, or a turn, change a length this much.
SIZE_BONUS, SIZE_PENALTY = 0.01, 0.05
SIZES_KEPT = 5


@dataclass
class Expectation:
    left: dict[str, float] = field(default_factory=dict)  # When each kind was last taken.
    lengths: dict[str, list[float]] = field(default_factory=dict)

    def note_size(self, name: str, mask: np.ndarray) -> None:
        self.lengths[name] = [*self.lengths.get(name, []), _length(mask)][-SIZES_KEPT:]

    def leanings(self, time: float, shifted: Collection[str], mask: np.ndarray) -> dict[str, float]:
        """What to add to each object's score for this shape. Enough only to settle a doubt."""
        due = [name for name, left in self.left.items() if time - left < RETURN_SECONDS]
        leanings = dict.fromkeys(due, RETURN_BONUS) | dict.fromkeys(shifted, 2 * RETURN_BONUS)
        for name, lengths in self.lengths.items():
            misfit = max(0, abs(math.log(_length(mask) / median(lengths))) - SIZE_SLACK)
            leanings[name] = leanings.get(name, 0) + max(SIZE_BONUS - misfit / 4, -SIZE_PENALTY)
        return leanings


def _length(mask: np.ndarray) -> float:
    return 1 + 2 * float(cv2.minEnclosingCircle(cv2.findNonZero(mask))[1])
