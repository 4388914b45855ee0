from activities.models.detections import (
    Coverage,
    Detection,
    FrameIndex,
    Interaction,
    ObjectSpell,
    PostureSpell,
    Presence,
)
from activities.models.events import Correction, Event, FallReview
from activities.models.recordings import Recording, Trial

__all__ = [
    "Correction",
    "Coverage",
    "Detection",
    "Event",
    "FallReview",
    "FrameIndex",
    "Interaction",
    "ObjectSpell",
    "PostureSpell",
    "Presence",
    "Recording",
    "Trial",
]
