"""A pinhole camera and a depth-buffered picture. Metres: x is right, y is up and z is away."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

WIDTH, HEIGHT = 640, 360
FOCAL_PX = 430.0
EYE = np.array([0.0, 2.5, 0.0])
_TILT = math.radians(26)
# Rows: the picture's right, its down, and the line of sight.
VIEW = np.array(
    [[1, 0, 0], [0, -math.cos(_TILT), -math.sin(_TILT)], [0, -math.sin(_TILT), math.cos(_TILT)]]
)
SUN = np.array([0.42, 0.76, -0.5])

Colour = tuple[int, int, int]  # Blue, green, red.
Vector = Sequence[float] | np.ndarray
# Colours for a limb's pixels, from how far along it they lie and which way they face in the room.
Dye = Callable[[np.ndarray, np.ndarray], np.ndarray]


def project(points: Sequence[Vector] | np.ndarray) -> np.ndarray:
    """Rows of column, row and depth."""
    seen = (np.asarray(points, float) - EYE) @ VIEW.T
    seen[:, :2] = seen[:, :2] * FOCAL_PX / seen[:, 2:] + (WIDTH / 2, HEIGHT / 2)
    return seen


def fractions(points: Sequence[Vector] | np.ndarray) -> list[tuple[float, float]]:
    places = (project(points)[:, :2] / (WIDTH, HEIGHT)).clip(0, 1).round(3)
    return [(x, y) for x, y in places.tolist()]


def turned(heading: float) -> np.ndarray:
    """Turns about the vertical. Heading 0 faces away from the camera, and 90 faces right."""
    sin, cos = math.sin(math.radians(heading)), math.cos(math.radians(heading))
    return np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])


@dataclass(frozen=True)
class Limb:
    """A rounded, tapering rod. The radii stand at even steps from its start to its end."""

    start: Vector
    end: Vector
    radii: tuple[float, ...]
    dye: Dye


@dataclass
class Canvas:
    colour: np.ndarray
    depth: np.ndarray
    scale: int = 1

    @classmethod
    def blank(cls, scale: int) -> Canvas:
        shape = (HEIGHT * scale, WIDTH * scale)
        return cls(np.zeros((*shape, 3), np.uint8), np.full(shape, 99, np.float32), scale)

    def copy(self) -> Canvas:
        return Canvas(self.colour.copy(), self.depth.copy(), self.scale)

    def window(self, pixels: np.ndarray, margin: float) -> tuple[slice, slice] | None:
        """The rows and columns around some pixels, or None where all are out of view."""
        columns, rows = pixels[:, 0].tolist(), pixels[:, 1].tolist()
        height, width = self.depth.shape
        left, right = max(int(min(columns) - margin), 0), min(int(max(columns) + margin) + 2, width)
        top, bottom = max(int(min(rows) - margin), 0), min(int(max(rows) + margin) + 2, height)
        return (slice(top, bottom), slice(left, right)) if left < right and top < bottom else None

    def panel(self, corners: Sequence[Vector] | np.ndarray, texture: np.ndarray) -> None:
        """A flat rectangle, its corners clockwise from the texture's top left."""
        seen = project(corners)
        pixels = seen[:, :2] * self.scale
        if not (window := self.window(pixels, 0)):
            return
        pixels -= (window[1].start, window[0].start)
        height, width = texture.shape[:2]
        source = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5
        warp = cv2.getPerspectiveTransform(source, pixels.astype(np.float32))
        depth = self.depth[window]
        painted = cv2.warpPerspective(
            texture, warp, depth.shape[::-1], borderMode=cv2.BORDER_REPLICATE
        )
        inside = np.zeros(depth.shape, np.uint8)
        cv2.fillConvexPoly(inside, pixels.round().astype(np.int32), 1)
        # The reciprocal of depth is linear across a plane's picture.
        plane = np.linalg.lstsq(np.c_[pixels, np.ones(4)], 1 / seen[:, 2])[0].astype(np.float32)
        rows, columns = (np.arange(side, dtype=np.float32) for side in depth.shape)
        nearness = plane[0] * columns + (plane[1] * rows + plane[2])[:, None]
        distance = 1 / nearness.clip(1 / seen[:, 2].max(), 1 / seen[:, 2].min())
        shown = (inside > 0) & (distance < depth)
        np.copyto(depth, distance, where=shown)
        cv2.copyTo(painted, shown.view(np.uint8), self.colour[window])

    def limb(self, limb: Limb) -> None:
        seen = project([limb.start, limb.end])
        (x0, y0, z0), (x1, y1, z1) = (seen * (self.scale, self.scale, 1)).tolist()
        zoom = 2 * FOCAL_PX * self.scale / (z0 + z1)
        if not (window := self.window(seen * self.scale, max(limb.radii) * zoom)):
            return
        x = np.arange(window[1].start, window[1].stop, dtype=np.float32) - x0
        y = np.arange(window[0].start, window[0].stop, dtype=np.float32)[:, None] - y0
        run, rise = x1 - x0, y1 - y0
        length = max(run * run + rise * rise, 1e-3)
        along = np.minimum(np.maximum(x * (run / length) + y * (rise / length), 0), 1)
        right, down = x - along * run, y - along * rise
        # From here on, only the pixels near enough to the axis, in a flat list.
        near = np.flatnonzero(right * right + down * down < (max(limb.radii) * zoom) ** 2)
        along, right, down = along.take(near), right.take(near), down.take(near)
        radius = np.interp(along * (len(limb.radii) - 1), range(len(limb.radii)), limb.radii)
        right, down = right / (radius * zoom), down / (radius * zoom)
        bulge = np.sqrt(np.maximum(1 - right * right - down * down, 0))
        distance = z0 + along * (z1 - z0) - bulge * radius
        rows, columns = np.divmod(near, len(x))
        places = (rows + window[0].start) * self.depth.shape[1] + columns + window[1].start
        shown = np.flatnonzero((bulge > 0) & (distance < self.depth.take(places)))
        facing = np.array([right, down, -bulge]).take(shown, axis=1).T @ VIEW
        light = 0.56 + 0.5 * np.maximum(facing @ SUN, -0.15)
        colours = np.minimum(limb.dye(along[shown], facing) * light[:, None], 255)
        self.depth.put(places[shown], distance[shown])
        self.colour.reshape(-1, 3)[places[shown]] = colours

    def sprite(self, picture: np.ndarray, centre: Vector, metres: float) -> None:
        """A square BGRA picture that faces the camera."""
        column, row, distance = project([centre])[0]
        side = round(metres * FOCAL_PX / distance)
        left, top = round(column - side / 2), round(row - side / 2)
        if not (
            window := self.window(np.array([(left, top), (left + side - 2, top + side - 2)]), 0)
        ):
            return
        part = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)[
            window[0].start - top : window[0].stop - top,
            window[1].start - left : window[1].stop - left,
        ]
        shown = (self.depth[window] > distance - metres / 4)[..., None]
        # Colours are premultiplied by their opacity, as drawing on transparent black leaves them.
        blend = part[..., :3] * shown + self.colour[window] * (1 - part[..., 3:] * shown / 255)
        self.colour[window] = np.minimum(blend, 255)
