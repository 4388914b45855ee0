"""Template filters and tags that every page has."""

from datetime import datetime, timedelta

from django import template
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.html import format_html

register = template.Library()


@register.filter
def duration(length: timedelta | float | None) -> str:
    if length is None:
        return ""
    seconds = round(length.total_seconds() if isinstance(length, timedelta) else length)
    units = (("d", 86_400, 10**9), ("h", 3600, 24), ("min", 60, 60), ("s", 1, 60))
    counts = [(seconds // size % wrap, name) for name, size, wrap in units]
    first = next((place for place, (count, _) in enumerate(counts) if count), None)
    if first is None:
        return "0 s"
    return " ".join(f"{count} {name}" for count, name in counts[first : first + 2] if count)


@register.filter
def clock(moment: datetime | None) -> str:
    return dateformat.format(timezone.localtime(moment), "H:i") if moment else ""


@register.filter
def moment(when: datetime | None) -> str:
    return dateformat.format(timezone.localtime(when), "D j M Y, H:i") if when else ""


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, name: str, label: str, *args: object) -> str:
    address = reverse(name, args=args)
    current = "page" if context["request"].path == address else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, current, label)
