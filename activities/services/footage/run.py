"""One analyser, warm in a worker's memory, with its place in a camera's stream."""

import time
from collections.abc import Callable
from dataclasses import fields, replace
from datetime import datetime

from activities.models import Checkpoint
from activities.pictures.reels import ReelCutter
from activities.services.footage.pieces import Piece
from monitoring.facility.models import Camera, CameraSetup
from monitoring.facility.scenes import build_scene
from vision.analyser import Analyser
from vision.findings import Findings
from vision.video import Frame

_SCENE_SECONDS = 15  # How soon a change to objects, rules or zones reaches a running analysis.
_QUIET_FPS = 1.0  # An analyser that looks at more than this is following someone.
_SHORT_OF_SECONDS = 0.003  # A read includes its end, and a piece does not.


class Run:
    def __init__(
        self, camera: Camera, setup: CameraSetup | None, cursor: datetime, state: bytes | None
    ) -> None:
        self.camera, self.setup, self.cursor = camera, setup, cursor
        self.saved_at = self.learned_at = cursor
        self.base: int | None = None  # The latest checkpoint that it knows of.
        self.attempt = self._frames = 0
        self.is_busy = True
        self.piece: Piece | None = None  # What it read last.
        self.scene, self._scene_at = build_scene(camera, setup, cursor), time.monotonic()
        self._start(state)

    @property
    def is_cold(self) -> bool:
        return self.analyser.time is None

    def read(self, piece: Piece, end: datetime) -> None:
        self._refresh_scene()
        assert piece.recording.start
        origin, start = piece.recording.start.timestamp(), piece.start.timestamp()
        if piece.start == self.cursor and self.analyser.time is not None:
            # A growing file's last frame is read only once the next has been written.
            start = max(min(start, self.analyser.time), start - 2)
        offsets = max(start - origin, 0), end.timestamp() - origin - _SHORT_OF_SECONDS
        self._frames = 0
        self.analyser.read(piece.recording.path, origin, *offsets)
        self.is_busy = self._frames > 1 + _QUIET_FPS * (end - piece.start).total_seconds()
        self.cursor, self.piece = end, piece

    def ending(self, state: bytes | Checkpoint) -> Findings:
        """What a saved state would report if no more footage came. It shows all that is pending."""
        saved = bytes(state.state) if isinstance(state, Checkpoint) else state
        return Analyser(self.scene, saved).take(final=True)

    def _start(self, state: bytes | None) -> None:
        self.cutter = ReelCutter(self.camera)
        self.analyser = Analyser(self.scene, state, self._see)

    def _see(self, frame: Frame) -> None:
        self._frames += 1
        self.cutter.see(frame)

    def _refresh_scene(self) -> None:
        if time.monotonic() - self._scene_at < _SCENE_SECONDS:
            return
        scene, self._scene_at = build_scene(self.camera, self.setup, self.cursor), time.monotonic()
        if scene != self.scene:
            self.scene = scene
            self._start(self.analyser.save())


def only(found: Findings, wanted: Callable[[object], bool]) -> Findings:
    kinds = (kind.name for kind in fields(Findings))
    return Findings(**{kind: [*filter(wanted, getattr(found, kind))] for kind in kinds})


def is_open(finding: object) -> bool:
    return getattr(finding, "open", False)


def leave_on_the_floor(ending: Findings, before: Findings) -> Findings:
    """A fall does not end because the camera went blind."""
    down = {(fall.person, fall.start) for fall in before.falls if fall.open}
    lost = {(each.person, each.start) for each in before.concerns if each.open}
    falls = [replace(fall, open=(fall.person, fall.start) in down) for fall in ending.falls]
    concerns = [
        replace(each, open=each.kind == "lost_from_view" and (each.person, each.start) in lost)
        for each in ending.concerns
    ]
    return replace(ending, falls=falls, concerns=concerns)
