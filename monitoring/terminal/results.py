"""One video's findings as the plain result that docs/command-line.md describes."""

from collections.abc import Sequence
from typing import Any

from vision.findings import UNKNOWN_OBJECT, Findings, Spell
from vision.video import StatedStart, VideoInfo


def describe(found: Findings, info: VideoInfo, start: StatedStart | None) -> dict[str, Any]:
    known = [spell for spell in found.objects if spell.name != UNKNOWN_OBJECT]
    unknown = [spell for spell in found.objects if spell.name == UNKNOWN_OBJECT]
    return {
        "seconds": round(info.seconds, 2),
        "started_at": start.time.isoformat() if start else None,
        "started_at_source": start.source if start else None,
        "or_started_at": start.alternative.isoformat() if start and start.alternative else None,
        "postures": _rows(found.postures, "person", "posture"),
        "falls": _rows(found.falls, "person"),
        "concerns": _rows(found.concerns, "person", "kind"),
        "presences": _rows(found.presences, "kind"),
        "objects": _rows(known, "name"),
        "unknown_objects": _rows(unknown),
        "activities": _rows(found.activities, "name"),
        "gaps": _rows(found.gaps, "reason"),
    }


def _rows(spells: Sequence[Spell], *names: str) -> list[dict[str, Any]]:
    return [
        {name: getattr(spell, name) for name in names}
        | {"start": round(max(float(spell.start), 0), 2), "end": round(float(spell.end), 2)}
        for spell in sorted(spells, key=lambda spell: (spell.start, spell.end))
    ]
