"""Follows people through one camera's frames: postures, falls, presences and zones."""

from vision.people.memory import adapt
from vision.people.watcher import PeopleState, PeopleWatcher

__all__ = ["PeopleState", "PeopleWatcher", "adapt"]
