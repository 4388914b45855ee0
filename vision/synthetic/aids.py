"""What a frail resident's room holds besides furniture: a wheelchair, and a mat by the bed."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from vision.synthetic.canvas import Canvas, Colour, Limb, Vector, turned
from vision.synthetic.room import BED_X, BED_Z, grain

WHEELCHAIR_SEAT = 0.48
_TYRE, _STEEL, _CANVAS = (34, 32, 32), (196, 192, 188), (70, 44, 36)

Stand = tuple[float, float, float]  # x, z and heading.


def draw_mat(canvas: Canvas) -> None:
    left, right, far, near = BED_X[0] - 0.3, BED_X[1] - 0.2, BED_Z[0] - 0.05, BED_Z[0] - 1.05
    corners = [(left, 0.04, far), (right, 0.04, far), (right, 0.04, near), (left, 0.04, near)]
    canvas.panel(corners, grain((150, 96, 52), 0.04, (6, 10)))


@lru_cache(maxsize=2)
def wheelchair(stand: Stand) -> list[Limb]:
    limbs: list[Limb] = []

    def tube(points: list[Vector], radius: float, colour: Colour) -> None:
        placed = np.array(points) @ turned(stand[2]).T + (stand[0], 0, stand[1])
        limbs.extend(
            Limb(*ends, (radius,), lambda *_: np.array(colour)) for ends in pairwise(placed)
        )

    def wheel(x: float, z: float, radius: float) -> list[Vector]:
        angles = np.linspace(0, 2 * np.pi, 13)
        return [(x, radius * (1 + np.sin(it)), z + radius * np.cos(it)) for it in angles]

    for x in (-0.29, 0.29):
        rim = wheel(x, -0.1, 0.3)
        tube(rim, 0.022, _TYRE)
        tube(wheel(x, 0.36, 0.08)[::3], 0.025, _TYRE)
        for spoke in (0, 2, 4):
            tube([rim[spoke], rim[spoke + 6]], 0.008, _STEEL)
        frame = [(0.95, -0.38), (0.95, -0.24), (0.44, -0.2), (0.44, 0.32), (0.1, 0.46), (0.1, 0.6)]
        tube([(0.85 * x, y, z) for y, z in frame], 0.016, _STEEL)
        tube([(x, 0.7, -0.2), (x, 0.7, 0.16)], 0.028, _TYRE)
    for step in np.linspace(0, 1, 6):
        for y, z in ((WHEELCHAIR_SEAT - 0.04, 0.44 * step - 0.18), (0.55 + 0.34 * step, -0.22)):
            tube([(-0.2, y, z), (0.2, y, z)], 0.045, _CANVAS)
    return limbs
