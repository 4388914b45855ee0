"""What a new home starts with: the care paper's four activities and six objects."""

from django.db import transaction
from tzlocal import get_localzone_name

from monitoring.facility.models import ActivityType, Home, ObjectTemplate
from vision.care.presets import PRESET_RULES

OBJECT_LABELS = {
    "bp_monitor": "Blood pressure monitor",
    "glucometer": "Glucometer",
    "tray": "Meal tray",
    "toilet_paper": "Toilet paper",
    "saline": "Saline",
    "lotion": "Lotion",
}
WORDING: dict[str, dict[str, object]] = {
    "blood_pressure": {"label": "Blood pressure", "group": "Vital signs", "keywords": "BP, B/P"},
    "glucose": {
        "label": "Glucose",
        "group": "Vital signs",
        "keywords": "blood sugar, blood glucose, sugar, BG, dextrose",
    },
    "feeding": {
        "label": "Feeding",
        "keywords": "meal, food, breakfast, lunch, dinner, supper, eat, ate, eating, fed",
    },
    "hygiene": {
        "label": "Hygiene",
        "keywords": "wash, washed, washing, bed bath, toileting, personal care",
        "always_masked": True,
    },
}


@transaction.atomic
def furnish_new_home() -> None:
    if Home.objects.exists():
        return
    Home.objects.create(timezone=get_localzone_name() or "UTC")
    templates = {
        name: ObjectTemplate.objects.create(name=name, label=label)
        for name, label in OBJECT_LABELS.items()
    }
    for rule in PRESET_RULES:
        kind = ActivityType.objects.create(
            **rule.model_dump(exclude={"objects"}), **WORDING[rule.name]
        )
        kind.templates.set(templates[name] for name in rule.objects)
