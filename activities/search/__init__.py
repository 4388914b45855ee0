"""Search in one box."""

from activities.search.results import read_query, search_events

__all__ = ["read_query", "search_events"]
