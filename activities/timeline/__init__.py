"""Timelines as shapes that templates draw in SVG."""

from activities.timeline.lanes import Timeline, resident_timeline, room_timeline
from activities.timeline.small import small_timelines

__all__ = ["Timeline", "resident_timeline", "room_timeline", "small_timelines"]
