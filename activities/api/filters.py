from typing import Any

from django import forms
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework.exceptions import ValidationError

from activities.models import Alert, Event, FallReview, Recording
from activities.models.recordings import Status
from activities.search.results import events_for, read_query
from monitoring.facility.models import Zone
from monitoring.forms import check_year


class Key(filters.NumberFilter):
    """A plain number: a choice of rows would tell whether another unit's row exists."""

    field_class = forms.IntegerField


def _since(field: str) -> filters.Filter:
    return filters.IsoDateTimeFilter(field, "gte", validators=[check_year])


def _until(field: str) -> filters.Filter:
    return filters.IsoDateTimeFilter(field, "lt", validators=[check_year])


class OfRoom(filters.FilterSet):
    room = Key()


class OfEvent(OfRoom):
    resident = Key()
    since, until = _since("start"), _until("start")
    state = filters.ChoiceFilter(choices=Event.State.choices)


class Activities(OfEvent):
    name = filters.CharFilter("activity_type__name")
    q = filters.CharFilter(
        method="search", max_length=200, help_text="As in the search box: BP room 12 last week"
    )

    def search(self, events: QuerySet[Event], _: str, text: str) -> Any:
        reading = read_query(self.request.user, text)
        if reading.stopped:
            raise ValidationError({"q": [doubt.message for doubt in reading.doubts]})
        return events & events_for(self.request.user, reading).order_by()


class Falls(OfEvent):
    outcome = filters.ChoiceFilter("review__outcome", choices=FallReview.Outcome.choices)
    unreviewed = filters.BooleanFilter("review", "isnull")


class Recordings(filters.FilterSet):
    camera = Key()
    since, until = _since("start"), _until("start")
    status = filters.ChoiceFilter(choices=Status.choices)
    source = filters.ChoiceFilter(choices=Recording.Source.choices)


class FrameIndexes(filters.FilterSet):
    activity = Key("detection__event")
    camera = Key("detection__camera")


class Zones(filters.FilterSet):
    camera = Key()
    kind = filters.ChoiceFilter(choices=Zone.Kind.choices)


class Alerts(OfRoom):
    since, until = _since("raised_at"), _until("raised_at")
    kind = filters.ChoiceFilter(choices=Alert.Kind.choices)
    state = filters.ChoiceFilter(choices=Alert.State.choices)
