"""Turns a flickering classification into spells: evidence accumulation and the duration test."""

from dataclasses import dataclass

from vision.findings import Posture, PostureSpell

SHORTEST_SECONDS = 2.0
FLICKER_SECONDS = 0.9
ENOUGH_EVIDENCE = 0.4  # Seconds at full certainty.


@dataclass
class Evidence:
    person: int
    posture: Posture | None = None  # The last one to have passed both tests.
    start: float = 0
    candidate: Posture | None = None
    since: float = 0
    level: float = 0
    interrupted: tuple[Posture, float] | None = None  # The candidate before, and since when.
    time: float | None = None

    def add(self, time: float, posture: Posture, certainty: float) -> list[PostureSpell]:
        """Weigh the posture seen now. Returns the spell that it closes, if any."""
        elapsed, self.time = (0 if self.time is None else time - self.time), time
        if posture != self.candidate:
            before, brief = self.interrupted, time - self.since < FLICKER_SECONDS
            self.interrupted = (self.candidate, self.since) if self.candidate else None
            self.since = before[1] if before and brief and before[0] == posture else time
            self.candidate, self.level = posture, 0
        else:
            self.level += elapsed * certainty
        lasted = time - self.since >= SHORTEST_SECONDS - 1e-3
        if posture == self.posture or not lasted or self.level < ENOUGH_EVIDENCE:
            return []
        closed = self.spells(self.since)
        self.posture, self.start = posture, self.since
        return closed

    def spells(self, end: float, open: bool = False) -> list[PostureSpell]:
        if self.posture is None:
            return []
        return [
            PostureSpell(
                person=self.person, posture=self.posture, start=self.start, end=end, open=open
            )
        ]

    def close(self) -> list[PostureSpell]:
        closed = [] if self.time is None else self.spells(self.time)
        self.posture = self.candidate = self.interrupted = self.time = None
        return closed
