"""Follows people through one camera's frames: postures, falls, presences and zones."""

from vision.people.watcher import PeopleState, PeopleWatcher, adapt

__all__ = ["PeopleState", "PeopleWatcher", "adapt"]
