"""One object on the table: where it is, how it looks, and what it hides."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.care.masks import Rect, bounds, edginess, grow, same_edges, window
from vision.care.surface import gain_between, relit
from vision.findings import ObjectSpell
from vision.geometry import Box

RIM_PIXELS = 2  # Around the mask, for its shadow and for what the mask missed.
TREMORS = ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0))  # A camera that shakes moves nothing.


@dataclass(eq=False)
class Item:
    name: str
    score: float
    start: float
    box: Box
    rect: Rect  # The part of the view that the three arrays cover.
    shape: np.ndarray
    look: np.ndarray
    under: np.ndarray
    glimpsed: bool = False  # Seen only beside someone, so its outline may be incomplete.
    hidden_since: float | None = None  # Set when what hides it has come to stay.
    recognised_at: float | None = None  # Masked pictures show it as it was in this frame.

    @classmethod
    def cut(
        cls,
        name: str,
        score: float,
        start: float,
        box: Box,
        mask: np.ndarray,
        picture: np.ndarray,
        before: np.ndarray | None,
    ) -> Self:
        """Without a picture from before it came, what lies under it is guessed from around it."""
        rect = bounds(grow(mask, RIM_PIXELS + 3))
        shape, look = mask[window(rect)].copy(), picture[window(rect)].copy()
        if before is None:
            under = cv2.inpaint(look, grow(shape, RIM_PIXELS), 2, cv2.INPAINT_TELEA)
        else:
            under = before[window(rect)].copy()
        return cls(name, score, start, box, rect, shape, look, under)

    def mask(self, like: np.ndarray) -> np.ndarray:
        mask = np.zeros(like.shape[:2], np.uint8)
        mask[window(self.rect)] = self.shape
        return mask

    def likeness(self, picture: np.ndarray, apart_from: np.ndarray | None = None) -> float:
        shape = self.shape
        if apart_from is not None:
            shape = shape & (1 - apart_from[window(self.rect)])
        part, best = picture[window(self.rect)], -1.0
        for shift in TREMORS:
            best = max(best, same_edges(self.look, np.roll(part, shift, (0, 1)), shape))
            if best > 0.95 or best < 0.2:
                break
        return best

    def share_in(self, mask: np.ndarray) -> float:
        """How much of it lies in a mask. Edges count most: plain parts may match the table."""
        weights = edginess(self.look) * self.shape
        return float((weights * mask[window(self.rect)]).sum() / (weights.sum() + 1e-6))

    def remember(self, picture: np.ndarray, hidden: np.ndarray) -> None:
        self.look = self._look_in(picture, hidden)

    def likeness_at_best(self, picture: np.ndarray, hidden: np.ndarray) -> float:
        """Supposing that its hidden part is as it was."""
        whole = picture.copy()
        whole[window(self.rect)] = self._look_in(picture, hidden)
        return self.likeness(whole)

    def _look_in(self, picture: np.ndarray, hidden: np.ndarray) -> np.ndarray:
        part = window(self.rect)
        return np.where(hidden[part][..., None], self.look, picture[part])

    def erase(self, picture: np.ndarray, lit_like: np.ndarray) -> None:
        """Paint over it with what lay under it, in the light that surrounds it in `lit_like`."""
        rim = grow(self.shape, RIM_PIXELS)
        gain = gain_between(self.under, lit_like[window(self.rect)], 1 - rim)
        np.copyto(picture[window(self.rect)], relit(self.under, gain), where=rim[..., None] > 0)

    def spell(self, end: float, open: bool = False) -> ObjectSpell:
        end = max(end, self.start)
        return ObjectSpell(
            name=self.name,
            start=self.start,
            end=end,
            box=self.box,
            score=self.score,
            open=open,
            recognised_at=self.recognised_at,
        )
