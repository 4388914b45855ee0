"""Care activities, inferred from how objects come and go on the table."""

from vision.care.presets import PRESET_RULES, estimate_timeout
from vision.care.recogniser import look_alikes
from vision.care.rules import count_appearances
from vision.care.watcher import CareState, CareWatcher

__all__ = [
    "PRESET_RULES",
    "CareState",
    "CareWatcher",
    "count_appearances",
    "estimate_timeout",
    "look_alikes",
]
