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
from activities.models.glances import Glance
from activities.models.holds import FallRelease, Hold
from activities.models.jobs import Checkpoint, Job, Reanalysis, Stretch, Withheld
from activities.models.object_trials import ObjectTrial
from activities.models.pictures import ObjectCutout, Reel
from activities.models.plans import Absence, Answer, PlanLine
from activities.models.recordings import Recording, Trial
from activities.models.tokens import ApiToken
from activities.models.usage import Usage

__all__ = [
    "Absence",
    "Alert",
    "AlertChannel",
    "AlertRound",
    "AlertStep",
    "Answer",
    "ApiToken",
    "Checkpoint",
    "Correction",
    "Coverage",
    "Delivery",
    "Detection",
    "Event",
    "FallRelease",
    "FallReview",
    "FrameIndex",
    "Glance",
    "Hold",
    "Interaction",
    "Job",
    "ObjectCutout",
    "ObjectSpell",
    "ObjectTrial",
    "PlanLine",
    "PostureSpell",
    "Presence",
    "Reanalysis",
    "Recording",
    "Reel",
    "Stretch",
    "Trial",
    "Usage",
    "Withheld",
]
