"""Reads people off the network's patch tokens, with two small fitted heads."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision.geometry import Box

SHIPPED = Path(__file__).with_name("shipped.npz")
STANCES = ("walk", "sit", "bend", "slump", "lie")  # A slump is sitting on the floor.
PARTS = ("head", "trunk", "thighs", "feet")
GLANCE, STARE = 56, 100  # Patches in a look, which is what it costs.
FINE = 4  # Mask cells along a patch's side.
USUAL_STATURE = 8  # In patches.
# What the head says of each patch.
MASK, PART, STANCE, CENTRE, SIZE = slice(16), slice(16, 20), slice(20, 25), slice(25, 27), 27
OUTPUTS = 28

Weights = dict[str, np.ndarray]


@cache
def shipped() -> Weights:
    return {name: array.astype(np.float32) for name, array in np.load(SHIPPED).items()}


def window_around(box: Box, patches: int) -> tuple[Box, int, int]:
    """A box with some of its surroundings, and the rows and columns of square patches in it."""
    width, height = box[2] - box[0], box[3] - box[1]
    longest = max(width, height)
    width, height = (max(side + 0.3 * longest, 0.8 * longest) for side in (width, height))
    step = math.sqrt(width * height / patches)
    rows, columns = round(height / step), round(width / step)
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    reach_x, reach_y = columns * step / 2, rows * step / 2
    return (x - reach_x, y - reach_y, x + reach_x, y + reach_y), rows, columns


def brightened(picture: np.ndarray) -> np.ndarray:
    """Bring a dim picture to ordinary levels, and drain the colour that is only noise in it."""
    levels = np.sort(picture[::3, ::3].mean(axis=2), axis=None)
    middle, top = levels[len(levels) // 2], max(levels[-1 - len(levels) // 100], 16)
    if middle > 90:
        return picture
    gain = max(1, 220 / top)
    gamma = np.clip(math.log(90 / 255) / math.log(min(max(middle, 1) * gain, 254) / 255), 0.55, 1)
    curve = 255 * np.minimum(np.arange(256) * gain / 255, 1) ** gamma
    grey = cv2.transform(picture, np.full((3, 3), 1 / 3))
    colour = float(np.clip(middle / 60, 0.25, 1))
    return cv2.LUT(cv2.addWeighted(picture, colour, grey, 1 - colour, 0), curve.astype(np.uint8))


@dataclass(frozen=True)
class Reading:
    """What the head says of each patch of one picture."""

    tokens: np.ndarray
    person: np.ndarray  # Probabilities, FINE times finer than the patches.
    parts: np.ndarray
    stances: np.ndarray  # Log probabilities.
    centres: np.ndarray  # Where the middle of this patch's body is: x and y, in patches.
    statures: np.ndarray  # How tall that body would stand, in patches.

    def mirrored(self) -> Reading:
        tokens, person, parts, stances, centres, statures = (
            array[:, ::-1].copy() for array in vars(self).values()
        )
        centres[..., 0] = centres.shape[1] - centres[..., 0]
        return Reading(tokens, person, parts, stances, centres, statures)


def read(tokens: np.ndarray, weights: Weights) -> Reading:
    rows, columns = tokens.shape[:2]
    outputs = _apply(weights, "patch", tokens.reshape(rows * columns, -1)).reshape(
        rows, columns, -1
    )
    shares = 1 / (1 + np.exp(-outputs))
    cells = shares[..., MASK].reshape(rows, columns, FINE, FINE).swapaxes(1, 2)
    return Reading(
        tokens=tokens,
        person=cells.reshape(rows * FINE, columns * FINE),
        parts=shares[..., PART],
        stances=_log_shares(outputs[..., STANCE]),
        centres=patch_places(rows, columns) + 2 * outputs[..., CENTRE],
        statures=USUAL_STATURE * np.exp(outputs[..., SIZE]),
    )


def pooled(reading: Reading, body: np.ndarray) -> np.ndarray:
    """The mean token of a body, given as each patch's share in it, and of each of its parts."""
    shares = np.dstack([body**2, reading.parts * (body > 0.05)[..., None]])
    sums = np.tensordot(shares, reading.tokens, ((0, 1), (0, 1)))
    return (sums / (shares.sum(axis=(0, 1))[:, None] + 0.3)).ravel()


def stances_of(reading: Reading, body: np.ndarray, weights: Weights) -> np.ndarray:
    """A whole body's log probability of each stance."""
    return _log_shares(_apply(weights, "body", pooled(reading, body)))


def _apply(weights: Weights, head: str, inputs: np.ndarray) -> np.ndarray:
    hidden = np.maximum(inputs @ weights[f"{head}_hidden"] + weights[f"{head}_hidden_bias"], 0)
    return (hidden @ weights[f"{head}_output"] + weights[f"{head}_output_bias"]).clip(-30, 30)


def _log_shares(scores: np.ndarray) -> np.ndarray:
    return scores - np.logaddexp.reduce(scores, axis=-1, keepdims=True)


def patch_places(rows: int, columns: int) -> np.ndarray:
    return np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), -1) + 0.5
