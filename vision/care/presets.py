"""The four activities that every home starts with, and a timeout estimated from a home's own."""

from collections.abc import Iterable

from vision.scene import ActivityRule

MINUTE = 60

# Each timeout outlasts the longest pause inside the activity, and is well under an hour.
PRESET_RULES = [
    ActivityRule(
        name="blood_pressure",
        objects=["bp_monitor"],
        min_seconds=15,
        timeout_seconds=15 * MINUTE,
        needs_bed_edge=True,
    ),
    ActivityRule(
        name="glucose",
        objects=["glucometer"],
        min_seconds=15,
        timeout_seconds=10 * MINUTE,
        needs_bed_edge=True,
    ),
    ActivityRule(name="feeding", objects=["tray"], min_seconds=15, timeout_seconds=40 * MINUTE),
    ActivityRule(
        name="hygiene",
        objects=["toilet_paper", "saline", "lotion"],
        min_objects=2,
        min_seconds=15,
        timeout_seconds=20 * MINUTE,
        needs_bed_edge=True,
    ),
]


def estimate_timeout(confirmed: Iterable[tuple[float, int]]) -> float | None:
    """Mean duration over mean appearances, from (seconds, appearances) pairs. None without any."""
    counted = [(seconds, appearances) for seconds, appearances in confirmed if appearances > 0]
    if not counted:
        return None
    return sum(seconds for seconds, _ in counted) / sum(count for _, count in counted)
