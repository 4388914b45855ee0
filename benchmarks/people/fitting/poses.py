"""Random human poses, as joints in metres: x to the figure's side, y up, z ahead of it."""

import cv2
import numpy as np
from numpy.random import Generator

Joints = dict[str, np.ndarray]
Limb = tuple[float, float, float]  # Upper and lower angle from straight down, and the spread.
SIDES = {"left": -1, "right": 1}


def turn(x: float = 0, y: float = 0, z: float = 0) -> np.ndarray:
    return cv2.Rodrigues(np.radians([x, y, z], dtype=float))[0]


def random_pose(random: Generator, stance: str) -> Joints:
    between = random.uniform
    arms = [(a := between(-25, 50), a + between(0, 110), between(3, 25)) for _ in SIDES]
    if random.random() < 0.15:
        arms[0] = (between(40, 160), between(70, 190), between(0, 70))
    if stance == "walk":
        stride = between(-26, 26) * (random.random() < 0.65)
        legs = [(s * stride + 4, s * stride - between(0, 25), between(0, 8)) for s in (-1, 1)]
        return _joints(random, between(-5, 22), legs, arms)
    if stance == "sit":
        shin = between(-25, 45)
        legs = [(between(75, 95), shin + between(-15, 15), between(-3, 22)) for _ in SIDES]
        return _joints(random, between(-28, 38), legs, arms)
    return {"bend": _bent, "slump": _slumped, "lie": _lying}[stance](random, arms)


def _bent(random: Generator, arms: list[Limb]) -> Joints:
    between = random.uniform
    kind = random.choice(["stoop", "crouch", "kneel", "crawl"], p=[0.3, 0.42, 0.2, 0.08])
    if kind == "stoop":
        lean, thigh, shin = between(48, 105), between(0, 45), between(-25, 0)
    elif kind == "crouch":
        lean, thigh, shin = between(15, 68), between(75, 118), between(-58, -30)
    elif kind == "kneel":
        lean, thigh, shin = between(0, 50), between(-5, 62), -92
    else:
        lean, thigh, shin = between(70, 90), between(0, 25), -92
    legs = [(thigh + between(-5, 5), shin, between(3, 28 if thigh > 70 else 10)) for _ in SIDES]
    if kind == "kneel" and random.random() < 0.5:
        legs[0] = (88 + max(thigh, 0) / 2, between(-30, 0), between(0, 20))
    if kind == "crawl" or random.random() < 0.5:
        arms = [(a := between(-5, 35), a + between(0, 30), between(0, 15)) for _ in SIDES]
    return _joints(random, lean, legs, arms)


def _slumped(random: Generator, arms: list[Limb]) -> Joints:
    """Seated on the floor."""
    between = random.uniform
    if random.random() < 0.3:
        return _on_one_hip(random, arms, between(35, 70))
    legs, drawn_up = [], between(-10, 55)
    for _ in SIDES:
        raised = max(0, drawn_up + between(-8, 8) if random.random() < 0.7 else between(-20, 50))
        legs.append((88 + raised, 88 - raised * 1.2, between(0, 28)))
    if random.random() < 0.12:  # Legs crossed, or one tucked in.
        legs = [(100, -70, between(35, 55)), legs[0] if drawn_up < 20 else (100, -70, 45)]
    lean = between(-48, 35)
    for side in range(2):
        if lean < -10 and random.random() < 0.85:
            arms[side] = (a := between(-40, -15), a + between(0, 15), between(8, 28))
        elif random.random() < 0.4:
            arms[side] = (between(30, 60), between(60, 100), between(0, 15))
    tilt = turn(z=random.normal(0, 11))
    return {name: tilt @ place for name, place in _joints(random, lean, legs, arms).items()}


def _on_one_hip(random: Generator, arms: list[Limb], raised: float) -> Joints:
    """Legs lying to one side, and the trunk propped on an arm."""
    between, side = random.uniform, random.integers(2)
    sign, curl = 2 * side - 1, between(25, 90)
    hips = [curl + between(-22, 22) for _ in SIDES]
    legs = [(hip, hip - between(0.6, 1.4) * curl - 15, between(-8, 5)) for hip in hips]
    arms[side] = (between(-10, 30), between(0, 60), between(55, 85))
    joints = _joints(random, between(10, 55), legs, arms, sign * raised)
    rotation = turn(x=-90) @ turn(y=sign * between(55, 95))
    return {name: rotation @ place for name, place in joints.items()}


def _lying(random: Generator, arms: list[Limb]) -> Joints:
    between = random.uniform
    if random.random() < 0.1:
        return _on_one_hip(random, arms, between(10, 28))
    side = random.choice(["back", "front", "side"], p=[0.4, 0.2, 0.4])
    legs = []
    curl = between(0, 100)
    for _ in SIDES:
        if side == "side":
            hip = max(0, curl + between(-25, 25))
            legs.append((hip, hip - between(0.6, 1.5) * curl - 10, between(-8, 2)))
        elif side == "back":
            hip = between(20, 65) if curl > 45 and random.random() < 0.8 else 0
            legs.append((hip, -hip * between(0.8, 1.1), between(0, 18)))
        else:
            legs.append((0, -between(0, 50) * (curl > 65), between(0, 20)))
    if side != "side" and random.random() < 0.75:
        arms = [(between(-5, 8), between(0, 35), between(5, 150)) for _ in SIDES]
    lean = between(0, 30) if side == "side" else between(-4, 14) * (1 if side == "back" else -1)
    roll = {"back": 0, "front": 180, "side": random.choice([-1, 1]) * between(60, 110)}[side]
    propped = between(0, 22) if random.random() < 0.25 else 0
    rotation = turn(x=propped - 90) @ turn(y=roll + between(-10, 10))
    return {name: rotation @ place for name, place in _joints(random, lean, legs, arms).items()}


def _joints(
    random: Generator, lean: float, legs: list[Limb], arms: list[Limb], sideways: float = 0
) -> Joints:
    up, across = np.array([0.0, 1, 0]), np.array([1.0, 0, 0])
    twist = turn(y=random.normal(0, 8), z=random.normal(sideways, 4))
    curve = random.uniform(0, 4 + max(lean, 0) / 4)
    lower, upper = twist @ turn(x=lean - curve), twist @ turn(x=lean + curve)
    head = upper @ turn(x=random.uniform(-25, 25), y=random.normal(0, 22))
    joints = {"pelvis": np.zeros(3), "waist": lower @ up * 0.22}
    joints["chest"] = joints["waist"] + upper @ up * 0.22
    joints["neck"] = joints["chest"] + upper @ up * 0.08
    joints["head"] = joints["neck"] + head @ [0, 0.14, 0.02]
    for name, axis in (("face_right", across), ("face_up", up), ("face_ahead", [0, 0, 1])):
        joints[name] = joints["head"] + head @ axis * 0.001

    def along(angle: float, spread: float) -> np.ndarray:
        sideways = np.radians(spread)
        return turn(x=-angle) @ [np.sin(sideways), -np.cos(sideways), 0]

    for (side, sign), leg, arm in zip(SIDES.items(), legs, arms, strict=True):
        hip = across * sign * 0.085
        knee = hip + along(leg[0], sign * leg[2]) * 0.43
        ankle = knee + along(leg[1], sign * leg[2] * (0.8 if leg[0] - leg[1] < 70 else -0.3)) * 0.42
        toe = ankle + along(leg[1] + 72 if leg[1] > -20 or leg[1] < -70 else 50, sign * 12) * 0.16
        shoulder = joints["chest"] + upper @ [sign * 0.175, 0.02, 0]
        elbow = shoulder + along(arm[0], sign * arm[2]) * 0.29
        wrist = elbow + along(arm[1], sign * (arm[2] - random.uniform(0, 35))) * 0.25
        places = {"hip": hip, "knee": knee, "ankle": ankle, "toe": toe, "shoulder": shoulder}
        places |= {"elbow": elbow, "wrist": wrist, "finger": wrist + (wrist - elbow) * 0.45}
        joints |= {f"{side}_{name}": place for name, place in places.items()}
    return joints
