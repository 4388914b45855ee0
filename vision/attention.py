"""Tells a picture in which something happens from one in which nothing new does."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.video.frame import Frame

_COMPARE_SECONDS = 1.0  # Against an older picture than the last, so that slow movement shows.
_LINGER_SECONDS = 1.1
_LEAST_STEP, _STEP_PER_LEVEL = 4, 0.07  # A dim room has faint differences.
_WINDOW_CELLS, _LEAST_CELLS = 7, 10  # More than a digit of a clock, less than a distant person.
_HABIT_GAIN_SECONDS, _HABIT_LOSS_SECONDS = 8, 60
_MOST_HABIT_SHARE = 0.4  # Past this, ignoring what always changes would be ignoring the room.


@dataclass
class AttentionState:
    reference: np.ndarray | None = None
    reference_time: float = 0.0
    habit: np.ndarray | None = None  # How constantly each cell changes with nobody stirring.
    busy: bool = True
    changed_at: float = 0.0


class Attention:
    """A television, a clock or a curtain is learned as a habit, and then ignored."""

    def __init__(self, state: AttentionState) -> None:
        self._state = state
        self._heeded = self._outside_habits()

    @property
    def busy(self) -> bool:
        return self._state.busy

    def differs(self, frame: Frame) -> bool:
        return self._matters(self._changes(frame.tiny))

    def note(self, frame: Frame, restless: bool) -> bool:
        """Take in the next frame, and return whether the picture has just been changing."""
        state, cells = self._state, frame.tiny
        changes = self._changes(cells)
        if self._matters(changes):
            state.changed_at = frame.time
        stirring = frame.time - state.changed_at < _LINGER_SECONDS
        state.busy = restless or stirring
        elapsed = frame.time - state.reference_time
        if changes is None or state.habit is None:
            state.habit = np.zeros(cells.shape[:2], np.float32)
        elif elapsed < _COMPARE_SECONDS - 0.05:
            return stirring
        else:
            gain = 0 if restless else 1 / _HABIT_GAIN_SECONDS
            step = (changes * np.float32(gain) - 1 / _HABIT_LOSS_SECONDS) * min(elapsed, 2.5)
            state.habit = np.clip(state.habit + step, 0, 1).astype(np.float32)
        state.reference, state.reference_time = cells, frame.time
        self._heeded = self._outside_habits()
        return stirring

    def stir(self, restless: bool) -> None:
        """The frame just noted has made a watcher restless, or not."""
        self._state.busy |= restless

    def forget(self) -> None:
        self._state.reference = None

    def _changes(self, cells: np.ndarray) -> np.ndarray | None:
        reference = self._state.reference
        if reference is None or reference.shape != cells.shape:
            return None
        least = cv2.convertScaleAbs(cv2.max(cells, reference), None, _STEP_PER_LEVEL, _LEAST_STEP)
        blue, green, red = cv2.split(cv2.subtract(cv2.absdiff(cells, reference), least))
        return (cv2.max(cv2.max(blue, green), red) > 0).view(np.uint8)

    def _matters(self, changes: np.ndarray | None) -> bool:
        if changes is None:
            return True
        window = (_WINDOW_CELLS, _WINDOW_CELLS)
        counts = cv2.boxFilter(
            changes & self._heeded, -1, window, normalize=False, borderType=cv2.BORDER_CONSTANT
        )
        return bool(counts.max() >= _LEAST_CELLS)

    def _outside_habits(self) -> np.ndarray | int:
        if self._state.habit is None:
            return 1
        habits = cv2.dilate((self._state.habit > 0.5).view(np.uint8), np.ones((3, 3), np.uint8))
        return 1 if habits.mean() > _MOST_HABIT_SHARE else 1 - habits
