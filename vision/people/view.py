"""What has changed in the picture: against the last frame, and against the empty room."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from vision.people import masks
from vision.people.background import Background, difference
from vision.people.screens import Screens

LEARN_SECONDS, QUIET_LEARN_SECONDS = 1.5, 15
RELIT_GAIN, RELIT_SHARE = 1.45, 0.5


@dataclass
class View:
    background: Background
    screens: Screens
    picture: np.ndarray  # The last one that was studied, at the background's exposure.
    learned: float

    @classmethod
    def of(cls, picture: np.ndarray, now: float) -> Self:
        blank = np.zeros(picture.shape[:2], np.uint8)
        return cls(Background.of(picture), Screens(blank, blank > 0, now), picture, now)

    def levelled(self, picture: np.ndarray) -> np.ndarray | None:
        """The picture at the background's exposure, or None if the light is quite another."""
        gain = self.background.gain(picture)
        if np.abs(np.log(gain)).max() > np.log(RELIT_GAIN):
            return None
        return cv2.transform(picture, np.c_[np.diag(1 / gain), 4 / gain - 4])

    def moving(self, picture: np.ndarray) -> np.ndarray:
        change = difference(picture, self.picture)
        noise = float(np.minimum(change[::5, ::5], 2 * self.background.noise + 1).mean())
        self.background.noise += 0.2 * (noise - self.background.noise)
        return change > self.background.tolerance(picture)

    def foreground(self, picture: np.ndarray, moving: np.ndarray) -> np.ndarray | None:
        """None if most of the room has changed, as when the camera turns to infrared."""
        self.picture = picture
        unexplained = self.background.unexplained(picture)
        foreground = self.background.foreground(picture, unexplained)
        changed = masks.area(foreground & ~self.background.unseen) / foreground.size
        return None if changed > RELIT_SHARE else foreground

    def learn(self, now: float, people: np.ndarray) -> None:
        if now - self.learned >= LEARN_SECONDS:
            self.background.learn(self.picture, masks.grown(people, 3), now - self.learned)
            self.learned = now
