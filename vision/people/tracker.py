"""Silhouettes and the network checking each other, one frame at a time."""

from dataclasses import dataclass

import numpy as np

from vision.findings import Findings
from vision.geometry import Box
from vision.network import Network
from vision.people import masks, postures, probe, questions
from vision.people.bodies import Body, Look, look
from vision.people.crowd import Crowd
from vision.people.memory import Memory
from vision.people.silhouettes import is_undisturbed, share_out
from vision.people.track import Track
from vision.people.view import View
from vision.people.zones import Zones
from vision.video.frame import Frame

SURVEY_PATCHES, LYING_PATCHES = 260, 150
SMALLEST_STRANGER = 45  # Pixels.
# The confidence needed of someone who is followed already, who moves, and who has never moved.
FOLLOWED, MOVING, MOTIONLESS = 0.45, 0.67, 0.85
SHAPELESS = 0.3  # Without a head or legs in view, only this share of the usual doubt is allowed.
SCRAP = 0.03  # Less of a body than this, in square body heights, tells nothing without a head.
MOST_MISSES = 3
# The odds of being the person asked about: where the room shows, and where another is.
UNCHANGED_ODDS, ANOTHERS_ODDS = 0.12, 0.005


@dataclass
class Tracker:
    """Lasts for one frame."""

    frame: Frame
    network: Network
    view: View
    crowd: Crowd
    zones: Zones
    memory: Memory
    classifier: np.ndarray
    found: Findings
    foreground: np.ndarray
    moving: np.ndarray
    unchanged: np.ndarray

    def survey(self, afresh: bool) -> None:
        """Look at the whole room. `afresh`: its background was just taken, people and all."""
        height, width = self.foreground.shape
        bodies = self._look((0, 0, width, height), SURVEY_PATCHES, []).bodies
        for body, track in self.crowd.match(bodies, None, []):
            # Someone lying is faint from afar, and matters most.
            lying = probe.STANCES[body.stances.argmax()] == "lie"
            if body.confidence > (FOLLOWED if lying else MOVING) and not track:
                self._ask(masks.box_of(body.mask), LYING_PATCHES if lying else probe.STARE)
        for bed in self.zones.beds:
            if not any(it.rest and masks.share(it.body, bed) > 0.3 for it in self.crowd.tracks):
                self._ask(masks.box_of(bed), LYING_PATCHES)
        for track in self.crowd.visible if afresh else []:
            track.misses = int(track.looked < self.frame.time)  # To be looked for in the new light.
            track.mask = masks.grown(
                track.body if track.colours is not None else track.mask | track.body, 2
            )
            track.looked_box = masks.box_of(track.mask)
            self.view.background.forget(track.mask)
            self._memorise(track)

    def follow(self) -> list[np.ndarray]:
        """Returns the pieces of foreground that are nobody's."""
        now, unseen = self.frame.time, self.view.background.unseen
        strangers = share_out(self.crowd.visible, self.view, self.foreground, self.moving, now)
        for track in self.crowd.visible:
            if track.screened:
                track.stir = 0 if is_undisturbed(track, self.view) else 1
            if track.screened and (track.stir or not questions.in_doubt(track)):
                continue  # A look would see the other person.
            if patches := questions.patches_due(track, now, bool((track.mask & unseen).any())):
                self._ask(masks.box_of(questions.place_to_look(track)), patches, track)
        return strangers

    def challenge(self, strangers: list[np.ndarray]) -> bool:
        """Ask who they are. Returns whether any was large enough to be someone."""
        asked = 0
        for stranger in strangers:
            left = (
                stranger & self.foreground & ~self.crowd.cover(stranger) & ~self.view.screens.mask
            )
            if asked < 2 and masks.area(left) >= max(SMALLEST_STRANGER, masks.area(stranger) / 2):
                asked += 1
                still = masks.share(stranger, self.moving) < 0.05
                self._ask(masks.box_of(stranger), probe.STARE if still else probe.GLANCE)
                if still:  # Asking again would get the same answer.
                    self.view.background.accept(
                        self.view.picture, left & ~masks.grown(self.crowd.cover(left), 2)
                    )
        return asked > 0

    def _look(self, box: Box, patches: int, others: list[Track], mirrored: bool = False) -> Look:
        odds = np.where(self.unchanged, np.float32(UNCHANGED_ODDS), np.float32(1))
        for other in others:
            odds[other.mask] = ANOTHERS_ODDS
        return look(self.network, self.frame, odds, box, patches, mirrored)

    def _ask(self, box: Box, patches: int, subject: Track | None = None) -> None:
        now, turn = self.frame.time, (subject.agreeing + subject.misses if subject else 0)
        others = [track for track in self.crowd.visible if track is not subject]
        if not (subject and subject.screened):
            others = [
                track for track in others if track.screened or is_undisturbed(track, self.view)
            ]
        # A second opinion on a still person is worth something only if the picture differs.
        least = 0.45 * subject.stature if subject else 0.15 * max(self.foreground.shape)
        seen = self._look(_padded(box, least, turn % 3), patches, others, turn % 2 == 1)
        pairs = self.crowd.match(seen.bodies, subject, others)
        cut = [
            it for it, track in pairs if it.cut and track is subject and it.confidence > FOLLOWED
        ]
        if cut:
            wider = _padded(_around(box, masks.box_of(cut[0].mask)), least, 3)
            seen = self._look(wider, patches, others)
            pairs = self.crowd.match(seen.bodies, subject, others)
        met = []
        for body, track in pairs:
            if track is None:
                track = self._newcomer(body)
            elif not _is_credible(body, track) or (
                track is not subject and (body.cut or track.looked == now)
            ):
                continue
            if track:
                self._meet(track, body)
                met.append(track)
        if subject and subject not in met:
            self._miss(subject, met, seen)
        self._clear(seen, met)
        self.crowd.dismiss_those_on(self.view.screens.mask, now, self.found)

    def _memorise(self, track: Track) -> None:
        staying = track.rest or track.stance not in ("walk", "bend")
        track.colours = self.view.picture[track.body] if staying else None

    def _newcomer(self, body: Body) -> Track | None:
        changed = masks.share(body.mask, self.foreground & ~self.view.background.unseen) > 0.5
        known = self.crowd.hidden_near(body)
        expected = known is not None or (not changed and self.zones.under(body.mask) is not None)
        needed = (MOTIONLESS, MOVING, FOLLOWED)[changed + expected]
        if 1 - body.confidence > (1 - needed) * (1 if body.is_human else SHAPELESS):
            return None
        if body.is_sliver or self.zones.is_on_the_table(body.mask):
            return None
        if known:
            known.hidden, known.stir = None, 1
            known.down = known.down if known.fall else None
            return known
        if masks.share(body.mask, self.view.screens.mask) > 0.8 or self.crowd.dwarfs(body):
            return None
        return self.crowd.admit(body, self.frame.time, changed, self.found)

    def _meet(self, track: Track, body: Body) -> None:
        track.proven |= track.stir > 0.3 and not track.is_crowded(self.frame.time, 3)
        self.memory.sample(postures.classify(track, body, self.classifier, self.zones))
        track.body, track.confidence, track.misses = body.mask, body.confidence, 0
        track.stature += 0.5 * (body.stature - track.stature)
        box = masks.box_of(body.mask)
        self._memorise(track)
        track.trace = None
        track.roamed = _around(track.roamed or box, box)
        track.human_looks += body.is_human
        track.whole = body.has_head and body.has_feet
        track.trailing = not body.has_head and masks.at_edge(body.mask)
        if track.stance == "walk" or (track.stance == "sit" and track.agreeing > 2):
            track.upright_top = box[1]
        track.looked, track.stir = self.frame.time, 0

    def _miss(self, track: Track, met: list[Track], seen: Look) -> None:
        now = self.frame.time
        track.misses, track.looked = track.misses + 1, now
        track.looked_box = masks.box_of(track.mask)
        covered = any(masks.share(track.mask, other.body) > 0.4 for other in met)
        emptied = masks.area(track.mask) < 0.15 * masks.area(track.body)
        # A pattern that passed for someone once must not wait for another light to do so again.
        disproved = not track.is_human and track.misses >= questions.LAST_MISS
        if track.fall or (track.down_looks > 1 and not (track.rest or disproved)):
            # Nobody leaves the floor without moving. While the silhouette lies there, so do they.
            lost = emptied and (track.stir > 0.5 or not track.fall)
            if masks.share(track.body, self.view.background.unseen & seen.empty) > 0.8:
                # With no background to tell by, they may be anywhere: the next person seen is them.
                if track.misses > MOST_MISSES:
                    self.crowd.unplace(track, now, self.found)
                return
            track.down_looks += 1
            track.stir = track.stir if emptied else 0
        elif track.rest:
            lost = (emptied and track.stir > 0.5) or (track.misses >= MOST_MISSES and not covered)
        else:
            moving = now - track.stirred < 0.3
            lost = emptied or covered or track.misses >= MOST_MISSES + 2 * moving
        if lost:
            track.crowded = now if covered else track.crowded
            remains = track.mask & ~self.view.background.unseen & (not covered)
            self.crowd.lose(track, now, self.zones, remains, self.found)

    def _clear(self, seen: Look, met: list[Track]) -> None:
        """What the network saw to be nobody is room, however new it is."""
        background, tracks = self.view.background, self.crowd.visible
        people = [track.body if track in met or track.screened else track.mask for track in tracks]
        kept = masks.grown(np.any([np.zeros_like(seen.empty), *people], axis=0), 2)
        room = seen.window & ~kept & (seen.empty | background.unseen)
        flicker = self.moving & self.foreground & room & ~self.zones.mask & ~background.unseen
        self.view.screens.notice(flicker & ~masks.grown(kept, 2))
        background.accept(self.view.picture, room & self.foreground)
        self.foreground &= ~room
        for track in met:
            others = [it.body for it in met if it is not track]
            near = masks.grown(track.body, 2) & ~np.any([room, *others], axis=0)
            track.mask = self.foreground & near
            least = 0.5 if track.rest or track.fall else 0.3
            if masks.share(track.body, self.foreground) < least and track.confidence > MOVING:
                # They had been learned as room.
                background.forget(track.body)
                track.mask |= track.body
            track.looked_box = masks.box_of(track.mask)


def _is_credible(body: Body, track: Track) -> bool:
    if not (track.proven or track.low > 0.5 or body.has_head or body.confidence > MOTIONLESS):
        return False  # A chair or a coat, mistaken once.
    substantial = body.has_head or masks.area(body.mask) > SCRAP * track.stature**2 * min(
        1, 4 * (1 - body.confidence)
    )
    return substantial and not body.is_sliver and body.confidence >= FOLLOWED


def _around(one: Box, other: Box) -> Box:
    return (
        min(one[0], other[0]),
        min(one[1], other[1]),
        max(one[2], other[2]),
        max(one[3], other[3]),
    )


def _padded(box: Box, least: float, steps: int) -> Box:
    longest = max(box[2] - box[0], box[3] - box[1])
    pad = max(least - longest, 0) / 2 + 0.05 * steps * longest
    return box[0] - pad, box[1] - pad, box[2] + pad, box[3] + pad
