"""All that is known of one camera's stretch of time, gathered once for many pictures."""

from collections.abc import Sequence
from datetime import datetime

from activities.pictures import cutouts
from monitoring.facility.models import Camera
from monitoring.facility.privacy import forbidden
from monitoring.facility.scenes import setup_at
from vision.findings import Figure
from vision.geometry import Outline
from vision.pictures.film import Shot
from vision.pictures.masking import Overlay


class Setting:
    def __init__(self, camera: Camera, start: datetime, end: datetime) -> None:
        setup = setup_at(camera, start)
        drawing = setup.drawing if setup else {}
        self.table: Outline | None = drawing.get("table")
        self._furniture = [zone["polygon"] for zone in drawing.get("rest_zones", [])]
        self._furniture += [self.table] if self.table else []
        # A mask drawn today hides the past too, and removing one does not uncover it.
        versions = list(camera.setups.order_by("start", "pk"))
        applying = [one for one in versions if one == setup or start <= one.start <= end]
        self._privacy_masks = [
            outline
            for version in {*applying, *versions[-1:]}
            for outline in version.drawing.get("privacy_masks", [])
        ]
        self._cutouts = cutouts.during(camera, start, end)
        self._forbidden = [
            (first.timestamp(), last.timestamp())
            for first, last, _ in forbidden([camera.room_id], start, end)[camera.room_id]
        ]

    def allows(self, time: float) -> bool:
        return not any(first <= time <= last for first, last in self._forbidden)

    def shows(self, time: float, shot: Shot) -> bool:
        """Whether a shot may stand for this time, which it need not hold."""
        return self.allows(time) and self.allows(min(max(time, shot.start), shot.end))

    def overlay(self, time: float, figures: Sequence[Figure]) -> Overlay:
        return Overlay(
            figures=figures,
            cutouts=[cutout for first, last, cutout in self._cutouts if first <= time <= last],
            furniture=self._furniture,
            privacy_masks=self._privacy_masks,
        )
