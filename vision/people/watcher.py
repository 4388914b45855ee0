"""One camera's people: frames in, and findings and a learned scene out."""

from copy import deepcopy
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vision.findings import Findings, Glimpse
from vision.network import Network
from vision.people import alarms, masks, postures, questions
from vision.people.crowd import Crowd
from vision.people.glimpses import next_glimpse
from vision.people.memory import Memory, classifier_of
from vision.people.presence import Presences
from vision.people.teaching import teach_floor, teach_seat
from vision.people.track import Track
from vision.people.tracker import Tracker
from vision.people.view import QUIET_LEARN_SECONDS, View
from vision.people.zones import Zones
from vision.scene import Scene
from vision.video.frame import Frame

FEWEST_MOVING = 12  # Pixels.
STRANGER_SECONDS, REFINE_SECONDS = 0.35, 2
BLINK_SECONDS = 20  # Someone resting is taken to be still there after so short a blindness.
CALM_SECONDS, RECOUNT_SECONDS = 10, 120
LONGEST_STEP_SECONDS = 30  # Longer gaps between frames do not count as footage seen.


@dataclass
class PeopleState:
    memory: Memory
    view: View | None = None
    crowd: Crowd = field(default_factory=Crowd)
    presences: Presences = field(default_factory=Presences)
    time: float | None = None
    size: tuple[int, int] = (1, 1)  # Of the frames' small picture.
    asked: float | None = None  # When a stranger was last looked at, while there is one.
    surveyed: float = 0
    changed: float = 0  # When the picture last did.
    refined: float = 0
    trodden: bool = False  # Floor blocks have changed since the last refinement.
    glimpse: Glimpse | None = None
    edition: int = 0  # Of the zones in which people were placed.


class PeopleWatcher:
    def __init__(self, scene: Scene, network: Network, state: PeopleState | None = None) -> None:
        self.state = state or PeopleState(Memory.of(scene))
        self._scene, self._network = scene, network
        self._classifier = classifier_of(scene)
        self._found = Findings()
        self._zones = self._zones_for(self.state.view)

    @property
    def restless(self) -> bool:
        """Whether dense frames are wanted, however little changes in them."""
        return self.state.asked is not None or any(
            map(self._is_open_question, self.state.crowd.visible)
        )

    @property
    def cover(self) -> np.ndarray:
        """255 where people are, at the size of the frames' small picture."""
        crowd = self.state.crowd
        if not crowd.visible:
            return np.zeros(self.state.size[::-1], np.uint8)
        people = masks.grown(crowd.cover(crowd.visible[0].mask), 1).view(np.uint8) * 255
        return cv2.resize(people, self.state.size, interpolation=cv2.INTER_NEAREST)

    def see(self, frame: Frame) -> None:
        state, now = self.state, frame.time
        if state.time is not None:
            state.memory.clock += min(max(now - state.time, 0), LONGEST_STEP_SECONDS)
        picture = masks.working_picture(frame.small)
        if state.crowd.tracks and state.crowd.tracks[0].body.shape != picture.shape[:2]:
            state.crowd.resize(picture.shape[:2])
        state.time, state.size = now, frame.small.shape[1::-1]
        if not self._follow(frame, picture):
            self._start_afresh(frame, picture)
        if state.edition != self._zones.edition:
            state.edition = self._zones.edition
            for track in state.crowd.tracks:
                postures.rezone(track, self._zones)
        self._conclude(now)

    def blind(self, start: float, end: float) -> None:
        """There were no usable frames. Only those who were down are remembered."""
        state = self.state
        self._end_spells()
        for track in state.crowd.tracks:
            lost = track.concern and not track.rest
            if not (track.fall or lost or (track.rest and end - start < BLINK_SECONDS)):
                state.crowd.dismiss(track, start, self._found)
        if state.glimpse and state.glimpse.figures:
            self._found.glimpses.append(Glimpse(time=start, figures=[]))
        state.view = state.asked = state.glimpse = None
        state.time = max(end, state.time or end)

    def relearn(self) -> None:
        """The camera was moved: nothing is where it was."""
        state = self.state
        for track in state.crowd.tracks:
            state.crowd.unplace(track, state.time or 0, self._found)
        state.memory, state.view = Memory(clock=state.memory.clock), None
        self._zones = self._zones_for(None)

    def take(self, final: bool = False) -> Findings:
        state, now = self.state, self.state.time or 0
        if final:
            self._end_spells()
            for track in state.crowd.tracks:
                state.crowd.dismiss(track, now, self._found)
        found, self._found = self._found, Findings()
        for track in state.crowd.tracks:
            found.postures += track.evidence.spells(now, open=True)
            found.falls += [replace(track.fall, end=now)] if track.fall else []
            found.concerns += [replace(track.concern, end=now)] if track.concern else []
        found.presences += [replace(spell, end=now) for spell in state.presences.spells]
        return found

    def learned(self) -> Scene:
        memory = deepcopy(self.state.memory)  # Asking must not change what is found later.
        zones = Zones(self._scene, memory, (1, 1))
        zones.refine()
        return memory.written_into(self._scene, zones.seats)

    def _zones_for(self, view: View | None) -> Zones:
        return Zones(self._scene, self.state.memory, view.picture.shape[:2] if view else (1, 1))

    def _is_open_question(self, track: Track) -> bool:
        now = self.state.time or 0
        lately = now - track.stirred < 1 and track.stir > 0.15
        return lately or questions.in_doubt(track) or alarms.is_deciding(track, now)

    def _tracker(self, frame: Frame, view: View, *change: np.ndarray) -> Tracker:
        room = (view, self.state.crowd, self._zones, self.state.memory)
        return Tracker(frame, self._network, *room, self._classifier, self._found, *change)

    def _start_afresh(self, frame: Frame, picture: np.ndarray) -> None:
        before, view = self.state.view, View.of(picture, frame.time)
        if before and before.picture.shape == picture.shape:
            view.screens = before.screens
        self.state.view, self._zones = view, self._zones_for(view)
        nothing = np.zeros(picture.shape[:2], bool)
        self._tracker(frame, view, nothing.copy(), nothing, nothing).survey(afresh=True)
        self.state.surveyed = frame.time

    def _follow(self, frame: Frame, picture: np.ndarray) -> bool:
        """Returns False if the background is of no use for this picture."""
        state, view, now = self.state, self.state.view, frame.time
        if view is None or view.picture.shape != picture.shape:
            return False
        if (levelled := view.levelled(picture)) is None:
            return False
        moving = view.moving(levelled)
        view.screens.fade(now, moving)
        quiet = masks.area(moving & ~view.screens.mask) < FEWEST_MOVING
        state.changed = state.changed if quiet else now
        # Once the room has come to rest, make sure that nobody was lost track of.
        recount = (
            state.surveyed < state.changed < now - CALM_SECONDS
            and now - state.surveyed > RECOUNT_SECONDS
        )
        if quiet and not (recount or self.restless or now - view.learned > QUIET_LEARN_SECONDS):
            return True
        if (foreground := view.foreground(levelled, moving)) is None:
            return False
        tracker = self._tracker(frame, view, foreground, moving, ~foreground)
        strangers = tracker.follow()
        if state.asked is None or now - state.asked >= STRANGER_SECONDS:
            state.asked = now if tracker.challenge(strangers) else None
        if recount:
            self._tracker(frame, view, foreground, moving, np.zeros_like(moving)).survey(
                afresh=False
            )
            state.surveyed = now
        view.learn(now, state.crowd.cover(moving))
        return True

    def _conclude(self, now: float) -> None:
        state, found = self.state, self._found
        state.crowd.dismiss_the_gone(now, found)
        for track in state.crowd.tracks:
            if track.hidden is None or track.rest:
                certainty = float(track.belief.max())
                found.postures += track.evidence.add(now, track.posture, certainty)
                state.trodden |= teach_floor(track, now, self._zones)
                teach_seat(track, now, self._zones)
            alarms.judge(track, now, state.crowd.tracks, found)
        found.presences += state.presences.update(now, state.crowd.tracks, self._scene.residents)
        if state.trodden and state.memory.clock - state.refined >= REFINE_SECONDS:
            self._zones.refine()
            state.trodden, state.refined = False, state.memory.clock
        if glimpse := next_glimpse(state.glimpse, state.crowd.tracks, now):
            state.glimpse = glimpse
            found.glimpses.append(glimpse)

    def _end_spells(self) -> None:
        for track in self.state.crowd.tracks:
            alarms.judge_early(track, self.state.time or 0)
            self._found.postures += track.evidence.close()
        self._found.presences += self.state.presences.close(self.state.time or 0)
