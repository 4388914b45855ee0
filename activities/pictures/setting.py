"""All that is known of one camera's stretch of time, gathered once for many pictures."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from activities.pictures import cutouts
from monitoring.facility.models import Camera
from monitoring.facility.privacy import forbidden
from monitoring.facility.scenes import setup_at
from vision.findings import Figure
from vision.geometry import Outline
from vision.pictures.film import REACH_SECONDS, Shot
from vision.pictures.masking import Overlay

REACH = timedelta(seconds=REACH_SECONDS)


class Setting:
    def __init__(self, camera: Camera, start: datetime, end: datetime) -> None:
        setup = setup_at(camera, start)
        drawing = setup.drawing if setup else {}
        self.table: Outline | None = drawing.get("table")
        self._furniture = [zone["polygon"] for zone in drawing.get("rest_zones", [])]
        self._furniture += [self.table] if self.table else []
        # Today's masks hide the past too, and what was filmed under a mask stays under it.
        versions = list(camera.setups.order_by("start", "pk"))
        applying = [one for one in versions if one == setup or start <= one.start <= end]
        self._privacy_masks = [
            outline
            for version in {*applying, *versions[-1:]}
            for outline in version.drawing.get("privacy_masks", [])
        ]
        things = cutouts.during(camera, start, end)
        # A picture borrows from other times, which must be allowed too.
        sources = [start, end, *(thing.cut_at for thing in things)]
        refusals = forbidden([camera.room_id], min(sources) - REACH, max(sources) + REACH)
        self._forbidden = [
            (first.timestamp(), last.timestamp()) for first, last, _ in refusals[camera.room_id]
        ]
        self._things = [thing for thing in things if self.allows(thing.cut_at.timestamp())]

    def allows(self, time: float) -> bool:
        return not any(first <= time <= last for first, last in self._forbidden)

    def shows(self, time: float, shot: Shot) -> bool:
        """Whether a shot may stand for this time, which it need not hold."""
        return self.allows(time) and self.allows(min(max(time, shot.start), shot.end))

    def overlay(self, time: float, figures: Sequence[Figure]) -> Overlay:
        return Overlay(
            figures=figures,
            cutouts=[thing.cutout for thing in self._things if thing.start <= time <= thing.end],
            furniture=self._furniture,
            privacy_masks=self._privacy_masks,
        )
