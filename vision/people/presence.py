"""Spells in bed, out of bed and out of sight, and visits, derived from who is where."""

from dataclasses import dataclass, field, replace
from typing import Literal

from vision.findings import Presence
from vision.people.track import Track

STEADY_SECONDS = 1.5

Where = tuple[Literal["in_bed", "out_of_bed", "out_of_sight", "visit"], str]


@dataclass
class Presences:
    spells: list[Presence] = field(default_factory=list)
    candidate: list[Where] = field(default_factory=list)
    since: float = 0

    def update(self, now: float, tracks: list[Track], residents: int) -> list[Presence]:
        """Returns the spells that have closed."""
        seen = _whereabouts(tracks, residents)
        if seen != self.candidate:
            self.candidate, self.since = seen, now
        if self.spells and now - self.since < STEADY_SECONDS:
            return []
        before = {(spell.kind, spell.zone): spell for spell in self.spells}
        self.spells = [
            before.pop(
                (kind, zone), Presence(kind=kind, zone=zone, start=self.since, end=now, open=True)
            )
            for kind, zone in seen
        ]
        return [replace(spell, end=self.since, open=False) for spell in before.values()]

    def close(self, end: float) -> list[Presence]:
        closed = [replace(spell, end=end, open=False) for spell in self.spells]
        self.spells, self.candidate = [], []
        return closed


def _whereabouts(tracks: list[Track], residents: int) -> list[Where]:
    present = [
        it
        for it in tracks
        if it.hidden is None or it.rest or it.fall or it.is_crowded(it.hidden, 1)
    ]
    beds = sorted({track.rest.name for track in present if track.rest and track.rest.is_bed})
    seen: list[Where] = [("in_bed", name) for name in beds]
    if not present:
        seen.append(("out_of_sight", ""))
    elif len(beds) < min(max(residents, 1), len(present)) and any(
        not (it.rest and it.rest.is_bed) for it in present
    ):
        seen.append(("out_of_bed", ""))
    if len(present) > residents:
        seen.append(("visit", ""))
    return seen
