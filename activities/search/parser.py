"""Reads the search box from left to right, taking the longest thing that it knows at each word."""

import re
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from itertools import islice

from activities.search import pitfalls
from activities.search.dates import CALENDAR_WORDS, COUNT, TO, Days, count_of
from activities.search.hours import PARTS, Hours, read_hours, read_since
from activities.search.ranges import read_days
from activities.search.reading import Doubt, Reading
from activities.search.words import FILLERS, WORD, Term, Vocabulary, fold, phrase_of

MAX_LENGTH = 200
MAX_SUGGESTED = 3  # Words for which a better spelling is looked up.
_RECENT = re.compile(rf"(?:last|past) (?:{COUNT} ?)?(?P<unit>hour|hr|h|minute|min)s?\b", re.ASCII)
_UNKNOWN = re.compile(r"(?P<room>(?:room|rm) ?#?\w*\d\w*)|\w+(?:[-/.:]\d+)*")
_ROOMS = re.compile(rf"(?:rooms?|rm) ?(\d{{1,5}}){TO}(\d{{1,5}})\b", re.ASCII)
_WITHOUT = [("Search without it", "")]
_ELSEWHERE = {
    "visit": "Visits are shown on timelines and care plans.",
    "missed": "Care that was missed or not seen is listed under Care.",
    "refused": "Refused care is listed under Care.",
    "late": "Late care is listed under Care.",
}


def parse(text: str, words: Vocabulary, now: datetime) -> Reading:
    """`now` is on the home's clock."""
    folded = fold(text[: MAX_LENGTH * 4])
    if max(len(text.strip()), len(folded)) > MAX_LENGTH:
        return Reading(doubts=[Doubt(f"A search can hold {MAX_LENGTH} characters at most.")])
    parser = _Parser(re.sub(r"\bbetween (.*?) and ", r"from \1 to ", folded), words, now)
    at = 0
    while word := WORD.search(parser.text, at):
        at = parser.read(word)
    if folded and not at:
        parser.reading.doubts.append(Doubt(f"Wardlight did not understand “{folded}”."))
    return parser.finish()


class _Parser:
    def __init__(self, text: str, words: Vocabulary, now: datetime) -> None:
        self.text, self.words, self.now = text, words, now
        self.reading = Reading()
        self.last_date: tuple[int, int] | None = None
        self.last_resident: tuple[int, int, list[Term]] | None = None
        self.namesakes: list[tuple[int, int, list[Term]]] = []

    def read(self, word: re.Match[str]) -> int:
        at = word.start()
        if since := read_since(self.text, at, self.now):
            end, self.reading.since = since
            return end
        named, terms = self._name(at)
        if (rooms := self._range_of_rooms(at)) and rooms[0] > named:
            self.reading.terms += rooms[1]
            return rooms[0]
        dated, meanings = read_days(self.text, at, self.now.date()) or (0, [])
        timed, hours, day = read_hours(self.text, at, self.now) or (0, None, None)
        recent = _RECENT.match(self.text, at)
        end = max(named, dated, timed, recent.end() if recent else 0)
        if not end:
            return word.end() if word[0] in FILLERS else self._unknown(word)
        if pitfalls.is_negated(self.text, at):
            self._doubt(at - 1, end, "cannot be left out. Name what you do want.", _WITHOUT)
        elif named == end and pitfalls.may_not_be_a_room(self.text, at, end):
            choices = [(term.label, f"room {word[0]}") for term in terms[:1]]
            message = "may not be a room. Write a time as 9am or 09:00, and a date in full."
            self._doubt(at, end, message, choices + _WITHOUT)
        elif self.text[at:end] in FILLERS and terms[0].facet != "what" and word[0] != self.text:
            choices = [(term.label, self._plainest(term)) for term in terms]
            self._doubt(at, end, "could be a name or an ordinary word.", choices + _WITHOUT)
        elif named == end == dated and meanings:
            choices = [(term.label, term.label) for term in terms] + _date_choices(meanings)
            self._doubt(at, end, "could be a name or a date.", choices)
        elif named == end:
            self._take_terms(at, end, terms)
        elif dated == end and (meanings or timed < end):
            self._take_days(at, end, meanings)
        elif timed == end:
            self._take_hours(at, end, hours)
            if day:
                self._take_days(at, end, [day])
        elif recent:
            unit = timedelta(hours=1) if recent["unit"][0] == "h" else timedelta(minutes=1)
            self.reading.since = self.now.astimezone(UTC) - unit * count_of(recent["count"])
        return end

    def finish(self) -> Reading:
        for at, end, terms in self.namesakes:
            if terms[0].facet == "room" and self.reading.keys("unit"):
                continue
            choices = [(term.label, term.label) for term in terms]
            if len(set(choices)) == 1:
                choices = []
            message = f"fits {len(terms)} {terms[0].facet}s, so all of them are shown."
            self._doubt(at, end, message, choices, stops=False)
        self.reading.terms = list(dict.fromkeys(self.reading.terms))
        return self.reading

    def _name(self, at: int) -> tuple[int, list[Term]]:
        ahead = list(islice(WORD.finditer(self.text, at), self.words.longest))
        for size in range(len(ahead), 0, -1):
            end = ahead[size - 1].end()
            terms = self.words.meanings.get(tuple(word[0] for word in ahead[:size]))
            if terms and not re.match(r"\d[/:.]\d", self.text[end - 1 : end + 2]):
                return end, terms
        return 0, []

    def _range_of_rooms(self, at: int) -> tuple[int, list[Term]] | None:
        found = _ROOMS.match(self.text, at)
        if not found or read_days(self.text, found.start(2), self.now.date()):
            return None
        if read_hours(self.text, found.start(2), self.now) and len(found[2]) != len(found[1]):
            return None
        rooms = [
            term
            for phrase, terms in self.words.meanings.items()
            if phrase[0] == "room" and len(phrase) > 1 and phrase[1].isdecimal()
            if int(found[1]) <= int(phrase[1]) <= int(found[2])
            for term in terms
        ]
        return (found.end(), rooms) if rooms else None

    def _take_hours(self, at: int, end: int, hours: Hours | None) -> None:
        said, (first, last) = self.text[at:end], self.last_date or (0, 0)
        if not hours or self.reading.hours:
            problem = "is a second time of day." if hours else "is not a time of day."
            self._doubt(at, end, problem, _WITHOUT)
        elif pitfalls.bounds_at_a_time(self.text[first:last], self.text[last:at], said):
            self._doubt(at, end, f"cannot be added to “{self.text[first:last]}”.", _WITHOUT)
        elif other := pitfalls.in_the_afternoon(said):
            choices = [(f"Did you mean “{other}”?", other)]
            self._doubt(at, end, "was read on the 24-hour clock.", choices, stops=False)
        self.reading.hours = self.reading.hours or hours

    def _take_terms(self, at: int, end: int, terms: list[Term]) -> None:
        if len({term.facet for term in terms}) > 1:
            choices = [(term.label, self._plainest(term)) for term in terms]
            self._doubt(at, end, "has more than one meaning here.", choices)
            return
        if terms[0].facet == "resident":
            first, last, others = self.last_resident or (at, at, terms)
            if not self.text[last:at].strip() and not set(others) & set(terms):
                choices = [(term.label, term.label) for term in others + terms]
                self._doubt(first, end, "is no resident’s name. Join two with “and”.", choices)
            self.last_resident = at, end, terms
        self.reading.terms += terms
        if len(terms) > 1 and terms[0].facet in ("resident", "room"):
            self.namesakes.append((at, end, terms))

    def _plainest(self, term: Term) -> str:
        own = [" ".join(phrase) for phrase, terms in self.words.meanings.items() if terms == [term]]
        return (
            term.label if not own or " ".join(phrase_of(term.label)) in own else max(own, key=len)
        )

    def _take_days(self, at: int, end: int, meanings: list[Days]) -> None:
        first, clash = "", ""
        if self.last_date:
            first, between = self.text[slice(*self.last_date)], self.text[self.last_date[1] : at]
            clash = pitfalls.clash_of_dates(first, between, self.text[at:end])
        if not meanings:
            message = "is not on the calendar, or ends before it starts."
            self._doubt(at, end, message, _WITHOUT)
        elif clash:
            self._doubt(at, end, f"follows another date, “{first}”. {clash}", _WITHOUT)
        elif len(meanings) > 1:
            message = "can be read in more than one way, so each is searched."
            self._doubt(at, end, message, _date_choices(meanings), stops=False)
        self.reading.days += meanings
        self.last_date = at, end

    def _unknown(self, word: re.Match[str]) -> int:
        found = _UNKNOWN.match(self.text, word.start()) or word
        at, end = found.span()
        if found.lastgroup == "room":
            self._doubt(at, end, "is not one of your rooms.", _WITHOUT)
        elif hint := _ELSEWHERE.get(found[0].removesuffix("s")):
            self._doubt(at, end, f"cannot be searched for. {hint}", _WITHOUT)
        elif begun := self._begun_by(found[0]):
            self._take_terms(at, end, begun)
        else:
            self._doubt(at, end, "was not understood.", self._spellings(found[0]) + _WITHOUT)
        return end

    def _begun_by(self, start: str) -> list[Term]:
        """Such as "gluc" or "alva", if it can only be the start of one thing."""
        terms = {
            term
            for phrase, terms in self.words.meanings.items()
            if len(phrase) == 1 and phrase[0].startswith(start)
            for term in terms
        }
        return list(terms) if len(terms) == 1 and len(start) >= 4 and start.isalpha() else []

    def _spellings(self, word: str) -> list[tuple[str, str]]:
        if len(self.reading.doubts) >= MAX_SUGGESTED:
            return []
        known = {part for phrase in self.words.meanings for part in phrase if part.isalpha()}
        known |= {*CALENDAR_WORDS, *PARTS}
        close = get_close_matches(word, known - {word}, n=2, cutoff=0.75) if len(word) > 2 else []
        longer = sorted(
            " ".join(phrase) for phrase in self.words.meanings if phrase[:-1] == (word,)
        )
        return [(f"Did you mean “{better}”?", better) for better in (longer or close)[:3]]

    def _doubt(
        self, at: int, end: int, message: str, choices: list[tuple[str, str]], stops: bool = True
    ) -> None:
        before, after = self.text[:at], self.text[end:]
        queries = [(label, " ".join(f"{before}{new}{after}".split())) for label, new in choices]
        offered = [(label, query) for label, query in queries if query]
        self.reading.doubts.append(Doubt(f"“{self.text[at:end]}” {message}", offered, stops))


def _date_choices(meanings: list[Days]) -> list[tuple[str, str]]:
    return [(str(days), str(days)) for days in meanings]
