"""Renders labelled examples: one or two figures, or only things, in a random room."""

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.people.fitting.canvas import Canvas
from benchmarks.people.fitting.examples import Example, Subject, random_window
from benchmarks.people.fitting.poses import random_pose, turn
from benchmarks.people.fitting.solids import (
    FEET,
    HEAD,
    TRUNK,
    Solid,
    clouds,
    dress,
    furniture,
    random_cloth,
    random_colour,
)
from vision.people.probe import STANCES

STATURE = 1.72
PIXELS_A_PATCH = 17
THINGS = ["chair", "wheelchair", "sofa", "bed", "table", "heap", "heap"]


def render(random: Generator, backdrops: list[np.ndarray], close: bool = False) -> Example:
    """`close` gives what decides a fall: one figure, mostly low, and filling the crop."""
    between = random.uniform
    count = random.choice(3, p=[0, 0.92, 0.08] if close else [0.14, 0.66, 0.2])
    odds = [0.08, 0.18, 0.27, 0.23, 0.24] if close else [0.17, 0.19, 0.21, 0.15, 0.28]
    stances = [str(random.choice(STANCES, p=odds)) for _ in range(count)]
    if count == 2 and random.random() < 0.6:
        stances[1] = "walk"
    groups = [
        _placed(random, _person(random, s), n * between(0.5, 1.2)) for n, s in enumerate(stances)
    ]
    groups = groups or [_placed(random, _thing(random), 0)]
    focus = [solid for solid in groups[0] if solid.part or not count]
    if count == 2 and random.random() < 0.6:
        focus += [solid for solid in groups[1] if solid.part]
    clutter = [
        _placed(random, _thing(random), between(1, 2.6)) for _ in range(random.integers(4 - close))
    ]

    target = np.concatenate([solid.points for solid in focus]).mean(0)
    eye = np.array([0, between(0.6, 2.8), between(1.7, 5.5)])
    pitch = np.degrees(np.arctan2(eye[1] - target[1], eye[2] - target[2]))
    view = turn(z=random.normal(0, 5)) @ turn(x=180) @ turn(x=pitch)
    shift = -view @ eye
    seen = np.concatenate([solid.points for solid in focus]) @ view.T + shift
    flat = seen[:, :2] / seen[:, 2:]
    pad = 0.08 / seen[:, 2].mean()
    window, rows, columns = random_window(
        random, (*(flat.min(0) - pad), *(flat.max(0) + pad)), close
    )
    size = (columns * PIXELS_A_PATCH, rows * PIXELS_A_PATCH)
    focal = size[0] / (window[2] - window[0])
    light = np.array([between(-1, 1), between(-1, -0.2), between(-1, -0.2)])
    blank = np.full((*size[::-1], 3), random_colour(random), np.float32)
    canvas = Canvas(blank, focal, -np.array(window[:2]) * focal, light / np.linalg.norm(light))

    if backdrops and random.random() < 0.4:
        backdrop = backdrops[random.integers(len(backdrops))]
        canvas.picture[:] = cv2.resize(backdrop[..., random.permutation(3)], size)
        clutter = clutter[:1]
    else:
        _room(random, canvas, view, shift)
    on_floor = np.concatenate([solid.points for solid in groups[0]]) * [1, 0, 1]
    canvas.shade_under(on_floor @ view.T + shift, between(0, 0.5))
    subjects = []
    for number, group in enumerate(groups + clutter, 1):
        solids = [solid.moved(view, shift) for solid in group]
        for solid in solids:
            canvas.paint(solid, number)
        if number <= count:
            distance = np.mean([solid.points[0, 2] for solid in solids if solid.part])
            subjects.append(Subject(stances[number - 1], STATURE * focal / distance))
    picture, owners, parts = _creased(random, canvas)
    return Example(picture, owners, parts, subjects, rows, columns)


def _person(random: Generator, stance: str) -> list[Solid]:
    """A figure with whatever it sits or lies on."""
    between = random.uniform
    in_bed = random.random() < {"lie": 0.25, "sit": 0.08}.get(stance, 0)
    body = dress(random, random_pose(random, "slump" if in_bed and stance == "sit" else stance))
    bearing = TRUNK if in_bed or stance in ("lie", "slump") else FEET
    lowest = min(
        (solid.points[:, 1] - solid.radii).min() for solid in body if solid.part == bearing
    )
    top = between(0.4, 0.6)
    lift = np.array([0, top * in_bed - lowest, 0])
    body = [solid.moved(np.eye(3), lift) for solid in body]
    for solid in body:
        solid.points[:, 1] = np.maximum(solid.points[:, 1], top * in_bed + np.array(solid.radii))
    if in_bed:
        cloth = random_cloth(random)
        covered = random.random() < 0.4
        covers = [
            Solid(solid.points, (0.17, 0.17), cloth)
            for solid in body
            if covered and solid.part != HEAD and solid.points[:, 2].min() > -0.25
        ]
        return body + covers + furniture(random, "bed", top)
    if stance == "sit":
        kind = str(random.choice(["chair", "chair", "sofa", "wheelchair", "bed"]))
        seat = furniture(random, kind, max(lift[1] - 0.1, 0.25))
        if kind == "bed":
            seat = [
                solid.moved(turn(y=90), np.array([between(-0.6, 0.6), 0, -0.3])) for solid in seat
            ]
        return body + seat
    if stance != "lie" and random.random() < 0.25:  # Being near a seat is not sitting on it.
        beside = np.array([between(-0.6, 0.6), 0, -between(0.75, 1)])
        seat = furniture(random, str(random.choice(["chair", "sofa"])), 0.45)
        return body + [solid.moved(np.eye(3), beside) for solid in seat]
    return body


def _thing(random: Generator) -> list[Solid]:
    kind = str(random.choice(THINGS))
    top = {"heap": 0.08, "table": random.uniform(0.4, 0.9)}.get(kind, 0.45)
    solids = furniture(random, kind, top)
    if kind in ("bed", "sofa") and random.random() < 0.5:
        solids += furniture(random, "heap", top)
    if kind == "chair" and random.random() < 0.3:
        return [solid.moved(turn(z=90), np.array([0, 0.25, 0])) for solid in solids]
    return solids


def _placed(random: Generator, solids: list[Solid], distance: float) -> list[Solid]:
    rotation = turn(y=random.uniform(0, 360))
    shift = turn(y=random.uniform(60, 300)) @ [0, 0, distance]
    return [solid.moved(rotation, shift) for solid in solids]


def _room(random: Generator, canvas: Canvas, view: np.ndarray, shift: np.ndarray) -> None:
    between = random.uniform
    rotation, far = view @ turn(y=between(-45, 45)), -between(1.2, 3.5)
    floor = np.array([[-9, 0, far], [9, 0, far], [9, 0, 9], [-9, 0, 9]])
    tiles = random_cloth(random)
    tiles += (tiles.mean((0, 1)) - tiles) * between(0.2, 1)
    canvas.panel(floor @ rotation.T + shift, tiles, between(2, 9))
    for number in range(random.integers(1, 6)):
        left, low = (between(-3, 2), max(0, between(-1, 1.5))) if number else (-9, 0)
        right, high = (left + between(0.3, 1.4), low + between(0.4, 2)) if number else (9, 5)
        wall = np.array([[left, low], [right, low], [right, high], [left, high]])
        corners = np.c_[wall, np.full(4, far + number * 0.02)] @ rotation.T + shift
        canvas.panel(corners, random_cloth(random, None if number else random_colour(random)))
    canvas.depth[:] = np.inf


def _creased(random: Generator, canvas: Canvas) -> list[np.ndarray]:
    """Bend the outlines a little, as clothes do."""
    height, width = canvas.picture.shape[:2]
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    strength = random.uniform(0, 0.9)
    x, y = (axis + clouds(random, (14, 14), (width, height)) * strength for axis in (x, y))
    layers = [canvas.picture.clip(0, 255).astype(np.uint8), canvas.owners, canvas.parts]
    return [
        cv2.remap(layer, x, y, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE) for layer in layers
    ]
