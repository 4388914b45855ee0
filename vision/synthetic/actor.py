"""One person's moves, each starting when the last one ends."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import Self

import numpy as np

from vision.findings import Posture
from vision.synthetic import room
from vision.synthetic.aids import WHEELCHAIR_SEAT, Stand
from vision.synthetic.body import LYING_TILT, Body, Look, Pose, posed
from vision.synthetic.table import Table

METRES_A_SECOND = 1.0
# Where to stand, and the heading to face there.
PLACES = {
    "outside": (-4.3, 3.85, 90.0),
    "door": (-2.3, 3.85, 90.0),
    "middle": (-0.2, 3.6, 150.0),
    "floor": (0.35, 3.05, 100.0),
    "window": (0.2, 4.9, 0.0),
    "table": (-0.3, 2.38, 270.0),
    "bedside": (1.2, 3.68, 50.0),
    "bed": (1.9, 3.66, 180.0),
    "mat": (1.35, 3.4, 100.0),
    "chair": (-0.78, 4.6, room.CHAIR_HEADING),
}
_SEATED = Pose(0, 0, 0, 0, 0, 2, 86, 82, 80, 72, 14, 18, 56, 50)
_WHEELED = _SEATED._replace(height=WHEELCHAIR_SEAT + 0.11)
_SLUMPED = _SEATED._replace(height=0.14, left_knee=10, right_knee=10)
_STOOPED = Pose(0, 0, 0, 0.88, 0, 66, 24, 14, 32, 22, 62, 72, 20, 24)
_KNEELING = Pose(0, 0, 0, 0.5, 0, 58, 84, 20, 100, 110, 60, 66, 10, 14)
_IN_BED = Pose(1.92, 4.42, 270, room.BED_TOP + 0.09, -87, 5, 3, 14, 6, 30, -6, -4, 8, 14, 12)
_FALLEN = Pose(0, 0, 0, 0.13, -90, 2, 4, 28, 6, 58, -4, 0, 24, 40, 34)


@dataclass(frozen=True)
class Move:
    start: float
    end: float
    before: Pose
    after: Pose
    posture: Posture | None  # None while out of the room, or between postures.
    walking: bool = False
    reach: tuple[np.ndarray, float, float] | None = None


class Actor:
    """Every move returns the actor, so that moves chain."""

    def __init__(self, look: Look, place: str, table: Table, wheeled: bool = False) -> None:
        self.look, self._table = look, table
        self.moves: list[Move] = []
        self.falls: list[list[float]] = []
        self.now = 0.0
        self._place = place
        self._pose = Pose(*PLACES["bed" if place == "in_bed" else place])
        self._posture: Posture | None = None if place == "outside" else "walk"
        if place == "in_bed":
            self._pose, self._posture, self._place = _IN_BED, "lie", "bed"
        self._wheeled_until = math.inf if wheeled else -math.inf
        if wheeled:
            self._pose, self._posture = self._here(_WHEELED), "sit"
        self.wait(0)

    def wait(self, seconds: float) -> Self:
        return self._move(seconds, self._pose, self._posture)

    def wait_until(self, time: float) -> Self:
        return self.wait(max(time - self.now, 0))

    def walk_to(self, place: str) -> Self:
        if self._posture not in ("walk", None):
            self.get_up()
        if place == self._place:
            return self
        stops = [place]
        if "outside" in (place, self._place) and "door" not in (place, self._place):
            # The straight way between the door and the table leads through the table.
            detour = ["middle"] if "table" in (place, self._place) else []
            stops = [*detour, "door", place] if place == "outside" else ["door", *detour, place]
        for stop in stops:
            x, z, _ = PLACES[stop]
            run, depth = x - self._pose.x, z - self._pose.z
            heading = math.degrees(math.atan2(run, depth))
            seconds = math.hypot(run, depth) / METRES_A_SECOND
            self._move(seconds, Pose(x, z, heading), "walk", walking=True)
        self._place = place
        if place == "outside":
            self._posture = None
            return self
        return self._move(0.5, Pose(*PLACES[place]), "walk")

    def wheel_to(self, place: str) -> Self:
        x, z, _ = PLACES[place]
        run, depth = x - self._pose.x, z - self._pose.z
        self._move(0.8, self._pose._replace(heading=math.degrees(math.atan2(run, depth))), "sit")
        self._place = place
        seconds = math.hypot(run, depth) / METRES_A_SECOND
        return self._move(1.5 * seconds, self._pose._replace(x=x, z=z), "sit")

    def leave(self) -> Self:
        return self.walk_to("outside")

    def bend(self, seconds: float = 3) -> Self:
        return self._move(0.8, self._here(_STOOPED), "bend").wait(seconds).get_up()

    def kneel(self, seconds: float = 3) -> Self:
        return self._move(1, self._here(_KNEELING), "bend").wait(seconds).get_up()

    def sit_on_chair(self) -> Self:
        x, z = room.CHAIR
        seated = _SEATED._replace(x=x, z=z, heading=room.CHAIR_HEADING, height=room.SEAT_TOP + 0.11)
        return self.walk_to("chair")._move(1.2, seated, "sit")

    def sit_on_bed(self) -> Self:
        if not (self._place == "bed" and self._posture == "lie"):
            self.walk_to("bed")
        seated = _SEATED._replace(x=1.9, z=4.14, heading=200, height=room.BED_TOP + 0.09)
        return self._move(1.4, seated, "sit")

    def lie_on_bed(self) -> Self:
        return self.sit_on_bed().wait(1)._move(1.8, _IN_BED, "lie")

    def fall(self, heading: float = 255) -> Self:
        """Fall where they stand, and lie with their feet to this heading: across the picture."""
        fallen = _FALLEN._replace(x=self._pose.x + 0.3, z=self._pose.z, heading=heading)
        buckled = _KNEELING._replace(x=self._pose.x + 0.1, z=fallen.z, heading=heading - 20)
        self._move(0.5, buckled._replace(height=0.6, stoop=20, tilt=-15, spread=40), None)
        return self._land(0.5, fallen, "lie")

    def roll_out_of_bed(self) -> Self:
        self._move(1, _IN_BED._replace(z=room.BED_Z[0] - 0.1), "lie")
        return self._land(0.6, _FALLEN._replace(x=1.8, z=room.BED_Z[0] - 0.5, heading=270), "lie")

    def slide_down(self, seconds: float = 3) -> Self:
        """Slip forwards off a seat, and end sitting on the floor."""
        self._wheeled_until = min(self._wheeled_until, self.now)
        heading = math.radians(self._pose.heading)
        x, z = self._pose.x + 0.6 * math.sin(heading), self._pose.z + 0.6 * math.cos(heading)
        return self._land(seconds, self._here(_SLUMPED)._replace(x=x, z=z), "sit")

    def struggle(self) -> Self:
        """Draw up the knees and raise an arm while lying, or let them down again."""
        raised = self._pose._replace(left_hip=60, right_hip=60, left_knee=100, right_knee=90)
        down = self._pose.left_hip == raised.left_hip
        return self._move(
            1, self._here(_FALLEN) if down else raised._replace(left_shoulder=90), "lie"
        )

    def get_up(self) -> Self:
        if self.falls and self.falls[-1][1] == math.inf:
            self._move(0.8, self._here(_SLUMPED), None)
            self._move(0.8, self._here(_KNEELING), None)
            self.falls[-1][1] = self.now
        elif self._posture == "lie":
            self.sit_on_bed().wait(1)
        standing = Pose(*PLACES[self._place]) if self._place else self._here(Pose())
        return self._move(1, standing, "walk")

    def put_down(self, name: str) -> Self:
        """Carry an object to the table and leave it there."""
        self.walk_to("table")
        return self._reach(self._table.put(name, self.now + 0.9, self))

    def take(self, name: str) -> Self:
        self.walk_to("table")
        return self._reach(self._table.take(name, self.now + 0.9, self))

    def wheelchair(self, time: float) -> Stand | None:
        """Where their wheelchair is. It stays behind when they slide out of it."""
        if self._wheeled_until < 0:
            return None
        pose = self._moment(min(time, self._wheeled_until))[2]
        return pose.x, pose.z, pose.heading

    def body(self, time: float) -> Body | None:
        move, eased, pose = self._moment(time)
        if pose.x < PLACES["outside"][0] + 0.1:
            return None
        if move.walking:
            vigour = min(max(min(time - move.start, move.end - time) / 0.2, 0), 1)
            pose = pose.striding((time - move.start) * METRES_A_SECOND, vigour)
        elif abs(pose.tilt) < LYING_TILT:  # Nobody who is upright keeps quite still.
            sway = math.sin(round(time * 2) * 0.65)
            pose = pose._replace(stoop=pose.stoop + sway, left_elbow=pose.left_elbow + 6 * sway)
        reach = None
        if move.reach:
            target, first, last = move.reach
            reach = (target, first + (last - first) * eased)
        if self._table.carried(time, self):
            pose = pose._replace(right_shoulder=12, right_elbow=72)
        return Body(pose, self.look, reach) if reach else posed(pose, self.look)

    def _moment(self, time: float) -> tuple[Move, float, Pose]:
        """The move under way, how far it has got, and the pose there."""
        move = self.moves[max(bisect_right(self.moves, time, key=lambda m: m.start) - 1, 0)]
        part = min((time - move.start) / max(move.end - move.start, 1e-6), 1)
        eased = part if move.walking else part * part * (3 - 2 * part)
        before, after = np.array(move.before), np.array(move.after)
        turn = (move.after.heading - move.before.heading + 180) % 360 - 180
        turned = min((time - move.start) / 0.4, 1) if move.walking else eased
        pose = Pose(*(before + (after - before) * eased).tolist())
        return move, eased, pose._replace(heading=move.before.heading + turn * turned)

    def _land(self, seconds: float, pose: Pose, posture: Posture) -> Self:
        self._move(seconds, pose, None)
        self._posture, self._place = posture, ""
        self.falls.append([self.now, math.inf])
        return self

    def _here(self, pose: Pose) -> Pose:
        return pose._replace(x=self._pose.x, z=self._pose.z, heading=self._pose.heading)

    def _reach(self, target: np.ndarray) -> Self:
        upright = self._pose
        leaning = upright._replace(stoop=34, x=upright.x - 0.08)
        self._move(0.8, leaning, "walk", reach=(target, 0, 1))
        self._move(0.3, leaning, "walk", reach=(target, 1, 1))
        return self._move(0.7, upright, "walk", reach=(target, 1, 0))

    def _move(
        self,
        seconds: float,
        pose: Pose,
        posture: Posture | None,
        walking: bool = False,
        reach: tuple[np.ndarray, float, float] | None = None,
    ) -> Self:
        end = self.now + seconds
        self.moves.append(Move(self.now, end, self._pose, pose, posture, walking, reach))
        self.now, self._pose, self._posture = end, pose, posture
        return self
