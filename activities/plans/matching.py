"""Shares out care among due items: each activity satisfies one at most."""

from bisect import bisect_left
from collections.abc import Callable

from activities.plans.items import MINUTE, Care, DueItem


def match(run: list[DueItem], given: list[Care], watched: Callable[[DueItem], bool]) -> None:
    """Give each item, earliest deadline first, the first care still free in its time.

    An item that nobody could watch may well have been done on time, so it takes late care only
    if no other item wants it.
    """
    free = sorted(given, key=lambda care: (care.start, care.event_id or 0))
    waiting = sorted(run, key=lambda item: (item.end, item.line.pk))
    for leftovers in (False, True):
        for item in waiting:
            care = None if item.care else _first_for(item, free)
            if care and (care.start < item.end or leftovers or watched(item)):
                item.care = care
                free.remove(care)


def _first_for(item: DueItem, free: list[Care]) -> Care | None:
    # Once a line is stopped, later care belongs to whatever took its place.
    stopped = item.line.end if item.line.end and item.line.end < item.end else None
    for care in free:
        if care.start >= (stopped or item.late_until):
            return None
        if care.end > item.start or care.start == item.start:
            return care
    return None


def match_long_visits(run: list[DueItem], visits: list[Care]) -> None:
    """Someone who stays for half of a round has visited in it, however long before they came."""
    for item in run:
        if not item.care or item.care.start >= item.end:
            half = (item.end - item.start) / 2
            for visit in visits:
                if min(visit.end, item.end) - max(visit.start, item.start) >= half:
                    item.care = visit


def note_long_waits(run: list[DueItem], given: list[Care]) -> None:
    """Care early in one round and late in the next meets both, yet leaves nearly two between."""
    ends = sorted({care.end for care in given} | {item.care.end for item in run if item.care})
    for item in run:
        if item.care and item.line.every_minutes and (place := bisect_left(ends, item.care.start)):
            wait = item.care.start - ends[place - 1]
            item.long_wait = wait if wait > MINUTE * item.line.every_minutes * 1.25 else None
