from typing import Any

from django.db.models import Count
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response

from activities.api import filters, serializers
from activities.api.base import Rows
from activities.coverage import room_gaps
from monitoring import spans
from monitoring.accounts import log
from monitoring.facility import catalogue
from monitoring.facility.drawings import newest_setup
from monitoring.facility.models import Camera, ObjectTemplate, Resident, Room, Zone
from monitoring.facility.photos import MAX_PHOTO_BYTES, read_photo
from monitoring.facility.scenes import build_scene


class Rooms(Rows):
    """The rooms of your units."""

    queryset = Room.objects.select_related("unit")
    serializer_class = serializers.RoomSerializer

    @extend_schema(
        parameters=[serializers.DaySerializer], responses=serializers.CoverageSerializer(many=True)
    )
    @action(detail=True, pagination_class=None)
    def gaps(self, request: Any, pk: str) -> Response:
        """When none of the room's cameras could see on a day, and why."""
        room = self.get_object()
        day = self.read(serializers.DaySerializer, request.query_params)["date"]
        gaps = room_gaps([room.pk], *spans.day_span(day))[room.pk]
        return Response(serializers.CoverageSerializer(gaps, many=True).data)


class Residents(Rows):
    """Those who stay, or stayed, in your units."""

    queryset = Resident.objects.all()
    serializer_class = serializers.ResidentSerializer
    about_residents = True


class Cameras(Rows):
    """The cameras of your units."""

    queryset = Camera.objects.all()
    serializer_class = serializers.CameraSerializer
    filterset_class = filters.OfRoom

    @extend_schema(responses=dict)
    @action(detail=True)
    def scene(self, request: Any, pk: str) -> Response:
        """Its drawn and learned zones, table, slits and rules, with a scene file's keys."""
        camera = self.get_object()
        scene = build_scene(camera, newest_setup(camera), timezone.now())
        return Response(scene.model_dump(mode="json", exclude={"objects", "learned"}))


class Zones(Rows):
    """Learned zones that nobody has confirmed. Confirmed ones are in the camera's scene."""

    queryset = Zone.objects.all()
    serializer_class = serializers.ZoneSerializer
    filterset_class = filters.Zones


class ObjectTemplates(Rows):
    """The objects that the whole home recognises."""

    serializer_class = serializers.ObjectTemplateSerializer

    def get_queryset(self) -> Any:
        return ObjectTemplate.objects.annotate(picture_count=Count("pictures"))

    @extend_schema(request=serializers.PictureSerializer)
    @action(["post"], detail=True, parser_classes=(MultiPartParser,))
    def pictures(self, request: Any, pk: str) -> Response:
        """Add a photo of the object."""
        template, file = self.get_object(), self.read(serializers.PictureSerializer)["file"]
        if catalogue.add_pictures(
            template, [read_photo(file.name, file.read(MAX_PHOTO_BYTES + 1))]
        ):
            log.record(self.user, log.Action.CHANGE, f"Added a picture of {template}")
        return self.answer(template)
