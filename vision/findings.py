"""What the analyser reports.

Times are seconds on the clock of the frames that it was fed. A spell that is `open` is still going
on: it ends at the last frame seen, and is reported again, perhaps revised, until it is reported
closed. A closed spell, like a moment, is reported once and never revised.
"""

from dataclasses import dataclass, field, fields
from typing import Literal

from vision.geometry import Box, Outline, Point

Posture = Literal["walk", "sit", "bend", "lie"]
SlitName = Literal["table", "bed_edge"]
UNKNOWN_OBJECT = "unknown"


@dataclass(frozen=True, kw_only=True)
class Spell:
    start: float
    end: float
    open: bool = False


@dataclass(frozen=True, kw_only=True)
class PostureSpell(Spell):
    person: int
    posture: Posture


@dataclass(frozen=True, kw_only=True)
class Fall(Spell):
    person: int
    place: Point


@dataclass(frozen=True, kw_only=True)
class Concern(Spell):
    """Short of a fall, but someone should look."""

    kind: Literal["lost_from_view", "unconfirmed_zone"]
    person: int
    place: Point


@dataclass(frozen=True, kw_only=True)
class Presence(Spell):
    """`out_of_sight` is nobody in view or in bed. A visit is never proof of a staff check."""

    kind: Literal["in_bed", "out_of_bed", "out_of_sight", "visit"]
    zone: str = ""  # The bed's name, for `in_bed`.


@dataclass(frozen=True, kw_only=True)
class ObjectSpell(Spell):
    name: str
    box: Box
    score: float
    recognised_at: float | None = None  # A frame in which the box shows it, and nobody else.


@dataclass(frozen=True, kw_only=True)
class Interaction(Spell):
    slit: SlitName


@dataclass(frozen=True, kw_only=True)
class Step:
    """One moment in the story of an activity."""

    time: float
    action: Literal["put_down", "taken", "put_back", "moved", "to_bed", "to_table"]
    name: str = ""  # The object. Empty for a person's move between the slits.


@dataclass(frozen=True, kw_only=True)
class Activity(Spell):
    """Reported once its rule is met, and open until it is suspended."""

    name: str
    steps: list[Step]


@dataclass(frozen=True, kw_only=True)
class Handling(Spell):
    """Objects were handled, but in a way that matches no rule."""

    steps: list[Step]


@dataclass(frozen=True, kw_only=True)
class SlitSample:
    """Each line's difference as a multiple of its threshold: above 1 is an interaction."""

    time: float
    table: float
    bed_edge: float


@dataclass(frozen=True, kw_only=True)
class Gap(Spell):
    """A time when the camera told us nothing. `dark` includes a covered lens."""

    reason: Literal["no_footage", "damaged", "frozen", "dark", "moved"]


@dataclass(frozen=True, kw_only=True)
class Figure:
    person: int
    posture: Posture | None
    outline: Outline
    fallen: bool = False


@dataclass(frozen=True, kw_only=True)
class Glimpse:
    """Who was where, for drawing. It holds until the next one; no figures means nobody."""

    time: float
    figures: list[Figure]


@dataclass
class Findings:
    postures: list[PostureSpell] = field(default_factory=list)
    falls: list[Fall] = field(default_factory=list)
    concerns: list[Concern] = field(default_factory=list)
    presences: list[Presence] = field(default_factory=list)
    glimpses: list[Glimpse] = field(default_factory=list)
    objects: list[ObjectSpell] = field(default_factory=list)
    activities: list[Activity] = field(default_factory=list)
    handlings: list[Handling] = field(default_factory=list)
    interactions: list[Interaction] = field(default_factory=list)
    moves: list[Step] = field(default_factory=list)
    slit_samples: list[SlitSample] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)

    def extend(self, other: Findings) -> None:
        for kind in fields(self):
            getattr(self, kind.name).extend(getattr(other, kind.name))
