"""The search page's filters. Each takes the place of what the box says about the same thing."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.html import format_html_join

from activities.plans.forms import DayField
from activities.search.dates import EARLIEST, Days
from activities.search.reading import Reading
from activities.search.words import Vocabulary

FACETS = {"what": "What", "resident": "Resident", "room": "Room", "unit": "Unit", "state": "State"}


class Filters(forms.Form):
    first = DayField(label="From")
    last = DayField(label="To")

    def __init__(self, data: Any, words: Vocabulary) -> None:
        super().__init__(data)
        self.terms = {(term.facet, str(term.key)): term for term in words.terms}
        for facet, label in FACETS.items():
            choices = [(key, term.label) for (of, key), term in self.terms.items() if of == facet]
            self.fields[facet] = forms.ChoiceField(
                label=label,
                choices=[("", "Any"), *choices],
                required=False,
                error_messages={"invalid_choice": f"That {label.lower()} is not one of yours."},
            )

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            raise ValidationError("“To” comes before “From”.")

    def menus(self) -> list[tuple[str, str, str]]:
        """Each one's name, label and options: Django's widget takes a template for every option."""
        return [(facet, label, self._options(facet)) for facet, label in FACETS.items()]

    def _options(self, facet: str) -> str:
        chosen = self.data.get(facet)
        choices = self.fields[facet].choices  # type: ignore[attr-defined]
        rows = ((key, " selected" * (key == chosen), text) for key, text in choices)
        return format_html_join("", '<option value="{}"{}>{}</option>', rows)

    def apply_to(self, reading: Reading) -> None:
        said = self.cleaned_data
        for facet in FACETS:
            if said[facet]:
                reading.choose(self.terms[facet, said[facet]])  # type: ignore[index]
        if said["first"] or said["last"]:
            first = said["first"] or EARLIEST
            reading.days = [Days(first, said["last"] or max(first, timezone.localdate()))]
            reading.since = None
