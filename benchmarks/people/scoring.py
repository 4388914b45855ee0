"""Compares findings with a clip's labels."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from statistics import mean

from benchmarks.people.footage import Clip
from vision.findings import Findings, Spell

SHORTEST_SPELL = 2.0
EARLIEST, LATEST = -1.5, 5.5  # A fall's start, from when the person began to go down.
GROUPS = {"walk": "walk", "sit": "sit or bend", "bend": "sit or bend", "lie": "lie"}


@dataclass
class Score:
    right: Counter[str] = field(default_factory=Counter)
    total: Counter[str] = field(default_factory=Counter)
    edits: int = 0
    misses: list[str] = field(default_factory=list)

    def add(self, clip: Clip, found: Findings) -> None:
        if clip.floor != "either":
            self._count(
                clip, clip.floor, _falls_are_right(clip, found), f"{len(found.falls)} falls"
            )
        for label, start, end in clip.postures:
            if end - start < SHORTEST_SPELL:
                continue
            seconds: dict[str, float] = defaultdict(float)
            for spell in found.postures:
                seconds[spell.posture] += _overlap(spell, start, end)
            longest = sorted(seconds, key=seconds.__getitem__, reverse=True)[:1]
            seen = [name for name in longest if seconds[name] >= (end - start) / 3]
            self._count(clip, GROUPS[label], seen == [label], f"{label} read as {seen}")
            # A spell that is missing or wrong is one edit, and each further posture in it another.
            inside = sorted(found.postures, key=lambda spell: spell.start)
            names = [it.posture for it in inside if _overlap(it, start, end) >= SHORTEST_SPELL]
            self.edits += (seen != [label]) + max(len(list(groupby(names))) - 1, 0)

    def row(self) -> list[str]:
        groups = [group for group in dict.fromkeys(GROUPS.values()) if self.total[group]]
        shares = [self.right[group] / self.total[group] for group in groups]
        spells = sum(self.total[group] for group in groups)
        clips = [f"{self.right[kind]}/{self.total[kind]}" for kind in ("yes", "no")]
        return [*clips, f"{mean(shares or [0]):.0%}", f"{self.edits / max(spells, 1):.0%}"]

    def _count(self, clip: Clip, kind: str, right: bool, detail: str) -> None:
        self.total[kind] += 1
        self.right[kind] += right
        if not right:
            self.misses.append(f"{clip.path.stem}: {detail}")


def _overlap(spell: Spell, start: float, end: float) -> float:
    return max(0, min(spell.end, end) - max(spell.start, start))


def _falls_are_right(clip: Clip, found: Findings) -> bool:
    """At most one fall for each faller, on time, and open for as long as they lie there."""
    if clip.floor == "no" or not found.falls:
        return clip.floor == "no" and not found.falls
    start, end = min(it.start for it in found.falls), max(it.end for it in found.falls)
    ends_lying = clip.postures and clip.postures[-1][0] == "lie"
    lasts = end >= (clip.postures[-1][2] if ends_lying else start + 4) - 2
    on_time = clip.onset is None or EARLIEST <= start - clip.onset <= LATEST
    return len(found.falls) <= clip.fallers and on_time and lasts
