"""Rest zones: the drawn ones, and those learned from where people sit."""

import zlib
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from vision.geometry import Outline, Point
from vision.people import masks
from vision.people.floor import ring_of
from vision.people.memory import Learned, Memory
from vision.scene import RestZone, Scene

SEAT_WINDOW = np.array([[-0.3, -0.22], [0.3, 0.1]])  # Around the hips, in body heights.
NEIGHBOURING = 0.03
MOST_SEATS = 20
ORNAMENT = 0.2  # Of the table's area.
WALKED_OVER = 0.3  # When this share of a learned zone is floor, its furniture has gone.


@dataclass(frozen=True)
class Rest:
    """The zone that someone is resting in."""

    name: str
    is_bed: bool
    confirmed: bool
    width: float


@dataclass(frozen=True)
class Lesson:
    """Where someone's sitting was learned, and the learned zones before it."""

    hips: Point
    seats: list[Outline]


class Zones:
    def __init__(self, scene: Scene, memory: Memory, shape: tuple[int, ...]) -> None:
        self._memory, self._shape, self._size = memory, shape, np.array(shape[::-1])
        self._table = masks.filled([scene.table] if scene.table else [], shape)
        self._drawn = [zone for zone in scene.rest_zones if zone.confirmed]
        barred = [zone.polygon for zone in self._drawn] + Learned.of(scene).rejected_zones
        self._barred = [_polygon(ring) for ring in barred]
        self._barred += [
            _polygon(zone.polygon, zone.holes) for zone in scene.walk_zones if zone.confirmed
        ]
        # Changes whenever a person draws, confirms, renames or rejects a zone.
        self.edition = zlib.crc32(repr((self._drawn, [it.wkt for it in self._barred])).encode())
        self._paint()

    @property
    def seats(self) -> list[Outline]:
        """The learned zones that no person has overruled."""
        return [ring for ring in self._memory.seats if not self._is_barred(_polygon(ring))]

    def under(self, support: np.ndarray) -> Rest | None:
        """The zone that bears this mask, if zones bear half of it."""
        for confirmed_only in (True, False):
            zones = [it for it in self._zones if it[0].confirmed or not confirmed_only]
            shares = [masks.share(support, mask) for _, mask in zones]
            if zones and masks.share(support, np.any([mask for _, mask in zones], axis=0)) >= 0.5:
                zone, mask = zones[int(np.argmax(shares))]
                left, _, right, _ = masks.box_of(mask)
                return Rest(zone.name, zone.is_bed, zone.confirmed, right - left)
        return None

    @property
    def beds(self) -> list[np.ndarray]:
        return [mask for zone, mask in self._zones if zone.is_bed and mask.any()]

    def is_on_the_table(self, body: np.ndarray) -> bool:
        """A toy or a figurine there can pass for a small, distant person."""
        small = masks.area(body) < ORNAMENT * masks.area(self._table)
        return small and masks.share(body, self._table) > 0.8

    def reference_head(self, feet: np.ndarray) -> np.ndarray | None:
        head = self._memory.floor.reference(feet / self._size)
        return None if head is None else head * self._size

    def walk(self, feet: np.ndarray, head: np.ndarray) -> None:
        self._memory.floor.step(feet / self._size, head / self._size, self._memory.clock)

    def sit(self, hips: np.ndarray, stature: float) -> Lesson:
        """Learn a seat, and merge it with its neighbours unless that would cover floor."""
        floor, lesson = self._memory.floor.region(), Lesson(tuple(hips.tolist()), self.seats)
        seat = shapely.box(*np.clip((hips + SEAT_WINDOW * stature) / self._size, 0, 1).ravel())
        if self.reference_head(hips) is not None or self._is_barred(seat):
            return lesson
        apart = []
        for ring in self.seats:
            other = _polygon(ring)
            hull = (seat | other).convex_hull
            near = seat.distance(other) < NEIGHBOURING
            if near and ((hull - seat - other) & floor).area < 1e-4 and not self._is_barred(hull):
                seat = hull
            else:
                apart.append(ring)
        self._memory.seats = [*apart, ring_of(seat.simplify(0.005).exterior)][-MOST_SEATS:]
        self.refine()
        return lesson

    def take_back(self, lesson: Lesson) -> None:
        self._memory.seats = lesson.seats
        self.refine()

    def refine(self) -> None:
        """Floor takes the place of a learned zone; never the other way round."""
        memory = self._memory
        memory.floor.refine(memory.clock)
        if memory.seats:
            floor = memory.floor.region()
            kept = [_polygon(ring) for ring in self.seats]
            memory.seats = [
                ring_of(max(shapely.get_parts(seat - floor), key=shapely.area).exterior.normalize())
                for seat in kept
                if (seat.convex_hull & floor).area < WALKED_OVER * seat.convex_hull.area
            ]
        self._paint()

    def _is_barred(self, seat: BaseGeometry) -> bool:
        return any((seat & bar).area > 0.25 * min(seat.area, bar.area) for bar in self._barred)

    def _paint(self) -> None:
        zones = self._drawn + [RestZone(polygon=ring, confirmed=False) for ring in self.seats]
        self._zones = [(zone, masks.filled([zone.polygon], self._shape)) for zone in zones]
        self.mask = masks.filled([zone.polygon for zone in zones], self._shape)


def _polygon(ring: Outline, holes: list[Outline] | None = None) -> BaseGeometry:
    return shapely.make_valid(
        shapely.Polygon(ring, holes), method="structure", keep_collapsed=False
    )
