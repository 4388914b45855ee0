"""Whether a rerun has come back into step with the results that are stored."""

from dataclasses import replace

from vision.findings import Activity, Findings, Handling, Spell

_TOLERANCE_SECONDS = 1.5
_SETTLED_SECONDS = 300
_EVENTS = ("falls", "concerns", "activities", "handlings")
_STATES = ("postures", "presences", "objects")


def seam(new: Findings, old: Findings, time: float) -> Findings | None:
    """Compare what two runs would report if footage ended now. None means that they differ.

    A bottle may stand on the table for weeks, and a late file only tells that it stood there
    earlier. Such spells agree, and the time that they gained is returned as spells of its own.
    """
    gained = Findings()
    for kind in (*_EVENTS, *_STATES):
        ours, theirs = (sorted(getattr(run, kind), key=_order) for run in (new, old))
        if list(map(_identity, ours)) != list(map(_identity, theirs)):
            return None
        for mine, stored in zip(ours, theirs, strict=True):
            if abs(mine.start - stored.start) <= _TOLERANCE_SECONDS:
                continue
            settled = mine.start < stored.start < time - _SETTLED_SECONDS
            if not settled or kind in _EVENTS or getattr(mine, "kind", "") == "visit":
                return None
            getattr(gained, kind).append(replace(mine, end=stored.start))
    return gained


def _identity(spell: Spell) -> list[str]:
    names = [str(getattr(spell, field, "")) for field in ("kind", "name", "posture", "zone")]
    if isinstance(spell, Activity | Handling):
        names += [f"{step.action} {step.name}" for step in spell.steps if step.name]
    return names


def _order(spell: Spell) -> tuple[list[str], float]:
    return _identity(spell), spell.start
