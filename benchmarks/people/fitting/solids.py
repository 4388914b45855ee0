"""Dresses poses, and builds furniture and clutter, from rounded rods and boxes."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.people.fitting.poses import SIDES, Joints, turn

CLOTH_PX = 64
HEAD, TRUNK, THIGHS, FEET, ARMS = range(1, 6)


@dataclass(frozen=True)
class Solid:
    points: np.ndarray  # A rod's two ends, or a box's eight corners.
    radii: tuple[float, float]
    cloth: np.ndarray
    part: int = 0  # Zero for anything that is not a person.

    def moved(self, rotation: np.ndarray, shift: np.ndarray) -> Solid:
        return replace(self, points=self.points @ rotation.T + shift)


def random_colour(random: Generator) -> np.ndarray:
    grey = random.choice([random.uniform(10, 60), random.uniform(40, 240)], p=[0.3, 0.7])
    return np.clip(grey * (1 + random.normal(0, random.choice([0.04, 0.2, 0.45]), 3)), 0, 255)


def clouds(random: Generator, cells: tuple[int, int], size: tuple[int, int]) -> np.ndarray:
    noise = random.standard_normal(cells, np.float32)
    return cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC)


def random_cloth(random: Generator, colour: np.ndarray | None = None) -> np.ndarray:
    """A creased fabric: plain if given its colour, else perhaps striped, checked or blotched."""
    size = (CLOTH_PX, CLOTH_PX)
    wave = np.sin(np.arange(CLOTH_PX) * np.pi / random.choice([2, 4, 8])) > random.uniform(0, 0.8)
    stripes = np.tile(wave, (CLOTH_PX, 1)).astype(np.float32)
    patterns = [stripes, stripes.T, (stripes + stripes.T) / 2, clouds(random, (16, 16), size) > 0.5]
    plain = colour is not None or random.random() < 0.55
    share = (stripes * 0 if plain else patterns[random.integers(4)])[..., None]
    ground = random_colour(random) if colour is None else colour
    folds = clouds(random, tuple(random.integers(4, 20, 2).tolist()), size)[..., None]
    cloth = ground * (1 - share) + random_colour(random) * share
    return (cloth * (1 + folds * random.uniform(0.02, 0.08 if plain else 0.15))).astype(np.float32)


def dress(random: Generator, joints: Joints) -> list[Solid]:
    tone = np.array([150, 175, 225]) * random.uniform(0.3, 1.05) * random.normal(1, 0.04, 3)
    skin = random_cloth(random, tone)
    hair = random_cloth(random, random.choice([[20, 20, 25], [35, 55, 80], [190, 190, 195]]))
    shirt, shoes = random_cloth(random), random_cloth(random, random_colour(random))
    trousers = random_cloth(random, random_colour(random) if random.random() < 0.7 else None)
    shoes = skin if random.random() < 0.3 else shoes
    sleeves = shirt if random.random() < 0.5 else skin
    shins = skin if random.random() < 0.2 else trousers
    girth, gown = random.uniform(0.85, 1.3), random.random() < 0.15
    solids = []

    def rod(a: np.ndarray, b: np.ndarray, r: float, s: float, cloth: np.ndarray, part: int) -> None:
        scale = 1 if part == HEAD else girth
        solids.append(Solid(np.array([a, b]), (r * scale, s * scale), cloth, part))

    for side in SIDES:
        at = {name.removeprefix(f"{side}_"): place for name, place in joints.items()}
        flank = at["waist"] + at["hip"] * 0.6
        rod(at["hip"] * 0.7 + at["waist"] * 0.3, flank, 0.105, 0.1, shirt, TRUNK)
        rod(flank, at["chest"] * 0.62 + at["shoulder"] * 0.38, 0.1, 0.1, shirt, TRUNK)
        rod(at["neck"] * 0.5 + at["chest"] * 0.5, at["shoulder"], 0.06, 0.055, shirt, TRUNK)
        rod(at["shoulder"], at["elbow"], 0.053, 0.044, shirt, ARMS)
        rod(at["elbow"], at["wrist"], 0.041, 0.028, sleeves, ARMS)
        rod(at["wrist"], at["finger"], 0.03, 0.024, skin, ARMS)
        rod(
            at["hip"],
            at["knee"],
            0.095,
            0.11 if gown else 0.063,
            shirt if gown else trousers,
            THIGHS,
        )
        rod(at["knee"], at["ankle"], 0.06, 0.036 if shins is skin else 0.048, shins, FEET)
        rod(at["ankle"], at["toe"], 0.042, 0.032, shoes, FEET)
    axes = np.array([joints[f"face_{name}"] - joints["head"] for name in ("right", "up", "ahead")])

    def face(*place: float) -> np.ndarray:
        return joints["head"] + np.array(place) @ axes * 1000

    rod(joints["chest"], joints["head"], 0.05, 0.047, skin, HEAD)
    rod(face(0, 0.02, 0), face(0, -0.055, 0.03), 0.083, 0.058, skin, HEAD)
    nape = face(0, -random.choice([0.0, 0.0, 0.06, 0.18]), -0.04)
    rod(face(0, 0.04, -0.014), nape, 0.087, 0.074, hair, HEAD)
    rod(face(0, 0.005, 0.08), face(0, -0.028, 0.092), 0.008, 0.014, skin * 0.92, HEAD)
    rod(face(-0.02, -0.06, 0.083), face(0.02, -0.06, 0.083), 0.007, 0.007, skin * 0.55, HEAD)
    for sign in SIDES.values():
        eye = face(sign * 0.02, 0.008, 0.076), face(sign * 0.045, 0.008, 0.067)
        rod(*eye, 0.009, 0.009, skin * 0.25, HEAD)
    return solids


def box(low: list[float], high: list[float], cloth: np.ndarray) -> Solid:
    corners = np.stack(np.meshgrid(*zip(low, high, strict=True), indexing="ij"), -1)
    return Solid(corners.reshape(8, 3), (0, 0), cloth)


def furniture(random: Generator, kind: str, top: float) -> list[Solid]:
    """Its seat or top is `top` high, over the origin, and its back is towards -z."""
    between = random.uniform
    cloth, frame = random_cloth(random), random_cloth(random, random_colour(random))
    if kind == "heap":
        reach = np.array([between(0.1, 0.75), 0.05, between(0.1, 0.35)])
        return [
            Solid(random.uniform(-1, 1, (2, 3)) * reach + [0, top, 0], (r, r * 0.8), cloth)
            for r in between(0.04, 0.17, random.integers(2, 9))
        ]
    wide, back, front, thick = {
        "chair": (0.23, 0.2, 0.26, 0.06),
        "wheelchair": (0.24, 0.2, 0.26, 0.06),
        "sofa": (between(0.3, 1), 0.22, 0.3, top - 0.05),
        "bed": (between(0.45, 0.8), 1.0, 1.0, between(0.15, top)),
        "table": (between(0.3, 0.8), 0.3, 0.3, random.choice([0.04, top])),
    }[kind]
    solids = [box([-wide, top - thick, -back], [wide, top, front], cloth)]
    for x in (-wide, wide):
        for z in (-back, front):
            height = top + 0.4 * (z < 0 and "chair" in kind)
            solids.append(Solid(np.array([[x, 0, z], [x, height, z]]), (0.018, 0.018), frame))
        if kind == "sofa" or (kind == "chair" and thick * 5 > random.random()):
            low, half = (0.05, 0.07) if kind == "sofa" else (top + 0.17, 0.02)
            solids.append(box([x - half, low, -back], [x + half, top + 0.2, front], cloth))
        if kind == "wheelchair":
            rim = [
                turn(x=angle) @ [x * 1.25, 0.29, 0] + [0, 0.3, -0.1] for angle in range(0, 361, 30)
            ]
            solids += [Solid(np.array(rim[n : n + 2]), (0.02, 0.02), frame) for n in range(12)]
    if kind != "table":
        low, high = top + between(0, 0.15) * (kind == "chair"), top + between(0.3, 0.55)
        solids.append(box([-wide, low, -back - thick / 3], [wide, high, -back], cloth))
    if kind == "bed":
        pillow = np.array([[-0.2, top, -0.8], [0.2, top, -0.8]])
        solids.append(Solid(pillow, (0.11, 0.11), random_cloth(random)))
    return solids
