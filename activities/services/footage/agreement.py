"""Whether a rerun has come back into step with the results that are stored."""

from dataclasses import dataclass, field, replace

from vision.findings import Activity, Findings, Handling, Spell

_TOLERANCE_SECONDS = 1.5
_SETTLED_SECONDS = 300
_EVENTS = ("falls", "concerns", "activities", "handlings")
_STATES = ("postures", "presences", "objects")


@dataclass
class Seam:
    """How to join a rerun to the stored results, where they differ only in old starts.

    A bottle may stand on the table for weeks, and a late file only tells that it stood there
    earlier. That must not take weeks of footage to put right.
    """

    gained: Findings = field(default_factory=Findings)  # The earlier time, as spells of its own.
    later_starts: dict[float, float] = field(default_factory=dict)  # Stored start: true start.


def seam(new: Findings, old: Findings, time: float) -> Seam | None:
    """Compare what two runs would report if footage ended now. None means that they differ."""
    join = Seam()
    for kind in (*_EVENTS, *_STATES):
        ours, theirs = (sorted(getattr(run, kind), key=_order) for run in (new, old))
        if list(map(_identity, ours)) != list(map(_identity, theirs)):
            return None
        for mine, stored in zip(ours, theirs, strict=True):
            if abs(mine.start - stored.start) <= _TOLERANCE_SECONDS:
                continue
            settled = max(mine.start, stored.start) < time - _SETTLED_SECONDS
            if not settled or kind in _EVENTS or getattr(mine, "kind", "") == "visit":
                return None
            if mine.start < stored.start:
                getattr(join.gained, kind).append(replace(mine, end=stored.start))
            else:
                join.later_starts[stored.start] = mine.start
    return join


def _identity(spell: Spell) -> list[str]:
    names = [str(getattr(spell, part, "")) for part in ("kind", "name", "posture", "zone")]
    if isinstance(spell, Activity | Handling):
        names += [f"{step.action} {step.name}" for step in spell.steps if step.name]
    return names


def _order(spell: Spell) -> tuple[list[str], float]:
    return _identity(spell), spell.start
