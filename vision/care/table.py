"""Decides when to look at the table closely: once a change has settled, and seldom otherwise."""

from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from vision.care.closeup import CloseUp
from vision.care.inventory import Inventory
from vision.care.items import Item
from vision.care.masks import blobs, groups, grow, share
from vision.care.recogniser import Recogniser
from vision.care.review import APART_SECONDS, DOUBT_MARGIN, FRAGMENT_GAP, Review, Verdict
from vision.care.surface import TICKS_PER_SECOND, Surface
from vision.care.view import DETAIL, LEAST_OBJECT_PIXELS, View
from vision.findings import Findings, ObjectSpell, Step
from vision.geometry import Outline
from vision.video.frame import Frame

# How long a change must be still before each kind of look.
CLEAR_SECONDS = 0.7
BESIDE_SECONDS = 2.2
SEARCH_SECONDS = 5
FURNITURE_SECONDS = 20  # After this it is part of the room, whatever it is.
COVERED_MULTIPLE = 3  # The waits grow where a person is thought to be.
LONGEST_SEARCH_PAUSE = 40
RECENT_SEARCH_SECONDS = 180
LONGEST_DOUBT_SECONDS = 120
STEP_SECONDS = 0.33  # Only what has settled matters, so more frames would add nothing.
GLANCE_SECONDS = 0.7
DARK = 24
PERSON_SHARE = 0.03  # Of the view.


@dataclass
class TableState:
    surface: Surface | None = None
    inventory: Inventory = field(default_factory=Inventory)
    time: float = 0.0
    glanced: float = 0.0  # The last look beside someone.
    searched: float = 0.0
    search_pause: float = SEARCH_SECONDS
    restless: bool = False


class Table:
    def __init__(
        self, outline: Outline, recogniser: Recogniser, state: TableState, found: Findings
    ) -> None:
        self._outline, self._recogniser = outline, recogniser
        self._state, self._found = state, found
        self._view: View | None = None

    @property
    def restless(self) -> bool:
        return self._state.restless

    @property
    def decided_until(self) -> float:
        """A change that has not been explained yet may turn out to be a handling."""
        surface = self._state.surface
        doubt = int(surface.changed_ticks.max()) / TICKS_PER_SECOND if surface else 0
        return self._state.time - min(doubt, LONGEST_DOUBT_SECONDS)

    def see(self, frame: Frame, cover: np.ndarray) -> list[Step]:
        """Returns the handlings that this frame reveals, which may have happened earlier."""
        state = self._state
        view = self._view = self._view or View(self._outline, frame.small.shape)
        if state.surface and frame.time - state.surface.time < STEP_SECONDS:
            state.time = frame.time
            return []
        picture = view.picture(frame)
        if picture[::8, ::8].max() < DARK:
            self.forget()
            state.time = frame.time
            return []
        state.time = frame.time

        @cache
        def detail() -> np.ndarray:
            return view.picture(frame, DETAIL)

        def close_up(displaced: list[Item]) -> CloseUp:
            shifted = [item.name for item in displaced]
            leanings = partial(state.inventory.expectation.leanings, frame.time, shifted)
            return CloseUp(detail(), self._recogniser, leanings)

        if state.surface is None or state.surface.rest.shape != picture.shape:
            self.forget()
            state.surface = Surface.of(frame.time, picture)
            state.glanced = state.searched = frame.time
            present = [s for s in close_up([]).search(view.surroundings) if view.holds(s.mask)]
            state.inventory.begin(frame.time, present, view, picture, view.cut(cover))
            return []
        surface = state.surface
        picture = surface.see(frame.time, picture)
        steps: list[Step] = []
        people, patience = surface.changed, CLEAR_SECONDS
        if people.any():
            cover = state.inventory.without_objects(view.cut(cover))
            people = surface.intruders(cover)
            # Parts of a person who is much like the table seem to stand alone, for a while.
            stirring = np.count_nonzero(people | (surface.changed & (1 - surface.still_for(0.5))))
            patience = APART_SECONDS if stirring > PERSON_SHARE * people.size else CLEAR_SECONDS
            review = Review(view, surface, state.inventory.items, picture, people, cover, close_up)
            steps = self._look(review, patience) + self._glance(review)
        unsettled = surface.changed & (1 - surface.still_for(BESIDE_SECONDS)) & view.surroundings
        state.restless = bool(np.count_nonzero(unsettled) >= LEAST_OBJECT_PIXELS)
        surface.follow_light(picture, people, 2 * patience)
        self._found.objects += state.inventory.give_up_on_hidden(frame.time)
        return sorted(steps, key=lambda step: step.time)

    def open_spells(self) -> list[ObjectSpell]:
        return [item.spell(self._state.time, open=True) for item in self._state.inventory.items]

    def forget(self) -> None:
        """End every spell at the last frame seen. The next frame starts afresh."""
        self._found.objects += self._state.inventory.clear(self._state.time)
        self._state.surface, self._state.restless = None, False

    @property
    def _glance_is_due(self) -> bool:
        return self._state.time - self._state.glanced >= GLANCE_SECONDS

    def _look(self, review: Review, patience: float) -> list[Step]:
        """Decide on the changes that stand clear of people, and on those that never go away."""
        surface, cover, steps = review.surface, review.cover, []
        settled = surface.changed & surface.still_for(CLEAR_SECONDS)
        if not settled.any():
            return []
        clear, furniture = np.zeros_like(cover), np.zeros_like(cover)
        if (settled & review.people).any() and self._glance_is_due:
            newly_begun = self._state.time - self._state.inventory.since < FURNITURE_SECONDS
            calm = 1 if newly_begun else SEARCH_SECONDS
            clear = surface.revealed(review.picture, calm, APART_SECONDS)
            for item in review.items:  # They are judged on their own, once this is learned.
                clear = clear & (1 - grow(item.mask(clear), 3))
        for group in groups(surface.changed & (1 - review.people), FRAGMENT_GAP):
            around = grow(group, 4)
            if surface.seconds_still(around) >= patience and not (around & review.people).any():
                clear = clear | group
        if (review.people & surface.still_for(FURNITURE_SECONDS)).any():
            for around in blobs(grow(surface.changed, 2), 0):
                multiple = COVERED_MULTIPLE if share(around, cover) > 0.3 else 1
                if surface.seconds_still(around) >= FURNITURE_SECONDS * multiple:
                    furniture |= around & surface.changed & (1 - clear)
        if clear.any():
            if np.count_nonzero(clear) >= LEAST_OBJECT_PIXELS / 2:
                steps += self._record(review, review.in_clear_view(clear), for_good=True)
            # With its surroundings, or the seam through a shadow would count as a change.
            others = grow((surface.changed | review.people) & (1 - clear), 5)
            around = surface.still_for(CLEAR_SECONDS) & (1 - others) & grow(clear, 20)
            surface.accept(review.picture, grow(clear, 2) | around)
        if furniture.any():
            verdict = review.beside_someone(furniture, furniture, search=False)
            steps += self._record(review, verdict, for_good=True)
            surface.accept(review.picture, grow(furniture, 2))
        return steps

    def _glance(self, review: Review) -> list[Step]:
        """Look beside someone who stays, whenever something there has newly come to rest."""
        state, surface, table = self._state, review.surface, review.view.surroundings
        if not self._glance_is_due:
            return []
        fresh = surface.settled_within(BESIDE_SECONDS, state.glanced) & table
        lasting = surface.settled_within(APART_SECONDS, state.glanced)
        overdue = lasting.any() and any(item.share_in(lasting) > 0 for item in review.items)
        search = False
        if state.time - state.searched >= state.search_pause:
            plain = surface.settled_within(SEARCH_SECONDS, state.searched) & (1 - review.cover)
            covered = surface.settled_within(SEARCH_SECONDS * COVERED_MULTIPLE, state.searched)
            search = bool(blobs((plain | covered & review.cover) & table, 4 * LEAST_OBJECT_PIXELS))
        state.glanced = state.time
        if not (search or overdue) and np.count_nonzero(fresh) < LEAST_OBJECT_PIXELS / 2:
            return []
        area = surface.changed & surface.still_for(BESIDE_SECONDS)
        verdict = review.beside_someone(area, fresh | lasting * overdue, search)
        if search:  # It is the dearest look, so each that finds nothing delays the next.
            in_vain = not verdict.arrived and state.time - state.searched < RECENT_SEARCH_SECONDS
            pause = min(2 * state.search_pause, LONGEST_SEARCH_PAUSE)
            state.searched, state.search_pause = state.time, pause if in_vain else SEARCH_SECONDS
        return self._record(review, verdict, for_good=False)

    def _record(self, review: Review, verdict: Verdict, for_good: bool) -> list[Step]:
        inventory, surface = self._state.inventory, review.surface
        missed = []
        if verdict.vacated:
            earlier = CloseUp(surface.rest, self._recogniser)
            places = [place for place in verdict.vacated if share(place, surface.original) > 0.7]
            missed = [
                seen for seen in map(earlier.name, places) if seen.match.margin > DOUBT_MARGIN
            ]
        if for_good:
            for item in verdict.hidden:
                if item.hidden_since is None:
                    item.hidden_since = surface.moment_of_change(item.mask(review.picture))
        spells, steps = inventory.update(verdict, missed, review)
        self._found.objects += spells
        return steps
