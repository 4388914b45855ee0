"""Turns the handling of objects into activities. Every rule runs on its own, side by side.

An episode is initialised by the first handling of one of a rule's objects, is active once the rule
is met, and is suspended when its objects have been gone, or unmoved, for the rule's timeout.
"""

from bisect import insort
from collections import Counter
from dataclasses import dataclass, field, replace

from vision.findings import Activity, Findings, Handling, SlitName, Step
from vision.scene import ActivityRule, Scene

NO_RULE = ""  # Gathers the handling of strangers, and of objects that no rule names.
NO_RULE_TIMEOUT_SECONDS = 60
NEAR_SECONDS = 10  # An interaction this close to the handling belongs to it.
RECENT_SECONDS = 300  # Covers the delay between a handling and our knowing of it.
MAX_STEPS = 200


@dataclass
class Episode:
    rule: str
    steps: list[Step] = field(default_factory=list)  # Handlings only, in order of time.
    moves: list[Step] = field(default_factory=list)
    stirred: dict[SlitName, float] = field(default_factory=dict)  # First time at each line.
    explained: list[Step] = field(default_factory=list)  # Told already, by another rule.
    active: bool = False

    @property
    def start(self) -> float:
        return self.steps[0].time

    @property
    def end(self) -> float:
        return self.steps[-1].time

    def story(self) -> list[Step]:
        """Handlings and moves in order, where an object that returns is put back."""
        away: Counter[str] = Counter()
        told = [move for move in self.moves if self.start <= move.time <= self.end]
        for step in self.steps:
            returns = step.action == "put_down" and away[step.name] > 0
            away[step.name] += (step.action == "taken") - returns
            told.append(replace(step, action="put_back") if returns else step)
        return sorted(told, key=lambda step: step.time)


@dataclass
class RulesState:
    episodes: list[Episode] = field(default_factory=list)
    stirs: list[tuple[float, SlitName]] = field(default_factory=list)  # Recent, one a second.
    moves: list[Step] = field(default_factory=list)  # Recent.


def count_appearances(steps: list[Step]) -> int:
    """Spells on the table that were handled. Being brought, then used where it stands, is two."""
    brought: Counter[str] = Counter()
    stood: set[str] = set()  # There beforehand, and moved.
    used: set[str] = set()
    count = 0
    for step in steps:
        if step.action in ("put_down", "put_back"):
            brought[step.name] += 1
            count += 1
        elif step.action == "moved":
            (used if brought[step.name] else stood).add(step.name)
        elif step.action == "taken" and brought[step.name]:
            brought[step.name] -= 1
        elif step.action == "taken":
            stood.discard(step.name)
            count += 1
    # Wheeling the table aside moves all that lives on it, so together those count once.
    return count + bool(stood) + len(used)


class RuleRunner:
    def __init__(self, scene: Scene, state: RulesState, found: Findings) -> None:
        self._state, self._found = state, found
        self._rules = {rule.name: rule for rule in scene.activities}
        self._has_bed_edge = scene.slits.bed_edge is not None

    def note_stir(self, time: float, slit: SlitName) -> None:
        stirs = self._state.stirs
        if any(name == slit and time - past < 1 for past, name in stirs[-2:]):
            return
        self._state.stirs = [*(s for s in stirs if time - s[0] < RECENT_SECONDS), (time, slit)]
        for episode in self._state.episodes:
            episode.stirred.setdefault(slit, time)

    def note_move(self, move: Step) -> None:
        recent = [past for past in self._state.moves if move.time - past.time < RECENT_SECONDS]
        self._state.moves = [*recent, move]
        for episode in self._state.episodes:
            if len(episode.moves) < MAX_STEPS:
                episode.moves.append(move)

    def note_handling(self, step: Step) -> None:
        self.advance(step.time)
        names = [rule.name for rule in self._rules.values() if step.name in rule.objects]
        for name in names or [NO_RULE]:
            episode = next((e for e in self._state.episodes if e.rule == name), None)
            episode = episode or self._initialise(name, step.time)
            insort(episode.steps, step, key=lambda step: step.time)
            if len(episode.steps) > MAX_STEPS:
                del episode.steps[-2]

    def advance(self, time: float) -> None:
        """Activate and suspend, given that every handling before this time has been noted."""
        for episode in self._state.episodes:
            rule = self._rules.get(episode.rule)
            episode.active |= rule is not None and self._meets(episode, rule)
        for episode in list(self._state.episodes):
            rule = self._rules.get(episode.rule)
            if time - episode.end > (rule.timeout_seconds if rule else NO_RULE_TIMEOUT_SECONDS):
                self._suspend(episode)

    def open_activities(self) -> list[Activity]:
        return [_activity(episode, open=True) for episode in self._state.episodes if episode.active]

    def _initialise(self, rule: str, time: float) -> Episode:
        episode = Episode(rule, moves=[move for move in self._state.moves if move.time >= time])
        for stirred, slit in self._state.stirs:
            if stirred >= time - NEAR_SECONDS:
                episode.stirred.setdefault(slit, stirred)
        self._state.episodes.append(episode)
        return episode

    def _meets(self, episode: Episode, rule: ActivityRule) -> bool:
        lines = {slit for slit, at in episode.stirred.items() if at <= episode.end + NEAR_SECONDS}
        return (
            "table" in lines
            and ("bed_edge" in lines or not (rule.needs_bed_edge and self._has_bed_edge))
            and episode.end - episode.start >= rule.min_seconds
            and len({step.name for step in episode.steps}) >= rule.min_objects
            and count_appearances(episode.steps) >= rule.min_appearances
        )

    def _suspend(self, episode: Episode) -> None:
        self._state.episodes.remove(episode)
        for other in self._state.episodes:
            other.explained = [s for s in other.steps if s in other.explained + episode.steps]
        if episode.active:
            self._found.activities.append(_activity(episode, open=False))
            return
        explained = episode.explained + [
            step for other in self._state.episodes if other.active for step in other.steps
        ]
        episode.steps = [step for step in episode.steps if step not in explained]
        if episode.steps:
            handling = Handling(start=episode.start, end=episode.end, steps=episode.story())
            self._found.handlings.append(handling)


def _activity(episode: Episode, open: bool) -> Activity:
    return Activity(
        name=episode.rule, start=episode.start, end=episode.end, steps=episode.story(), open=open
    )
