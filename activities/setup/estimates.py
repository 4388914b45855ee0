"""The care paper's timeout: an activity's mean duration over its appearances on the table."""

from dataclasses import dataclass

from activities.models import Detection, Event
from monitoring.facility.models import ActivityType

LATEST = 100


@dataclass
class Estimate:
    seconds: int
    activities: int


def estimate_for(kind: ActivityType) -> Estimate | None:
    from vision.care import count_appearances, estimate_timeout
    from vision.findings import Step

    def appearances(detection: Detection) -> int:
        return count_appearances(
            [
                Step(time=index.time.timestamp(), action=index.action, name=index.name)  # type: ignore[arg-type]
                for index in detection.indexes.all()
            ]
        )

    confirmed = Event.objects.filter(activity_type=kind, state=Event.State.CONFIRMED)
    latest = confirmed.order_by("-start").prefetch_related("detections__indexes")[:LATEST]
    pairs = [
        (event.duration.total_seconds(), count)
        for event in latest
        if (count := max(map(appearances, event.detections.all()), default=0))
    ]
    seconds = estimate_timeout(pairs)
    return None if seconds is None else Estimate(min(max(1, round(seconds)), 86_400), len(pairs))
