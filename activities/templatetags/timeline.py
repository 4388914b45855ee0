from datetime import datetime

from django import template

from activities.models import Event
from activities.timeline.evidence import Evidence, Keyframes

register = template.Library()


@register.simple_tag
def keyframes_of(event: Event) -> Keyframes:
    return Evidence(event).keyframes()


@register.filter
def epoch(time: datetime) -> str:
    return f"{time.timestamp():.2f}"
