"""A body's key points, and the numbers from which its posture is told."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.people import masks
from vision.people.bodies import Body

HEAD_TO_FEET = 0.82  # Between the two key points of someone standing, in body heights.
FEATURES = 22
SILHOUETTE_FEATURES = 6  # The first features, which need no network.


@dataclass(frozen=True)
class KeyPoints:
    head: np.ndarray
    centre: np.ndarray
    feet: np.ndarray


def key_points(mask: np.ndarray, head: np.ndarray | None = None) -> KeyPoints:
    """The ends of the silhouette's ellipse. Unless it was seen, the head is the upper one."""
    moments, centre = cv2.moments(mask.view(np.uint8)), masks.middle(mask)
    scatter = [[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]
    variances, axes = np.linalg.eigh(np.array(scatter) / max(moments["m00"], 1))
    reach = 1.65 * np.sqrt(max(variances[1], 1)) * axes[:, 1]
    if reach @ ((0, -1) if head is None else head - centre) < 0:
        reach = -reach
    return KeyPoints(centre + reach if head is None else head, centre, centre - reach)


def points_of(body: Body) -> KeyPoints:
    return key_points(body.mask, body.parts[0] if body.has_head else None)


def features(body: Body, reference: np.ndarray | None) -> np.ndarray:
    """`reference` is where the head would be if they stood, when the floor there is known."""
    points = points_of(body)
    if reference is None:
        reference = points.feet - (0, HEAD_TO_FEET * body.stature)
    upright, actual = reference - points.feet, points.head - points.feet
    length = max(float(np.linalg.norm(upright)), 1)
    cosine = upright @ actual / (length * max(float(np.linalg.norm(actual)), 1e-3))
    left, top, right, bottom = masks.box_of(body.mask)
    seen = np.minimum(body.part_areas / 0.01, 1)
    links = -np.diff(body.parts, axis=0) / length * (seen[1:] * seen[:-1])[:, None]
    values = [
        np.linalg.norm(points.head - reference) / length,  # D_H
        np.linalg.norm(points.centre - reference) / length,  # D_C
        np.arccos(np.clip(cosine, -1, 1)) / 2,  # θ_H
        (bottom - top) / length,
        (right - left) / length,
        np.log((bottom - top) / (right - left)),
        *(3 * np.abs(links[:, 0])),
        *(3 * links[:, 1]),
        *(body.stances / 4),
        *np.exp(body.stances),
    ]
    return np.clip(values, -2, 2)
