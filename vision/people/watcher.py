"""Follows the largest silhouette."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.findings import Fall, Figure, Findings, Glimpse, Posture, PostureSpell, Presence
from vision.network import Network
from vision.scene import Scene
from vision.video.frame import Frame


@dataclass
class PeopleState:
    background: np.ndarray | None = None
    cover: np.ndarray | None = None
    posture: PostureSpell | None = None
    fall: Fall | None = None
    presence: Presence | None = None
    glimpsed: float = -1.0


class PeopleWatcher:
    def __init__(self, scene: Scene, network: Network, state: PeopleState | None = None) -> None:
        self.scene, self.state, self._found = scene, state or PeopleState(), Findings()

    @property
    def restless(self) -> bool:
        return False

    @property
    def cover(self) -> np.ndarray:
        return np.zeros((1, 1), np.uint8) if self.state.cover is None else self.state.cover

    def see(self, frame: Frame) -> None:
        state, now = self.state, frame.time
        picture = cv2.blur(frame.small, (3, 3))
        if state.background is None or state.background.shape != picture.shape:
            state.background = picture
        changed = cv2.cvtColor(cv2.absdiff(picture, state.background), cv2.COLOR_BGR2GRAY) > 25
        mask = cv2.morphologyEx(changed.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((7, 7)))
        contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        bodies = [contour for contour in contours if cv2.contourArea(contour) > mask.size / 60]
        state.cover = np.zeros_like(mask)
        posture: Posture | None = None
        figures, place, resting = [], (0.0, 0.0), False
        if bodies:
            body = max(bodies, key=cv2.contourArea)
            cv2.fillPoly(state.cover, [body], 255)
            _, _, width, height = cv2.boundingRect(body)
            posture = "walk" if height > 1.5 * width else "lie" if width > 1.3 * height else "sit"
            points = cv2.approxPolyDP(body, 1.5, True)[:, 0] / mask.shape[::-1]
            place = tuple(points.mean(axis=0).tolist())
            resting = any(
                cv2.pointPolygonTest(np.array(zone.polygon, np.float32), place, False) >= 0
                for zone in self.scene.rest_zones
            )
            outline = [(x, y) for x, y in points.tolist()]
            figures = [Figure(person=1, posture=posture, outline=outline, fallen=bool(state.fall))]
        if state.posture and state.posture.posture != posture:
            self._close_posture()
        if posture:
            start = state.posture.start if state.posture else now
            state.posture = PostureSpell(start=start, end=now, open=True, person=1, posture=posture)
            if posture == "lie" and not resting and now - start >= 2 and not state.fall:
                state.fall = Fall(start=start, end=now, open=True, person=1, place=place)
        if state.fall:
            state.fall = replace(state.fall, end=now)
            if posture == "walk":
                self._found.falls.append(replace(state.fall, open=False))
                state.fall = None
        kind = "in_bed" if resting else "out_of_bed" if posture else "out_of_sight"
        if state.presence and state.presence.kind != kind:
            self._found.presences.append(replace(state.presence, end=now, open=False))
            state.presence = None
        start = state.presence.start if state.presence else now
        state.presence = Presence(start=start, end=now, open=True, kind=kind)
        if now - state.glimpsed >= 0.5:
            state.glimpsed = now
            self._found.glimpses.append(Glimpse(time=now, figures=figures))

    def blind(self, start: float, end: float) -> None:
        self._close_posture()
        if self.state.presence:
            self._found.presences.append(replace(self.state.presence, open=False))
        self.state.presence = None

    def relearn(self) -> None:
        self.state.background = None

    def take(self, final: bool = False) -> Findings:
        state = self.state
        if final:
            self.blind(0, 0)
            self._found.falls += [replace(state.fall, open=False)] if state.fall else []
            state.fall = None
        found, self._found = self._found, Findings()
        found.postures += [state.posture] if state.posture else []
        found.falls += [state.fall] if state.fall else []
        found.presences += [state.presence] if state.presence else []
        return found

    def learned(self) -> Scene:
        return self.scene

    def _close_posture(self) -> None:
        if (spell := self.state.posture) and spell.end - spell.start >= 2:
            self._found.postures.append(replace(spell, open=False))
        self.state.posture = None


def adapt(scene: Scene) -> Scene:
    return scene
