"""Words on pictures: a slate for where there is none, and labels on people."""

from collections.abc import Iterable

import cv2
import numpy as np

from vision.findings import Figure
from vision.pictures import palette

_FONT = cv2.FONT_HERSHEY_SIMPLEX
_POSTURES = {"walk": "Upright", "sit": "Sitting", "bend": "Bending", "lie": "Lying", None: "Person"}


def slate(size: tuple[int, int], words: str = "") -> np.ndarray:
    picture = np.full((size[1], size[0], 3), palette.BLANK, np.uint8)
    scale = max(size) / 640
    (width, height), _ = cv2.getTextSize(words, _FONT, scale, 1)
    corner = ((size[0] - width) // 2, (size[1] + height) // 2)
    cv2.putText(picture, words, corner, _FONT, scale, palette.CAPTION, 1, cv2.LINE_AA)
    return picture


def label_people(picture: np.ndarray, figures: Iterable[Figure]) -> np.ndarray:
    """Outline each person on the picture, with their posture."""
    for figure in figures:
        points = (np.reshape(figure.outline, (-1, 2)) * picture.shape[1::-1]).astype(np.int32)
        colour = palette.FALLEN if figure.fallen else palette.PERSON
        cv2.polylines(picture, [points], True, palette.RIM, 4, cv2.LINE_AA)
        cv2.polylines(picture, [points], True, colour, 2, cv2.LINE_AA)
        words = "Fall" if figure.fallen else _POSTURES[figure.posture]
        (width, height), _ = cv2.getTextSize(words, _FONT, 0.7, 1)
        left, top, _, _ = cv2.boundingRect(points)
        left, top = min(left, picture.shape[1] - width - 12), max(top - height - 16, 0)
        cv2.rectangle(picture, (left, top), (left + width + 12, top + height + 12), colour, -1)
        corner = (left + 6, top + height + 4)
        cv2.putText(picture, words, corner, _FONT, 0.7, palette.RIM, 1, cv2.LINE_AA)
    return picture
