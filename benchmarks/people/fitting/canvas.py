"""Paints solids through a pinhole camera, and keeps whose each pixel is."""

import cv2
import numpy as np

from benchmarks.people.fitting.solids import CLOTH_PX, Solid

FACES = [(0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)]
NEAREST = 0.3


class Canvas:
    """Solids are in the camera's frame: x right, y down, z ahead."""

    def __init__(
        self, picture: np.ndarray, focal: float, centre: np.ndarray, light: np.ndarray
    ) -> None:
        self.picture, self.focal, self.centre, self.light = picture, focal, centre, light
        self.depth = np.full(picture.shape[:2], np.inf, np.float32)
        self.parts = np.zeros(picture.shape[:2], np.uint8)
        self.owners = np.zeros(picture.shape[:2], np.uint8)

    def project(self, points: np.ndarray) -> np.ndarray:
        return points[:, :2] / points[:, 2:] * self.focal + self.centre

    def paint(self, solid: Solid, owner: int = 0) -> None:
        if solid.points[:, 2].min() < NEAREST:
            return
        if len(solid.points) == 2:
            self._rod(solid, owner if solid.part else 0)
            return
        for face in FACES:
            corners = solid.points[list(face)]
            if (corners.mean(0) - solid.points.mean(0)) @ corners[0] < 0:
                self.panel(corners, solid.cloth)

    def panel(self, corners: np.ndarray, cloth: np.ndarray, repeats: float = 1) -> None:
        sides = np.array([corners[1] - corners[0], corners[3] - corners[0]])
        normal = np.cross(*sides)
        outline = self.project(corners) if corners[:, 2].min() > NEAREST else None
        whole = np.array([[0, 0], self.depth.shape[::-1]])
        area, x, y = self._area(whole if outline is None else outline, 0)
        inverse = np.linalg.pinv(np.array([*sides, corners[0]]).T).astype(np.float32)
        x, y = (
            ((at - mid) / self.focal).astype(np.float32)
            for at, mid in zip((x, y), self.centre, strict=True)
        )
        u, v, nearness = (row[0] * x + row[1] * y + row[2] for row in inverse)
        depth = 1 / np.maximum(nearness, 1e-3)
        u, v = u * depth, v * depth
        inside = (u >= 0) & (u <= 1) & (v >= 0) & (v <= 1) & (depth < self.depth[area])
        shade = 0.65 + 0.4 * abs(normal @ self.light) / np.linalg.norm(normal)
        self._put(
            area, inside, depth, _weave(cloth, u[inside] * repeats, v[inside] * repeats) * shade
        )

    def _rod(self, solid: Solid, owner: int) -> None:
        ends, depths = self.project(solid.points), solid.points[:, 2].tolist()
        radii = (np.array(solid.radii) * self.focal / depths).tolist()
        area, x, y = self._area(ends, max(radii))
        (ax, ay), (dx, dy) = ends[0].tolist(), (ends[1] - ends[0]).tolist()
        along = np.clip(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy + 1e-6), 0, 1)
        radius = radii[0] + along * (radii[1] - radii[0])
        nx, ny = (x - ax - along * dx) / radius, (y - ay - along * dy) / radius
        bulge = np.sqrt(np.maximum(1 - nx * nx - ny * ny, 0))
        depth = depths[0] + along * (depths[1] - depths[0]) - bulge * solid.radii[0]
        inside = (bulge > 0) & (depth < self.depth[area])
        nx, ny, along = nx[inside], ny[inside], along[inside]
        lit = np.maximum(np.stack([nx, ny, -bulge[inside]], -1) @ self.light, 0)
        across = (nx * dy - ny * dx) / (np.hypot(dx, dy) + 1e-6)
        colours = _weave(solid.cloth, across * solid.radii[0] * 2.5 + 0.5, along * 0.7)
        self._put(area, inside, depth, colours * (0.62 + 0.45 * lit[:, None]), solid.part, owner)

    def _area(self, points: np.ndarray, margin: float) -> tuple[tuple, np.ndarray, np.ndarray]:
        size: tuple[int, ...] = self.depth.shape[::-1]
        columns, rows = (
            slice(
                *(int(min(max(edge, 0), most)) for edge in (min(at) - margin, max(at) + margin + 1))
            )
            for at, most in zip(points.T.tolist(), size, strict=True)
        )
        x, y = (np.arange(span.start, span.stop, dtype=np.float32) for span in (columns, rows))
        return (rows, columns), x[None], y[:, None]

    def _put(
        self,
        area: tuple,
        inside: np.ndarray,
        depth: np.ndarray,
        colours: np.ndarray,
        part: int = 0,
        owner: int = 0,
    ) -> None:
        self.picture[area][inside] = colours
        self.depth[area][inside] = depth[inside]
        self.parts[area][inside], self.owners[area][inside] = part, owner

    def shade_under(self, points: np.ndarray, strength: float) -> None:
        shadow = np.zeros(self.depth.shape, np.float32)
        radius = max(1, int(0.13 * self.focal / points[:, 2].mean()))
        for x, y in self.project(points[points[:, 2] > NEAREST]).astype(int).tolist():
            cv2.ellipse(shadow, (x, y), (radius, radius // 2), 0, 0, 360, strength, -1)
        self.picture *= 1 - cv2.blur(shadow, (radius, radius))[..., None]


def _weave(cloth: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    rows, columns = ((at * CLOTH_PX).astype(int) % CLOTH_PX for at in (v, u))
    return cloth.reshape(-1, 3).take(rows * CLOTH_PX + columns, axis=0)
