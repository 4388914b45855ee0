"""An event in pictures and words: its keyframe windows, and why it was inferred."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from activities.models import Event, FrameIndex, Interaction, ObjectSpell
from activities.timeline.axis import Axis, Lane
from activities.timeline.lanes import strip_of
from monitoring import spans
from monitoring.facility.models import Camera, ObjectTemplate
from monitoring.formatting import duration
from monitoring.spans import Span
from vision.findings import UNKNOWN_OBJECT
from vision.pictures.keyframes import keyframe_windows

_LEAD_IN = timedelta(seconds=6)  # A fall's time is when they reached the floor.
# Once the hand has let go, and while it still reaches.
_BEST_SEEN_AFTER = {
    "put_down": timedelta(seconds=2),
    "put_back": timedelta(seconds=2),
    "taken": timedelta(seconds=-0.3),
}
_SIGNAL_POINTS = 400
_SIGNAL_TOP = 4  # Times the threshold.
_SLITS = ("Table line", "Bed-edge line")


@dataclass(frozen=True)
class Keyframes:
    camera: Camera | None
    windows: list[list[datetime]]


@dataclass(frozen=True)
class Step:
    time: datetime
    words: str
    pictured_at: datetime


class Evidence:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.cameras = list(Camera.objects.filter(room=event.room_id))
        sightings = event.detections.order_by("start", "pk")
        self.detection = sightings.first()
        seen_by = self.detection.camera_id if self.detection else None
        self.cameras.sort(key=lambda camera: camera.pk != seen_by)
        self.camera = self.cameras[0] if self.cameras else None
        self.indexes = list(
            FrameIndex.objects.filter(detection__in=sightings.filter(camera=seen_by))
        )
        margin = max(event.duration / 20, timedelta(seconds=3))
        self.axis = Axis(event.start - margin, event.end + margin)

    def keyframes(self) -> Keyframes:
        event = self.event
        is_care = event.kind in (Event.Kind.CARE, Event.Kind.HANDLING)
        start = event.start if is_care else event.start - _LEAD_IN
        moments = [_pictured_at(index).timestamp() for index in self.indexes]
        windows = keyframe_windows(start.timestamp(), event.end.timestamp(), moments)
        return Keyframes(self.camera, [[spans.at(time) for time in window] for window in windows])

    def describe(self) -> dict[str, object]:
        """The context of the activity page."""
        if not self.camera:
            return {}
        labels = {UNKNOWN_OBJECT: "Unknown object"} | dict(
            ObjectTemplate.objects.values_list("name", "label")
        )
        span = (self.axis.start, self.axis.end)
        strips = [strip_of(self.camera, self.axis, span, "Room", False)]
        if self.indexes:
            strips.append(strip_of(self.camera, self.axis, span, "Table", True))
        handled = dict.fromkeys(index.name for index in self.indexes if index.name)
        return {
            "chart": {"axis": self.axis, "strips": strips, "lanes": self._lanes(labels)},
            "objects": [labels.get(name, name) for name in handled],
            "steps": [_step(index, labels) for index in self.indexes],
        }

    def _lanes(self, labels: dict[str, str]) -> list[Lane]:
        axis = self.axis
        pulses: dict[str, list[Span]] = defaultdict(list)
        for spell in ObjectSpell.objects.during(axis.start, axis.end).filter(camera=self.camera):
            pulses[spell.name] += spans.clip([(spell.start, spell.end)], axis.start, axis.end)
        lanes = [
            Lane(
                labels.get(name, name),
                "pulses",
                axis.path(times),
                summary=f"on the table for {duration(spans.total(times))}",
            )
            for name, times in pulses.items()
        ]
        crossings = Interaction.objects.during(axis.start, axis.end).filter(camera=self.camera)
        kinds = list(crossings.values_list("kind", flat=True))
        counts = kinds.count(Interaction.Kind.TABLE), kinds.count(Interaction.Kind.BED_EDGE)
        for name, path, count in zip(_SLITS, self._signals(), counts, strict=True):
            if path:
                lanes.append(Lane(name, "signal", path, summary=f"interactions: {count}"))
        return lanes

    def _signals(self) -> list[str]:
        """Each line's peaks, as an area in a box 100 wide and 1 high."""
        from activities.pictures import reels

        assert self.camera
        start, end = self.axis.start.timestamp(), self.axis.end.timestamp()
        samples = reels.between(self.camera, start, end).between(start, end).slits
        paths = []
        for line in (1, 2):
            peaks: dict[int, float] = defaultdict(float)
            for sample in samples:
                point = round((sample[0] - start) / (end - start) * _SIGNAL_POINTS)
                peaks[point] = max(peaks[point], min(sample[line] / _SIGNAL_TOP, 1))
            points = [(point * 100 / _SIGNAL_POINTS, 1 - peak) for point, peak in peaks.items()]
            curve = "".join(f"L{x:g} {y:.2f}" for x, y in points)
            paths.append(f"M{points[0][0]:g} 1{curve}V1z" if any(peaks.values()) else "")
        return paths


def _pictured_at(index: FrameIndex) -> datetime:
    return index.time + _BEST_SEEN_AFTER.get(index.action, timedelta(0))


def _step(index: FrameIndex, labels: dict[str, str]) -> Step:
    subject = labels.get(index.name, index.name) or "Someone"
    return Step(index.time, f"{subject} {index.get_action_display()}", _pictured_at(index))
