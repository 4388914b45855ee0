"""Boolean masks on the working picture, whose pixels are the unit of length in this package."""

import math

import cv2
import numpy as np

from vision.geometry import Box, Outline

WORKING_AREA = 19_200


def working_picture(picture: np.ndarray) -> np.ndarray:
    scale = math.sqrt(WORKING_AREA / (picture.shape[0] * picture.shape[1]))
    size = (max(8, round(picture.shape[1] * scale)), max(8, round(picture.shape[0] * scale)))
    return cv2.GaussianBlur(cv2.resize(picture, size), (3, 3), 0)


def resized(mask: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return cv2.resize(mask.astype(np.float32), shape[::-1], interpolation=cv2.INTER_AREA) > 0


def area(mask: np.ndarray) -> int:
    return int(np.count_nonzero(mask))


def share(part: np.ndarray, within: np.ndarray) -> float:
    return area(part & within) / max(area(part), 1)


def box_of(mask: np.ndarray) -> Box:
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return left, top, left + width, top + height


def middle(mask: np.ndarray) -> np.ndarray:
    moments = cv2.moments(mask.view(np.uint8))
    return np.array([moments["m10"], moments["m01"]]) / max(moments["m00"], 1) + 0.5


def grown(mask: np.ndarray, pixels: float) -> np.ndarray:
    side = 2 * round(pixels) + 1
    return cv2.dilate(mask.view(np.uint8), np.ones((side, side), np.uint8)).view(bool)


def shrunk(mask: np.ndarray, pixels: float) -> np.ndarray:
    return ~grown(~mask, pixels)


def distance_from(mask: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L1, 3, dstType=cv2.CV_8U)


def gap(one: np.ndarray, other: np.ndarray) -> int:
    return int(distance_from(other)[one].min(initial=255))


def pieces(mask: np.ndarray, smallest: float) -> list[np.ndarray]:
    """Connected components, largest first."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), ltype=cv2.CV_16U)
    areas = stats[1:, cv2.CC_STAT_AREA]
    return [labels == int(n) + 1 for n in np.argsort(-areas) if areas[n] >= smallest]


def underside(mask: np.ndarray) -> np.ndarray:
    """The lower half of each column: the part that rests on something."""
    return mask & (np.cumsum(mask, axis=0) * 2 > mask.sum(axis=0))


def at_edge(mask: np.ndarray) -> bool:
    return bool(mask[:, :3].any() or mask[:, -3:].any() or mask[-3:].any())


def filled(rings: list[Outline], shape: tuple[int, ...]) -> np.ndarray:
    mask = np.zeros(shape, np.uint8)
    for ring in rings:
        cv2.fillPoly(mask, [(np.array(ring) * shape[::-1]).astype(np.int32)], 1)
    return mask.view(bool)


def outline(mask: np.ndarray) -> Outline:
    joined = shrunk(grown(mask, 2), 2).view(np.uint8)
    contours = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    corners = cv2.approxPolyDP(max(contours, key=cv2.contourArea), 0.9, True).reshape(-1, 2)
    return [(x, y) for x, y in ((corners + 0.5) / mask.shape[::-1]).round(3).tolist()]
