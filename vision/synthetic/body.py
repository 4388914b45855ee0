"""An articulated person: joint angles in, shaded limbs and a shadow out."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from vision.synthetic.canvas import Canvas, Colour, Dye, Limb, project, turned
from vision.synthetic.room import BED_TOP, empty_room

STRIDE_METRES = 1.25
LYING_TILT = 45


class Pose(NamedTuple):
    """Metres and degrees. The place is the pelvis's."""

    x: float = 0
    z: float = 0
    heading: float = 0
    height: float = 0.93
    tilt: float = 0  # Of the whole body: 90 is face down, and -90 on the back.
    stoop: float = 3  # Of the trunk alone.
    left_hip: float = 5
    right_hip: float = -3
    left_knee: float = 6
    right_knee: float = 3
    left_shoulder: float = 0
    right_shoulder: float = 4
    left_elbow: float = 16
    right_elbow: float = 22
    spread: float = 9  # Of the arms from the sides.

    def striding(self, metres: float, vigour: float) -> Pose:
        """This pose after walking so far."""
        phase = 2 * math.pi * metres / STRIDE_METRES
        swing, lift = vigour * math.sin(phase), vigour * math.cos(phase)
        return self._replace(
            height=self.height - 0.03 * swing**2,
            left_hip=self.left_hip + 22 * swing + 10 * max(lift, 0),
            right_hip=self.right_hip - 22 * swing + 10 * max(-lift, 0) + 6 * vigour,
            left_knee=self.left_knee + 44 * max(lift, 0),
            right_knee=self.right_knee + 44 * max(-lift, 0),
            left_shoulder=self.left_shoulder - 18 * swing,
            right_shoulder=self.right_shoulder + 18 * swing,
        )


@dataclass(frozen=True)
class Look:
    skin: Colour
    hair: Colour
    top: Colour
    trousers: Colour
    shoes: Colour
    long_sleeves: bool


LOOKS = {
    "resident": Look(
        (150, 176, 228), (150, 152, 158), (72, 56, 168), (84, 72, 68), (44, 54, 78), True
    ),
    "carer": Look(
        (104, 140, 198), (30, 36, 52), (150, 128, 30), (112, 72, 36), (226, 226, 226), False
    ),
    "visitor": Look((76, 104, 152), (26, 26, 30), (60, 118, 78), (128, 88, 58), (40, 40, 44), True),
}


def _pitched(degrees: float) -> np.ndarray:
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])


def _hanging(forward: float, outward: float) -> np.ndarray:
    angle, splay = math.radians(forward), math.radians(outward)
    upright = math.cos(splay)
    return np.array([math.sin(splay), -math.cos(angle) * upright, math.sin(angle) * upright])


def _plain(colour: Colour) -> Dye:
    return lambda along, facing: np.array(colour)


def _cloth(colour: Colour, folds: float) -> Dye:
    def dye(along: np.ndarray, facing: np.ndarray) -> np.ndarray:
        crease = np.sin(along * folds + 4 * facing[:, 0]) * np.sin(along * 7 + 3 * facing[:, 1])
        return (1 + 0.13 * crease)[:, None] * colour

    return dye


def _face(look: Look, turn: np.ndarray) -> Dye:
    def dye(along: np.ndarray, facing: np.ndarray) -> np.ndarray:
        side, up, front = (facing @ turn).T
        side, level = np.abs(side), up + 0.7 * (along - 1)
        colours = np.tile(np.array(look.skin, float), (len(along), 1))
        ahead = front > 0.3
        colours[ahead & (np.hypot(side - 0.36, 1.5 * (level + 0.02)) < 0.19)] *= 0.5
        colours[ahead & (np.hypot(side / 2.6, level + 0.8) < 0.12)] *= (0.62, 0.58, 0.8)
        hair = level > np.interp(front, (-0.5, 0.1, 0.6), (-1.0, -0.2, 0.5))
        colours[hair] = (1 + 0.16 * np.sin(side[hair] * 17))[:, None] * look.hair
        return colours

    return dye


class Body:
    """A person in one pose. `reach` is a point for the right hand, and how far it is on its way."""

    def __init__(self, pose: Pose, look: Look, reach: tuple[np.ndarray, float] | None) -> None:
        self.limbs: list[Limb] = []
        self.is_lying = abs(pose.tilt) > LYING_TILT
        self._look = look
        self._pelvis = np.array([pose.x, pose.height, pose.z])
        self._hips = turned(pose.heading) @ _pitched(pose.tilt)
        self._trunk = self._hips @ _pitched(pose.stoop)
        self._torso()
        self._leg(-1, pose.left_hip, pose.left_knee)
        self._leg(1, pose.right_hip, pose.right_knee)
        self._arm(-1, pose.left_shoulder, pose.left_elbow, pose.spread, None)
        self.hand = self._arm(1, pose.right_shoulder, pose.right_elbow, pose.spread, reach)

    def _on_trunk(self, side: float, up: float, front: float = 0) -> np.ndarray:
        return self._pelvis + self._trunk @ (side, up, front)

    def _add(self, start: np.ndarray, end: np.ndarray, radii: tuple[float, ...], dye: Dye) -> None:
        for joint in (start, end):
            joint[1] = max(joint[1], radii[-1])  # Nothing sinks through the floor.
        self.limbs.append(Limb(start, end, radii, dye))

    def _torso(self) -> None:
        look, at = self._look, self._on_trunk
        for side in (-0.06, 0.06):
            self._add(
                at(side, 0.07), at(side, 0.41), (0.122, 0.108, 0.122, 0.112), _cloth(look.top, 15)
            )
        self._add(at(-0.16, 0.46), at(0.16, 0.46), (0.055, 0.078, 0.055), _plain(look.top))
        self._add(at(0, 0.5, 0.015), at(0, 0.62, 0.025), (0.056, 0.044), _plain(look.skin))
        face = _face(look, self._trunk @ _pitched(-8))
        self._add(at(0, 0.645, 0.055), at(0, 0.71, 0.03), (0.064, 0.085, 0.092), face)
        self._add(at(0, 0.685, 0.115), at(0, 0.66, 0.13), (0.012, 0.016), _plain(look.skin))

    def _leg(self, side: int, hip_angle: float, knee_angle: float) -> None:
        cloth, turn = _cloth(self._look.trousers, 13), self._hips
        hip = self._pelvis + turn @ (side * 0.085, -0.03, 0)
        knee = hip + turn @ _hanging(hip_angle, side * 4) * 0.42
        ankle = knee + turn @ _hanging(hip_angle - knee_angle, side) * 0.41
        heel = ankle + turn @ (0, -0.03, -0.02)
        toe = heel + turn @ _hanging(hip_angle - knee_angle + 86, side * 10) * 0.17
        self._add(hip, knee, (0.098, 0.084, 0.062), cloth)
        self._add(knee, ankle, (0.062, 0.062, 0.052, 0.044), cloth)
        self._add(heel, toe, (0.042, 0.044, 0.034), _plain(self._look.shoes))

    def _arm(
        self,
        side: int,
        raised: float,
        bent: float,
        spread: float,
        reach: tuple[np.ndarray, float] | None,
    ) -> np.ndarray:
        look, shoulder = self._look, self._on_trunk(side * 0.19, 0.45)
        elbow = shoulder + self._trunk @ _hanging(raised, side * spread) * 0.29
        wrist = elbow + self._trunk @ _hanging(raised + bent, side * (spread - 8)) * 0.25
        if reach:
            target, part = reach
            span = float(np.linalg.norm(target - shoulder))
            stretched = shoulder + (target - shoulder) * min(span - 0.08, 0.6) / span
            wrist += (stretched - wrist) * part
            elbow += ((shoulder + stretched) / 2 - (0, 0.05, 0) - elbow) * part
        hand = wrist + (wrist - elbow) * 0.42
        sleeve, skin = _cloth(look.top, 11), _plain(look.skin)
        if look.long_sleeves:
            self._add(shoulder, elbow, (0.056, 0.052, 0.045), sleeve)
            self._add(elbow, wrist, (0.045, 0.043, 0.033), sleeve)
        else:
            cuff = shoulder + (elbow - shoulder) * 0.5
            self._add(shoulder, cuff, (0.056, 0.054), sleeve)
            self._add(cuff, elbow, (0.044, 0.038), skin)
            self._add(elbow, wrist, (0.038, 0.039, 0.026), skin)
        self._add(wrist + (hand - wrist) * 0.25, hand, (0.028, 0.036, 0.022), skin)
        return hand

    def draw(self, canvas: Canvas) -> None:
        for limb in self.limbs:
            canvas.limb(limb)

    def cast_shadow(self, canvas: Canvas) -> None:
        """Darken the floor or the bed, under and a little behind the body."""
        ends = np.array([end for limb in self.limbs for end in (limb.start, limb.end)])
        level = BED_TOP if ends[:, 1].min() > BED_TOP / 2 else 0
        above = (ends[:, 1] - level).clip(0)
        ends += np.outer(above, (-0.16, -1, 0.1))
        seen = project(ends)
        if not (window := canvas.window(seen, 22)):
            return
        shade = np.zeros(canvas.depth[window].shape, np.uint8)
        pixels = (seen[:, :2] - (window[1].start, window[0].start)).astype(int).reshape(-1, 2, 2)
        for start, end in pixels.tolist():
            cv2.line(shade, start, end, 58, 15)
        shade[empty_room().depth[window] < seen[:, 2].min() - 0.3] = 0
        light = cv2.cvtColor(255 - cv2.GaussianBlur(shade, (19, 19), 0), cv2.COLOR_GRAY2BGR)
        canvas.colour[window] = cv2.multiply(canvas.colour[window], light, scale=1 / 255)


@lru_cache(maxsize=8)
def posed(pose: Pose, look: Look) -> Body:
    """The same body for the same pose."""
    return Body(pose, look, None)
