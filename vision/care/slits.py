"""Slit-scan: one line of pixels at the table and one at the bed edge tell of interactions."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.findings import Findings, Interaction, SlitName, SlitSample, Step
from vision.geometry import Outline
from vision.scene import Scene

POINTS = 96
HISTORY_SECONDS = 15 * 60
HISTORY_STEP_SECONDS = 5
LEAST_THRESHOLD = 0.08
NOISE_MULTIPLE = 4
PAUSE_SECONDS = 3  # A shorter stillness does not end an interaction.
MOVE_SECONDS = 30  # The longest walk from one line to the other.
SAMPLE_STEP_SECONDS = 0.5


@dataclass
class Slit:
    name: SlitName
    line: np.ndarray | None = None
    history: list[tuple[float, float]] = field(default_factory=list)  # Time and difference.
    threshold: float = LEAST_THRESHOLD
    start: float | None = None  # Of the open interaction.
    last_stirred: float | None = None

    def measure(self, time: float, line: np.ndarray) -> float:
        """The line's difference from its predecessor, as a multiple of the threshold."""
        previous, self.line = self.line, line
        if previous is None:
            return 0.0
        # The largest eighth only, so that an arm counts as much as a body.
        difference = float(np.sort(np.abs(line - previous).max(axis=1))[-POINTS // 8 :].mean())
        level = difference / self.threshold
        if not self.history or time - self.history[-1][0] >= HISTORY_STEP_SECONDS:
            self._follow_light(time, difference)
        return level

    def _follow_light(self, time: float, difference: float) -> None:
        self.history = [past for past in self.history if time - past[0] < HISTORY_SECONDS]
        self.history.append((time, difference))
        # A low rank is the light's own flicker even in a busy quarter of an hour. The zeros stand
        # in for history not yet seen, so that someone there from the start does not set it.
        ranked = sorted(past for _, past in self.history)
        ranked = [0.0] * max(0, 12 - len(ranked)) + ranked
        self.threshold = max(LEAST_THRESHOLD, NOISE_MULTIPLE * ranked[len(ranked) // 4])


@dataclass
class SlitsState:
    slits: list[Slit] = field(default_factory=lambda: [Slit("table"), Slit("bed_edge")])
    side: SlitName | None = None  # Where someone was last known to be.
    sampled: float | None = None


class SlitScanner:
    def __init__(self, scene: Scene, state: SlitsState, found: Findings) -> None:
        self._state, self._found = state, found
        # With no line drawn, the table's outline serves: every reach for an object crosses it.
        outline = [*scene.table, scene.table[0]] if scene.table else None
        paths = {"table": scene.slits.table or outline, "bed_edge": scene.slits.bed_edge}
        self._points = {name: _along(list(path)) for name, path in paths.items() if path}

    def see(self, time: float, picture: np.ndarray) -> list[SlitName]:
        """Scan both lines. Returns those at which someone stirs."""
        levels = dict.fromkeys(("table", "bed_edge"), 0.0)
        for slit in self._state.slits:
            if slit.name in self._points:
                levels[slit.name] = slit.measure(time, _scan(picture, self._points[slit.name]))
            if slit.last_stirred is not None and time - slit.last_stirred > PAUSE_SECONDS:
                self._end(slit)
        stirred = [slit for slit in self._state.slits if levels[slit.name] > 1]
        if len(stirred) == 1:
            self._note_move(time, stirred[0])
        for slit in stirred:
            slit.start, slit.last_stirred = time if slit.start is None else slit.start, time
        sampled = self._state.sampled
        if self.open_interactions() and (sampled is None or time - sampled >= SAMPLE_STEP_SECONDS):
            self._state.sampled = time
            self._found.slit_samples.append(SlitSample(time=time, **levels))
        return [slit.name for slit in stirred]

    def open_interactions(self) -> list[Interaction]:
        return [
            Interaction(slit=slit.name, start=slit.start, end=slit.last_stirred, open=True)
            for slit in self._state.slits
            if slit.start is not None and slit.last_stirred is not None
        ]

    def interrupt(self) -> None:
        """End what is open: the next frame does not follow from the last."""
        for slit in self._state.slits:
            self._end(slit)
            slit.line = None
        self._state.side = None

    def _end(self, slit: Slit) -> None:
        if slit.start is not None and slit.last_stirred is not None:
            ended = Interaction(slit=slit.name, start=slit.start, end=slit.last_stirred)
            self._found.interactions.append(ended)
        slit.start = None

    def _note_move(self, time: float, reached: Slit) -> None:
        [other] = [slit for slit in self._state.slits if slit is not reached]
        if other.last_stirred is None or time - other.last_stirred > MOVE_SECONDS:
            self._state.side = reached.name
        # Two people, one at each line, stir them by turns: a move starts a new interaction.
        elif self._state.side != reached.name and (reached.start is None or other.start is None):
            self._state.side = reached.name
            self._found.moves.append(
                Step(time=time, action="to_table" if reached.name == "table" else "to_bed")
            )


def _along(path: Outline) -> np.ndarray:
    corners = np.array(path)
    distances = np.r_[0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()]
    stops = np.linspace(0, distances[-1], POINTS)
    return np.column_stack([np.interp(stops, distances, axis) for axis in corners.T])


def _scan(picture: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The pixels along a line, divided by their level so that a change of light cancels out."""
    height, width = picture.shape[:2]
    places = (points * (width - 1, height - 1)).astype(np.float32)
    line = cv2.remap(picture, places[:, :1], places[:, 1:], cv2.INTER_LINEAR)
    smooth = cv2.blur(line.astype(np.float32), (1, 3))[:, 0]
    return smooth / max(float(smooth.mean()), 20)
