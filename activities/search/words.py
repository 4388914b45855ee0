"""The words that name things in a home: activities, states, residents, rooms and units."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from activities.models import Event
from monitoring.accounts.models import User
from monitoring.facility.models import ActivityType, ObjectTemplate, Resident, Room, Unit

WORD = re.compile(r"[^\W_]+")
# Letters that Unicode does not take apart, and marks that keyboards swap in.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "–": "-", "—": "-", "’": "'"}
)
FILLER_TEXT = """
    a about activities activity all an and any at by care check checked checks did do does done
    during event events everything find for from get given got had has have her his in is last
    latest level levels list me measured measurement measurements mr mrs ms of on or please
    reading readings recent resident residents search show taken test tests the their there to
    was were what when which who with
"""
FILLERS = frozenset(FILLER_TEXT.split())
KIND_WORDS = {
    Event.Kind.FALL: "fall, fell, fallen, on the floor",
    Event.Kind.LOST_FROM_VIEW: "lost from view, lost",
    Event.Kind.UNCONFIRMED_ZONE: "unconfirmed zone, rest zone",
    Event.Kind.HANDLING: "handling, handled, unlabelled, unlabeled, unmatched",
}
UNASSIGNED = "unassigned"  # It narrows the other states, which are alternatives.
STATE_WORDS = {
    "seen": ("Not yet confirmed", "unconfirmed, not confirmed, unreviewed, to review"),
    "confirmed": ("Confirmed", ""),
    "recorded": ("Recorded by staff", "recorded, added"),
    "rejected": ("Rejected", ""),
    UNASSIGNED: ("Not tied to a resident", "unassigned"),
    "false_alarm": ("False alarm", ""),
}
GROUP_WORDS = {"vital sign": "vitals, obs, observations"}

Facet = Literal["what", "state", "resident", "room", "unit"]
Phrase = tuple[str, ...]
Rows = tuple[tuple[Any, ...], ...]


class Term(NamedTuple):
    facet: Facet
    key: int | str  # A row's key, or for "what" also a kind of event.
    label: str


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Without case, accents, possessives or invisible characters."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    plain = "".join(sign for sign in letters if unicodedata.category(sign) not in ("Mn", "Cf"))
    return " ".join(re.sub(r"'s\b|'", "", plain).split())


@lru_cache(maxsize=16_384)
def phrase_of(text: str) -> Phrase:
    return tuple(WORD.findall(fold(text)))


class Vocabulary:
    def __init__(self) -> None:
        self.meanings: dict[Phrase, list[Term]] = defaultdict(list)
        self.terms: list[Term] = []
        self.longest = 1
        for kind, words in KIND_WORDS.items():
            self.add_care(Term("what", kind.value, kind.label), *words.split(","))
        for state, (label, words) in STATE_WORDS.items():
            self.add_care(Term("state", state, label), *words.split(","))

    def add(self, term: Term, *names: str) -> None:
        self.terms.append(term)
        for phrase in {phrase_of(name) for name in (term.label, *names)} - {()}:
            self.meanings[phrase].append(term)
            self.longest = max(self.longest, len(phrase))

    def add_care(self, term: Term, *names: str) -> None:
        """Also in the plural or singular, which would turn one surname into another."""
        stems = [fold(name) for name in (term.label, *names) if name.strip()]
        plurals = [stem + ("es" if stem.endswith(("s", "sh", "ch")) else "s") for stem in stems]
        singulars = [stem[:-1] for stem in stems if stem.endswith("s") and len(stem) > 3]
        self.add(term, *stems, *plurals, *singulars)

    def add_resident(self, pk: int, first: str, last: str) -> None:
        parts = [part for part in phrase_of(f"{first} {last}") if len(part) > 1]
        names = [first, last, f"{last} {first}", *parts, "".join(phrase_of(last))]
        shorter = [f"{first} {part}" for part in phrase_of(last)] + [f"{first[:1]} {last}"]
        self.add(Term("resident", pk, f"{first} {last}".strip()), *names, *shorter)

    def add_room(self, pk: int, name: str, label: str) -> None:
        bare = fold(name).removeprefix("room").strip() or name
        # "12B" may be typed "12 b", and "012" as "12".
        spellings = {bare, bare.lstrip("0"), " ".join(re.findall(r"\d+|[^\W\d]+", bare))} - {""}
        spellings.add("".join(WORD.findall(bare)))
        prefixes = ("", "room ", "rooms ", "rm ", "room", "rm", "r", "room no ", "room number ")
        self.add(Term("room", pk, label), *(p + one for p in prefixes for one in spellings))


def vocabulary_of(user: User) -> Vocabulary:
    """Only what the user may see, so that neither a reading nor a suggestion tells of others."""
    return _vocabulary(
        tuple(ActivityType.objects.values_list("pk", "label", "name", "keywords", "group")),
        tuple(ObjectTemplate.objects.values_list("activitytype", "label")),
        tuple(Resident.objects.visible_to(user).values_list("pk", "first_name", "last_name")),
        tuple(Unit.objects.visible_to(user).values_list("pk", "name")),
        tuple(Room.objects.visible_to(user).values_list("pk", "name", "unit")),
    )


@lru_cache(maxsize=16)  # By the very rows that it is made of, so it is never out of date.
def _vocabulary(kinds: Rows, things: Rows, residents: Rows, units: Rows, rooms: Rows) -> Vocabulary:
    words = Vocabulary()
    for pk, label, name, keywords, group in kinds:
        for_group = GROUP_WORDS.get(fold(group).removesuffix("s"), "")
        names = re.split("[,;]", f"{name},{keywords},{for_group}")
        kit = [thing for kind, thing in things if kind == pk]
        words.add_care(Term("what", pk, label), group, *names, *kit)
    for resident in residents:
        words.add_resident(*resident)
    for pk, name in units:
        words.add(Term("unit", pk, name), f"{name} unit", f"unit {name}", f"{name} ward")
    uses = Counter(name for _, name, _ in rooms)
    unit_names: dict[int, str] = dict(units)
    for pk, name, unit in rooms:
        place = f", {unit_names[unit]}" if uses[name] > 1 else ""
        words.add_room(pk, name, f"{Room(name=name)}{place}")
    return words
