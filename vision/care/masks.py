"""Small operations on masks (uint8, 0 or 1) and on the pictures under them."""

import cv2
import numpy as np

Rect = tuple[int, int, int, int]  # Left, top, right, bottom, in pixels.
SQUARE = np.ones((3, 3), np.uint8)


def grow(mask: np.ndarray, pixels: int = 1) -> np.ndarray:
    return cv2.dilate(mask, np.ones((2 * pixels + 1,) * 2, np.uint8))


def bounds(mask: np.ndarray) -> Rect:
    left, top, width, height = cv2.boundingRect(mask)
    return left, top, left + width, top + height


def reaches_edge(mask: np.ndarray) -> bool:
    left, top, right, bottom = bounds(mask)
    return min(left, top, mask.shape[1] - right, mask.shape[0] - bottom) <= 1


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
    return int(np.count_nonzero(mask & within)) / max(1, int(np.count_nonzero(mask)))


def strongest_channel(picture: np.ndarray) -> np.ndarray:
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def slopes(picture: np.ndarray) -> np.ndarray:
    """Brightness gradients across and down, in the last axis."""
    grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (3, 3), 0)
    return np.dstack([cv2.Sobel(grey, cv2.CV_32F, *order) for order in ((1, 0), (0, 1))])


def edginess(picture: np.ndarray) -> np.ndarray:
    return np.linalg.norm(slopes(picture), axis=2)


def outline_gain(before: np.ndarray, after: np.ndarray, rim: np.ndarray) -> float:
    """Above 1 where something came and drew this outline; below 1 where it left."""
    around = window(bounds(grow(rim, 2)))
    then, now = (edginess(picture[around])[rim[around] > 0].sum() for picture in (before, after))
    return float((now + 1) / (then + 1))


def rim_of(mask: np.ndarray) -> np.ndarray:
    return grow(mask) - cv2.erode(mask, SQUARE, iterations=2)


def same_edges(first: np.ndarray, second: np.ndarray, mask: np.ndarray) -> float:
    """Near 1 where two pictures show the same thing, in whatever light; near 0 where not."""
    a, b = (slopes(picture)[mask > 0].ravel() for picture in (first, second))
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-6))


def hull(mask: np.ndarray) -> np.ndarray:
    return filled([cv2.convexHull(cv2.findNonZero(mask))], mask) if mask.any() else mask


def in_grey(picture: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


def snap_to_edges(
    picture: np.ndarray, sure: np.ndarray, likely: np.ndarray, possible: np.ndarray
) -> np.ndarray:
    """Refine three nested guesses at an object into one mask that follows its colours."""
    if min(np.count_nonzero(likely), np.count_nonzero(~likely)) < 10:
        return likely.astype(np.uint8)
    labels = np.select([sure, likely, possible], [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD])
    labels = labels.astype(np.uint8)
    cv2.setRNGSeed(0)  # GrabCut starts from random clusters, and a resumed run must agree.
    models = np.zeros((2, 1, 65))
    cv2.grabCut(picture, labels, (0, 0, 0, 0), models[0], models[1], 1, cv2.GC_INIT_WITH_MASK)
    return labels & 1


def without_threads(mask: np.ndarray) -> np.ndarray:
    """Drop thin strands that reach far from a solid shape, such as an edge that shifted near it."""
    solid = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    return solid if share(mask, solid) > 0.75 and share(hull(mask), hull(solid)) < 0.7 else mask


def groups(mask: np.ndarray, gap: int) -> list[np.ndarray]:
    """The parts of a mask, where those within `gap` pixels of each other are one."""
    return [group & mask for group in blobs(grow(mask, gap // 2), 0)]


def split(evidence: np.ndarray, saddle: float) -> list[np.ndarray]:
    """Cut a shape along the straight line that crosses least of it, if that is little enough.

    `evidence` is how strongly each pixel of the shape shows, and `saddle` the most that the line
    may cross, as a share of the thickest part on either side. Returns two masks, or none.
    """
    rows, columns = np.nonzero(evidence)
    weights = evidence[rows, columns].astype(float)
    best_depth, best_side = saddle, None
    for angle in np.linspace(0, np.pi, 16, endpoint=False):
        places = columns * np.cos(angle) + rows * np.sin(angle)
        bins = ((places - places.min()) / 1.42).astype(int)
        profile = np.bincount(bins, weights)
        peaks = np.minimum(
            np.maximum.accumulate(profile), np.maximum.accumulate(profile[::-1])[::-1]
        )
        behind = profile.cumsum() / profile.sum()
        # Of two equally empty lines, prefer the one that parts it more evenly.
        depths = profile / (peaks + 1e-6) + 0.1 * np.abs(behind - 0.5)
        depths[(behind < 0.1) | (behind > 0.9)] = 1
        if depths.min() < best_depth:
            best_depth, best_side = depths.min(), np.sign(bins - depths.argmin())
    if best_side is None:
        return []
    sides = np.zeros(evidence.shape, np.int8)
    sides[rows, columns] = best_side
    return [(sides == side).view(np.uint8) for side in (-1, 1)]
