from monitoring.facility.models.cameras import Camera, CameraSetup, LearnedScene, Zone
from monitoring.facility.models.catalogue import ActivityType, ObjectPicture, ObjectTemplate
from monitoring.facility.models.home import Home, PrivacyPause, Room, Unit
from monitoring.facility.models.residents import Consent, Resident, Stay

__all__ = [
    "ActivityType",
    "Camera",
    "CameraSetup",
    "Consent",
    "Home",
    "LearnedScene",
    "ObjectPicture",
    "ObjectTemplate",
    "PrivacyPause",
    "Resident",
    "Room",
    "Stay",
    "Unit",
    "Zone",
]
