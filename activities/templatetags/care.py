"""What `care/corrections.html` needs, so that any page can include it with only an event."""

from datetime import datetime
from typing import Any

from django import template
from django.utils import dateformat, timezone
from django.utils.html import escape
from django.utils.safestring import mark_safe

from activities.models import Correction, Event
from activities.plans.items import DueItem, hours_of
from activities.services.corrections import CARE_KINDS
from activities.views.care.correction_forms import CorrectionForm, occupants
from monitoring.facility.models import ActivityType

register = template.Library()
_NAMES = {"activity_type": "activity", "start": "start", "end": "end", "resident": "resident"}


@register.simple_tag
def corrections_of(event: Event) -> dict[str, Any]:
    history = event.corrections.select_related("author").order_by("at", "pk")
    return {
        "is_care": event.kind in CARE_KINDS,
        "form": CorrectionForm(None, event),
        "types": ActivityType.objects.all(),
        "occupants": occupants(event),
        "history": [(correction, _changes(correction)) for correction in history],
    }


def _changes(correction: Correction) -> list[str]:
    def shown(name: str, value: str | None) -> str:
        if name in ("start", "end") and value:
            return dateformat.format(timezone.localtime(datetime.fromisoformat(value)), "j M H:i:s")
        return value or "none"

    return [
        f"{label} was {shown(name, correction.before[name])}, "
        f"now {shown(name, correction.after.get(name))}"
        for name, label in _NAMES.items()
        if name in correction.before
    ]


@register.simple_tag
def due_signs(items: list[DueItem], page: str) -> str:
    """Not a template loop: a unit's day has a thousand of these, and none holds a user's text."""
    zone, page = timezone.get_current_timezone(), escape(page)
    signs = []
    for item in items:
        state, said = item.state, f"{hours_of(item.start, item.end, zone)} {item.state.label}"
        signs.append(
            f'<a class="sign {state.tone} {state.slug}" href="{page}?at={item.epoch}#{item.key}" '
            f'title="{said}" aria-label="{said}">{state.sign}</a>'
        )
    return mark_safe("".join(signs))
