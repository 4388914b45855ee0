from activities.models.alerts import Alert, AlertChannel, AlertRound, AlertStep, Delivery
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
    "Alert",
    "AlertChannel",
    "AlertRound",
    "AlertStep",
    "Correction",
    "Coverage",
    "Delivery",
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
