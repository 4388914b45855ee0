"""Watches the table and the two slits, and reports objects and care activities."""

import math
from dataclasses import dataclass, field, fields

import numpy as np

from vision.care.recogniser import Recogniser
from vision.care.rules import RuleRunner, RulesState
from vision.care.slits import SlitScanner, SlitsState
from vision.care.table import Table, TableState
from vision.findings import Findings
from vision.network import Network
from vision.scene import Scene
from vision.video.frame import Frame

BRIEF_GAP_SECONDS = 20  # Up to this, missing footage is like someone standing in the way.


@dataclass
class CareState:
    table: TableState = field(default_factory=TableState)
    slits: SlitsState = field(default_factory=SlitsState)
    rules: RulesState = field(default_factory=RulesState)
    found: Findings = field(default_factory=Findings)  # Closed, and not yet taken.


class CareWatcher:
    def __init__(
        self,
        scene: Scene,
        network: Network,
        state: CareState | None = None,
        recogniser: Recogniser | None = None,
    ) -> None:
        self.state = state = state or CareState()
        self._has_table = scene.table is not None
        recogniser = recogniser or Recogniser(scene.objects, network)
        self._table = Table(scene.table or [], recogniser, state.table, state.found)
        self._slits = SlitScanner(scene, state.slits, state.found)
        self._rules = RuleRunner(scene, state.rules, state.found)

    @property
    def restless(self) -> bool:
        """Something on the table is about to settle, so the next frames matter."""
        return self._table.restless

    def see(self, frame: Frame, cover: np.ndarray) -> None:
        """`cover` marks people, at the size of `frame.small`. It is a hint, and may miss them."""
        if not self._has_table:
            return
        moves = self.state.found.moves
        known_moves = len(moves)
        for slit in self._slits.see(frame.time, frame.small):
            self._rules.note_stir(frame.time, slit)
        for move in moves[known_moves:]:
            self._rules.note_move(move)
        for step in self._table.see(frame, cover):
            self._rules.note_handling(step)
        self._rules.advance(self._table.decided_until)

    def blind(self, start: float, end: float) -> None:
        """There were no usable frames. What changed meanwhile was not seen to be handled."""
        self._slits.interrupt()
        if end - min(start, self.state.table.time) > BRIEF_GAP_SECONDS:
            self._table.forget()
            self._rules.advance(end)

    def relearn(self) -> None:
        """The camera was moved, so what is known of the picture no longer holds."""
        self._slits.interrupt()
        self._table.forget()

    def take(self, final: bool = False) -> Findings:
        """What closed since the last call, and all that is open. `final` closes everything."""
        if final:
            self.relearn()
            self._rules.advance(math.inf)
        taken = Findings()
        taken.extend(self.state.found)
        for kind in fields(Findings):
            getattr(self.state.found, kind.name).clear()
        taken.objects += self._table.open_spells()
        taken.activities += self._rules.open_activities()
        taken.interactions += self._slits.open_interactions()
        return taken
