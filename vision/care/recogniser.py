"""Names an object by its likeness to the enrolled pictures."""

from functools import cache
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np

from vision.care.masks import bounds, grow, window
from vision.errors import BadScene
from vision.findings import UNKNOWN_OBJECT
from vision.network import Network
from vision.scene import EnrolledObject


def _describe(picture: np.ndarray, network: Network) -> np.ndarray:
    summary = network.describe(picture).summary
    return summary / np.linalg.norm(summary)


@cache
def _enrol(path: Path, network: Network) -> np.ndarray:
    picture = cv2.imread(str(path))
    if picture is None:
        raise BadScene(f"Cannot read the picture {path}.")
    return _describe(picture, network)


class Recogniser:
    def __init__(self, objects: list[EnrolledObject], network: Network) -> None:
        self._objects, self._network = objects, network

    def name(self, detail: np.ndarray, mask: np.ndarray) -> tuple[str, float]:
        crop = detail[window(bounds(cv2.resize(grow(mask, 2), detail.shape[1::-1])))]
        seen = _describe(crop, self._network)
        scores = [
            (float(seen @ _enrol(path, self._network)), thing.name)
            for thing in self._objects
            for path in thing.pictures
        ]
        score, name = max(scores, default=(0.0, UNKNOWN_OBJECT))
        return name if score > 0.6 else UNKNOWN_OBJECT, score


def look_alikes(objects: list[EnrolledObject], network: Network) -> list[tuple[str, str, float]]:
    pairs = [
        (a.name, b.name, float(_enrol(a.pictures[0], network) @ _enrol(b.pictures[0], network)))
        for a, b in combinations(objects, 2)
    ]
    return [pair for pair in pairs if pair[2] > 0.75]
