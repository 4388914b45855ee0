"""Tells when a camera that sends pictures cannot see: dark or covered, frozen, or moved."""

import zlib
from dataclasses import dataclass

import cv2
import numpy as np

from vision.findings import Gap
from vision.video.frame import Frame

_CAPTION_SHARE = 0.12  # At the top and bottom, where a camera writes its name and clock.
_EDGE_LEVELS, _SHAPE_LEVELS, _LEAST_EDGE_SHARE = 3, 1.0, 0.01
_LIVELY_KEYFRAMES = 8
_FROZEN_SECONDS = 20
_CHECK_SECONDS = 0.95
_SAME_VIEW, _FOUND_VIEW, _STRANGE_VIEW = 0.75, 0.5, 0.15  # Correlations of edges.
_LEAST_SHIFT_CELLS, _SEARCH_SHARE = 2, 0.2
_SHIFTED_SECONDS, _STRANGE_SECONDS = 1.9, 10  # Someone by the lens also makes the view strange.


@dataclass
class SightState:
    view: np.ndarray | None = None  # The edges of the room, as the camera should see them.
    checked_at: float = 0.0
    astray_since: float | None = None
    checksum: int = 0  # Of the last keyframe.
    checksum_since: float = 0.0
    lively_keyframes: int = 0
    frozen: bool = False


class Sight:
    def __init__(self, state: SightState) -> None:
        self._state = state

    def fault(self, frame: Frame, quiet: bool) -> Gap | None:
        """Why this frame tells nothing, and since when. Only a move comes back closed."""
        edges = _edges(frame)
        if np.count_nonzero(edges >= _EDGE_LEVELS) < _LEAST_EDGE_SHARE * edges.size:
            self._state.astray_since = None
            return Gap(start=frame.time, end=frame.time, reason="dark", open=True)
        if self._is_frozen(frame, quiet):
            return Gap(start=self._state.checksum_since, end=frame.time, reason="frozen", open=True)
        if (since := self._moved_since(frame.time, edges)) is not None:
            return Gap(start=since, end=frame.time, reason="moved")
        return None

    def _is_frozen(self, frame: Frame, quiet: bool) -> bool:
        """A camera whose still pictures always differed by noise now repeats one exactly."""
        state = self._state
        if frame.source.key_frame:  # Between keyframes, a good encoder repeats a still room too.
            checksum = zlib.crc32(_without_captions(frame.small).tobytes())
            if checksum != state.checksum:
                state.lively_keyframes += quiet
                state.checksum, state.checksum_since = checksum, frame.time
            elif state.lively_keyframes < _LIVELY_KEYFRAMES:
                state.lively_keyframes = 0
            lively = state.lively_keyframes >= _LIVELY_KEYFRAMES
            state.frozen = lively and frame.time - state.checksum_since >= _FROZEN_SECONDS
        if not quiet:
            state.frozen, state.checksum_since = False, frame.time
        return state.frozen

    def _moved_since(self, time: float, edges: np.ndarray) -> float | None:
        state = self._state
        if state.view is not None and time - state.checked_at < _CHECK_SECONDS:
            return None
        state.checked_at = time
        # Where edges are, not how strong: a lamp or infrared changes only their strength.
        strength = np.sqrt(edges.astype(np.float32))
        view = strength - cv2.blur(strength, (9, 9))
        if state.view is None or state.view.shape != view.shape:
            state.view, state.astray_since = view, None
            return None
        patience = _patience(state.view, view)
        if patience is None:
            state.view, state.astray_since = cv2.addWeighted(state.view, 0.9, view, 0.1, 0), None
            return None
        since = state.astray_since = time if state.astray_since is None else state.astray_since
        if time - since < patience:
            return None
        state.view, state.astray_since = view, None
        return since


def _edges(frame: Frame) -> np.ndarray:
    grey = cv2.cvtColor(_without_captions(frame.tiny), cv2.COLOR_BGR2GRAY)
    edges = cv2.morphologyEx(cv2.blur(grey, (2, 2)), cv2.MORPH_GRADIENT, np.ones((3, 3)))
    # Noise has edges too, but no shapes: nothing of it is left between two wider blurs.
    levels = grey.astype(np.float32)
    shapes = cv2.absdiff(cv2.GaussianBlur(levels, (7, 7), 1.2), cv2.blur(levels, (9, 9)))
    if frame.masks:  # A mask's rim is an edge that neither fades nor moves.
        masked = np.zeros(frame.tiny.shape[:2], np.uint8)
        for mask in frame.masks:
            cv2.fillPoly(masked, [(np.array(mask) * masked.shape[::-1]).astype(np.int32)], 1)
        near = cv2.dilate(_without_captions(masked), np.ones((11, 11))) > 0
        edges[near] = shapes[near] = 0
    if np.count_nonzero(shapes >= _SHAPE_LEVELS) < _LEAST_EDGE_SHARE * edges.size:
        edges[:] = 0
    return edges


def _without_captions(picture: np.ndarray) -> np.ndarray:
    band = int(len(picture) * _CAPTION_SHARE)
    return picture[band : len(picture) - band]


def _patience(known: np.ndarray, view: np.ndarray) -> float | None:
    """How long this view must last to be a move, or None if it is the known one."""
    if _correlations(view, known)[0, 0] >= _SAME_VIEW:
        return None
    rows, columns = (int(side * _SEARCH_SHARE) for side in known.shape)
    middle = known[rows : len(known) - rows, columns : known.shape[1] - columns]
    scores = _correlations(view, middle)
    _, best, _, (column, row) = cv2.minMaxLoc(scores)
    shift = max(abs(row - rows), abs(column - columns))
    if shift >= _LEAST_SHIFT_CELLS and best >= max(_FOUND_VIEW, scores[rows, columns] + 0.2):
        return _SHIFTED_SECONDS
    in_place = max(scores[rows, columns], _correlations(view, known)[0, 0])
    return _STRANGE_SECONDS if in_place < _STRANGE_VIEW else None


def _correlations(picture: np.ndarray, part: np.ndarray) -> np.ndarray:
    return cv2.matchTemplate(picture, part, cv2.TM_CCOEFF_NORMED)
