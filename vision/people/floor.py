"""The walking floor, in blocks that each know where the head of someone standing on it is."""

from dataclasses import dataclass, field

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from vision.people import masks
from vision.scene import WalkZone

ROWS, COLUMNS = 24, 24
LEARNING_RATE = 0.05
LEAST_COUNT = 2
FORGET_SECONDS = 7 * 86_400


def _grid(*depth: int) -> np.ndarray:
    return np.zeros((ROWS, COLUMNS, *depth))


@dataclass
class Floor:
    """Places are fractions of the picture. Times are seconds of footage, over all recordings."""

    heads: np.ndarray = field(default_factory=lambda: _grid(2))
    counts: np.ndarray = field(default_factory=_grid)
    stamps: np.ndarray = field(default_factory=_grid)
    # As of the last refinement: the reference head of each block, and NaN off the floor.
    references: np.ndarray = field(default_factory=lambda: _grid(2) * np.nan)

    def step(self, feet: np.ndarray, head: np.ndarray, clock: float) -> None:
        block = _block(feet)
        self.counts[block] += 1
        rate = max(LEARNING_RATE, 1 / self.counts[block])
        self.heads[block] += rate * (head - self.heads[block])
        self.stamps[block] = clock

    def reference(self, feet: np.ndarray) -> np.ndarray | None:
        head = self.references[_block(feet)]
        return None if np.isnan(head[0]) else head

    def refine(self, clock: float) -> None:
        """Forget unused blocks, fill gaps of one block, and drop the blocks left alone."""
        self.counts[clock - self.stamps > FORGET_SECONDS] = 0
        heads = np.where((self.counts >= LEAST_COUNT)[..., None], self.heads, np.nan)
        for view in (heads, heads.swapaxes(0, 1)):
            np.copyto(view[1:-1], (view[:-2] + view[2:]) / 2, where=np.isnan(view[1:-1]))
        clusters = masks.pieces(~np.isnan(heads[..., 0]), smallest=2)
        heads[~np.any([np.zeros((ROWS, COLUMNS), bool), *clusters], axis=0)] = np.nan
        self.references = heads

    def region(self) -> BaseGeometry:
        rows, columns = np.nonzero(~np.isnan(self.references[..., 0]))
        blocks = shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1)).simplify(0)
        return shapely.transform(blocks, lambda corners: corners / (COLUMNS, ROWS))

    def zones(self) -> list[WalkZone]:
        return [
            WalkZone(
                polygon=ring_of(part.exterior),
                holes=list(map(ring_of, part.interiors)),
                confirmed=False,
            )
            for part in shapely.get_parts(self.region())
        ]


def ring_of(ring: shapely.LinearRing) -> list[tuple[float, float]]:
    return [(round(x, 4), round(y, 4)) for x, y in ring.coords[:-1]]


def _block(place: np.ndarray) -> tuple[int, int]:
    x, y = place.tolist()
    return min(max(int(y * ROWS), 0), ROWS - 1), min(max(int(x * COLUMNS), 0), COLUMNS - 1)
