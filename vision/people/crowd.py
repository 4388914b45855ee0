"""Keeps count of the people in the room: who is new, who is hidden, and who has gone."""

from dataclasses import dataclass, field

import numpy as np

from vision.findings import Findings
from vision.people import alarms, masks
from vision.people.bodies import Body
from vision.people.evidence import Evidence
from vision.people.track import Track
from vision.people.zones import Zones

MOST_TRACKS = 10
BEHIND_SECONDS = 6  # How long a walker who has vanished is waited for.
SUNK = 0.25  # How far the head has dropped, in body heights, in someone going down.


@dataclass
class Crowd:
    tracks: list[Track] = field(default_factory=list)
    counted: int = 0

    @property
    def visible(self) -> list[Track]:
        return [track for track in self.tracks if track.hidden is None]

    def cover(self, like: np.ndarray) -> np.ndarray:
        return np.any([np.zeros_like(like), *(track.mask for track in self.visible)], axis=0)

    def dwarfs(self, body: Body) -> bool:
        """Whether it is nearer than someone, yet not half their size: a slipper or a bag."""
        bottom = masks.box_of(body.mask)[3]
        return any(
            body.stature < 0.45 * track.stature
            and bottom > masks.box_of(track.body)[3] - 0.1 * track.stature
            for track in self.visible
            if not masks.at_edge(track.body) or track.stance != "walk"
        )

    def resize(self, shape: tuple[int, ...]) -> None:
        for track in self.tracks:
            track.mask = track.body = masks.resized(track.body, shape)
            track.colours = track.trace = track.sitting = None

    def match(
        self, bodies: list[Body], subject: Track | None, settled: list[Track]
    ) -> list[tuple[Body, Track | None]]:
        """Pair bodies with the tracks that they most overlap."""
        scored = []
        for number, body in enumerate(bodies):
            for track in [it for it in self.visible if it not in settled]:
                fit = _overlap(body.mask, track.mask) + 0.5 * _overlap(body.mask, track.body)
                near = track is subject and masks.gap(body.mask, track.body) < 0.4 * track.stature
                if fit > 0.08 or (near and body.confidence > 0.6):
                    scored.append((fit + 0.05 * body.confidence, number, track))
        pairs: dict[int, Track] = {}
        for _, number, track in sorted(scored, key=lambda entry: -entry[0]):
            if number not in pairs and track not in pairs.values():
                pairs[number] = track
        return [(body, pairs.get(number)) for number, body in enumerate(bodies)]

    def hidden_near(self, body: Body) -> Track | None:
        gaps = [
            (masks.gap(body.mask, it.body) / it.stature, it)
            for it in self.tracks
            if it.hidden is not None
        ]
        near = [(gap, it) for gap, it in gaps if gap < (0.15 if it.rest else 0.8)]
        return min(near, key=lambda entry: entry[0])[1] if near else None

    def admit(self, body: Body, now: float, proven: bool, found: Findings) -> Track | None:
        if len(self.tracks) >= MOST_TRACKS:
            # Coats and heaps of bedding gather over weeks, and must not keep a person out.
            idle = [it for it in self.tracks if it.hidden is not None or not it.proven]
            idle = [it for it in idle if it.down is None and it.looked < now]
            if not (proven and idle):
                return None
            self.dismiss(min(idle, key=lambda it: (it.proven, it.stirred)), now, found)
        self.counted += 1
        evidence = Evidence(self.counted)
        self.tracks.append(Track(evidence, body.mask, body.mask, body.stature, now, now, proven))
        return self.tracks[-1]

    def lose(
        self, track: Track, now: float, zones: Zones, remains: np.ndarray, found: Findings
    ) -> None:
        """The network no longer finds them. `remains` is what is left of their silhouette."""
        last = track.body if track.trace is None else track.trace
        top = masks.box_of(last)[1]
        track.body, track.colours, track.trace = last, None, None
        drop = 0 if track.upright_top is None else (top - track.upright_top) / track.stature
        sank = drop > (SUNK if track.stance == "walk" else SUNK / 2.5)
        went_down = track.proven and (sank or track.stance != "walk")
        bedding = remains & zones.mask
        least = max((0.004 if went_down else 0.03) * track.stature**2, 0.4 * masks.area(remains))
        if track.proven and masks.area(bedding) > least:
            track.rest = zones.under(bedding) or track.rest
            track.body = bedding
        elif track.stir > 0.5 or not track.proven:
            track.rest = None
        track.sitting = None
        track.hidden, track.down = now, track.down if track.fall else None
        if track.rest:
            alarms.close_fall(track, now, found)
            long = track.rest.is_bed or track.rest.width > 0.85 * track.stature
            track.assume("lie" if long else "sit")
            return
        found.postures += track.evidence.close()
        # For one look, the last leg of someone who walks out of the picture passes for lying.
        once_is_enough = track.upright_top is not None and not track.trailing
        seen_down = track.low > 0.5 and (once_is_enough or track.down_looks > 1)
        sinking = (sank or track.stance == "bend") and not masks.at_edge(last)
        if track.fall and track.is_crowded(now, BEHIND_SECONDS):
            alarms.close_fall(track, now, found)  # Helped away: the floor is seen to be empty.
        elif (
            track.proven
            and track.is_human
            and (sinking or seen_down)
            and not track.is_crowded(now, 1)
        ):
            track.down = now

    def unplace(self, track: Track, now: float, found: Findings) -> None:
        """Where they are is unknown. A fall stays open until someone is seen again."""
        if not track.fall:
            self.dismiss(track, now, found)
            return
        found.postures += track.evidence.close()
        track.hidden, track.body, track.colours = now, np.ones_like(track.body), None
        track.sitting = None

    def dismiss_those_on(self, screens: np.ndarray, now: float, found: Findings) -> None:
        for track in self.tracks if screens.any() else []:
            left, top, right, bottom = map(int, track.roamed or masks.box_of(track.body))
            if screens[top:bottom, left:right].mean() > 0.85:
                self.dismiss(track, now, found)

    def dismiss(self, track: Track, now: float, found: Findings) -> None:
        found.postures += track.evidence.close()
        alarms.close_fall(track, now, found)
        alarms.close_concern(track, now, found)
        self.tracks = [other for other in self.tracks if other is not track]

    def dismiss_the_gone(self, now: float, found: Findings) -> None:
        for track in self.tracks:
            if track.hidden is None or track.rest or now - track.hidden < BEHIND_SECONDS:
                continue
            if track.down is not None:
                if any(
                    masks.gap(other.mask, track.body) < 0.1 * track.stature
                    for other in self.visible
                ):
                    track.crowded = now
                # Someone out of sight on the floor is waited for, until another has been there.
                if not track.is_crowded(now, now - track.hidden) or track.is_crowded(
                    now, BEHIND_SECONDS
                ):
                    continue
            self.dismiss(track, now, found)


def _overlap(one: np.ndarray, other: np.ndarray) -> float:
    return masks.area(one & other) / max(masks.area(one | other), 1)
