"""The one streaming analyser: a camera's files in, findings out, and a state that can be saved."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from vision.attention import Attention, AttentionState
from vision.care import CareState, CareWatcher
from vision.errors import UnreadableState
from vision.findings import Findings, Gap
from vision.network import load_network
from vision.people import PeopleState, PeopleWatcher
from vision.scene import Scene
from vision.sight import Sight, SightState
from vision.state import pack, unpack
from vision.video.frame import Frame
from vision.video.reel import Reel, ReelState

_QUIET_SECONDS = 1.35  # In a quiet room the watchers see keyframes, and others no oftener.
_BLINK_SECONDS = 1.0  # Darkness shorter than this is a switch to infrared, not a gap.


@dataclass
class AnalyserState:
    reel: ReelState = field(default_factory=ReelState)
    attention: AttentionState = field(default_factory=AttentionState)
    sight: SightState = field(default_factory=SightState)
    people: PeopleState | None = None
    care: CareState | None = None
    shown_at: float | None = None  # The last frame that the watchers saw.
    blindness: Gap | None = None
    gaps: list[Gap] = field(default_factory=list)  # Closed, and not yet taken.


class Analyser:
    def __init__(
        self,
        scene: Scene,
        state: bytes | None = None,
        on_frame: Callable[[Frame], None] | None = None,
    ) -> None:
        """`on_frame` is called with each frame that the watchers saw, its masks applied."""
        self.on_frame = on_frame
        self._state = AnalyserState()
        if state is not None:
            with suppress(UnreadableState):
                self._state = unpack(state, AnalyserState)
        network = load_network()
        self._people = PeopleWatcher(scene, network, self._state.people)
        self._care = CareWatcher(scene, network, self._state.care)
        self._attention = Attention(self._state.attention)
        self._sight = Sight(self._state.sight)
        self._reel = Reel(self._state.reel, self._attention, scene.privacy_masks)

    @property
    def time(self) -> float | None:
        """The last time accounted for, or None before any footage."""
        return self._state.reel.time

    def read(
        self,
        path: Path,
        origin: float = 0.0,
        start: float = 0.0,
        end: float | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> bool:
        """Analyse a file between two offsets, and return whether it holds more after `end`.

        A frame's time is `origin` plus its offset, and frames up to `time` are ignored.
        `progress` is called with the offset reached. To follow a growing MPEG-TS file, keep this
        analyser and call again: its decoder carries on where it stopped.
        """
        for event in self._reel.read(Path(path), origin, start, end):
            self._handle([event])
            if progress and isinstance(event, Frame):
                progress(event.time - origin)
        return self._reel.more

    def take(self, final: bool = False) -> Findings:
        """What closed since the last call, and all that is open. `final` closes everything."""
        state = self._state
        if final:
            self._handle(self._reel.finish())
            self._regain_sight(state.reel.progress.examined)
        found = self._people.take(final)
        found.extend(self._care.take(final))
        blindness = state.blindness
        still_open = self._reel.missing()
        if blindness and blindness.end - blindness.start >= _BLINK_SECONDS:
            still_open.insert(0, blindness)
        found.gaps += state.gaps + [replace(gap, open=not final) for gap in still_open]
        state.gaps = []
        return found

    def save(self) -> bytes:
        return pack(replace(self._state, people=self._people.state, care=self._care.state))

    def learned(self) -> Scene:
        return self._people.learned()

    @property
    def _restless(self) -> bool:
        return self._state.blindness is None and (self._people.restless or self._care.restless)

    def _handle(self, events: Iterable[Frame | Gap]) -> None:
        for event in events:
            if isinstance(event, Frame):
                self._examine(event)
            else:
                self._regain_sight(event.start)
                self._report(event)

    def _examine(self, frame: Frame) -> None:
        state = self._state
        stirring = self._attention.note(frame, self._restless)
        due = state.shown_at is None or frame.time - state.shown_at >= _QUIET_SECONDS
        is_last = frame.time == state.reel.time
        if not (self._attention.busy or due or is_last or frame.source.key_frame):
            return
        fault = self._sight.fault(frame, quiet=not stirring)
        if fault and state.blindness and fault.reason == state.blindness.reason:
            state.blindness = replace(state.blindness, end=frame.time)
            return
        self._regain_sight(frame.time)
        if fault and fault.open:
            state.blindness = fault
            return
        if fault:
            self._report(fault)
            self._people.relearn()
            self._care.relearn()
            self._attention.forget()
        self._show(frame)

    def _show(self, frame: Frame) -> None:
        self._people.see(frame)
        self._care.see(frame, self._people.cover)
        self._state.shown_at = frame.time
        self._attention.stir(self._restless)
        if self.on_frame:
            self.on_frame(frame)

    def _regain_sight(self, time: float) -> None:
        blindness, self._state.blindness = self._state.blindness, None
        if blindness and time - blindness.start >= _BLINK_SECONDS:
            self._report(replace(blindness, end=time, open=False))

    def _report(self, gap: Gap) -> None:
        state = self._state
        state.gaps.append(gap)
        if state.shown_at is not None:  # A freeze or a move is known only after they saw some.
            start = min(max(gap.start, state.shown_at), gap.end)
            self._people.blind(start, gap.end)
            self._care.blind(start, gap.end)
