"""Small operations on masks (uint8, 0 or 1) and on the pictures under them."""

import cv2
import numpy as np

Rect = tuple[int, int, int, int]  # Left, top, right, bottom, in pixels.
SQUARE = np.ones((3, 3), np.uint8)


def grow(mask: np.ndarray, pixels: int = 1) -> np.ndarray:
    return cv2.dilate(mask, SQUARE, iterations=pixels)


def bounds(mask: np.ndarray) -> Rect:
    left, top, width, height = cv2.boundingRect(mask)
    return left, top, left + width, top + height


def window(rect: Rect) -> tuple[slice, slice]:
    return slice(rect[1], rect[3]), slice(rect[0], rect[2])


def outlines(mask: np.ndarray) -> list[np.ndarray]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def filled(shapes: list[np.ndarray], like: np.ndarray) -> np.ndarray:
    mask = np.zeros(like.shape[:2], np.uint8)
    for shape in shapes:  # One call for all would leave their overlaps empty.
        cv2.fillPoly(mask, [shape], (1,))
    return mask


def blobs(mask: np.ndarray, least_pixels: int) -> list[np.ndarray]:
    """Each connected part with its holes filled, the largest first."""
    shapes = [shape for shape in outlines(mask) if cv2.contourArea(shape) >= least_pixels]
    return [filled([shape], mask) for shape in sorted(shapes, key=cv2.contourArea, reverse=True)]


def share(mask: np.ndarray, within: np.ndarray) -> float:
    """How much of `mask` lies in `within`."""
    return np.count_nonzero(mask & within) / max(1, np.count_nonzero(mask))


def strongest_channel(picture: np.ndarray) -> np.ndarray:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def slopes(picture: np.ndarray) -> np.ndarray:
    """Brightness gradients across and down, in the last axis."""
    grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (3, 3), 0)
    return np.dstack([cv2.Sobel(grey, cv2.CV_32F, *order) for order in ((1, 0), (0, 1))])


def edginess(picture: np.ndarray) -> np.ndarray:
    return np.linalg.norm(slopes(picture), axis=2)


def same_edges(first: np.ndarray, second: np.ndarray, mask: np.ndarray) -> float:
    """Near 1 where two pictures show the same thing, in whatever light; near 0 where not."""
    a, b = (slopes(picture)[mask > 0].ravel() for picture in (first, second))
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-6))
