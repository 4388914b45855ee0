from typing import Any

from django.db.models import Exists, OuterRef
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.response import Response

from activities.api import filters, serializers
from activities.api.base import Rows
from activities.models import Alert, Event, FrameIndex
from activities.services import alerts, corrections
from activities.services.falls import review_fall
from activities.ward.falls import REVIEWED_KINDS
from monitoring.accounts.models import Role

with_reason = extend_schema(request=serializers.ReasonSerializer)


class Events(Rows):
    newest_first = ("-start", "-pk")
    role = Role.STAFF
    about_residents = True


class Activities(Events):
    """Care that was seen or recorded. One that is not here may still have been done."""

    queryset = Event.objects.filter(kind=Event.Kind.CARE).select_related("activity_type")
    serializer_class = serializers.ActivitySerializer
    filterset_class = filters.Activities

    @with_reason
    @action(["post"], detail=True)
    def confirm(self, request: Any, pk: str) -> Response:
        activity, said = self.get_object(), self.read(serializers.ReasonSerializer)
        return self.answer(corrections.confirm(activity, self.user, **said))

    @with_reason
    @action(["post"], detail=True)
    def reject(self, request: Any, pk: str) -> Response:
        activity, said = self.get_object(), self.read(serializers.ReasonSerializer)
        return self.answer(corrections.reject(activity, self.user, **said))


class Falls(Events):
    """Falls, and what falls short of one but needs a look."""

    queryset = Event.objects.filter(kind__in=REVIEWED_KINDS).select_related("review")
    serializer_class = serializers.FallSerializer
    filterset_class = filters.Falls

    @extend_schema(request=serializers.ReviewSerializer)
    @action(["post"], detail=True)
    def review(self, request: Any, pk: str) -> Response:
        fall = self.get_object()
        review_fall(fall, self.user, **self.read(serializers.ReviewSerializer))
        return self.answer(fall)


class FrameIndexes(Rows):
    """The moments of an activity. A time finds the same moment on the room's other cameras."""

    queryset = FrameIndex.objects.select_related("detection")
    serializer_class = serializers.FrameIndexSerializer
    filterset_class = filters.FrameIndexes

    def get_queryset(self) -> Any:
        # Joined to the units, SQLite would sort every row to find the newest.
        seen = super().get_queryset().filter(pk=OuterRef("pk"))
        return self.queryset.filter(Exists(seen))


class Alerts(Rows):
    """What sounded on the board, and how it was answered."""

    queryset = Alert.objects.all()
    serializer_class = serializers.AlertSerializer
    filterset_class = filters.Alerts
    role = Role.STAFF

    @with_reason
    @action(["post"], detail=True)
    def take(self, request: Any, pk: str) -> Response:
        alert = self.get_object()
        alerts.take(alert, self.user, self.read(serializers.ReasonSerializer)["reason"])
        return self.answer(alert)

    @with_reason
    @action(["post"], detail=True)
    def close(self, request: Any, pk: str) -> Response:
        alert = self.get_object()
        alerts.close(alert, self.user, self.read(serializers.ReasonSerializer)["reason"])
        return self.answer(alert)
