from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.response import Response
from rest_framework.views import APIView

from activities.api import filters, serializers
from activities.api.base import Rows
from activities.footage.status import status_of
from activities.models import Recording
from activities.services.footage import intake
from monitoring.accounts.access import find
from monitoring.accounts.models import Role
from monitoring.facility.models import Camera

Shown = serializers.RecordingSerializer


class Recordings(Rows):
    """A camera's video files, and how far their analysis has got."""

    queryset = Recording.objects.all()
    serializer_class = Shown
    filterset_class = filters.Recordings
    parser_classes = (MultiPartParser,)
    role = Role.SUPERVISOR

    @extend_schema(request=serializers.UploadSerializer, responses={200: Shown, 201: Shown})
    def create(self, request: Any) -> Response:
        """Upload a video. If it cannot be used, `status` and `error` say why. 200 is a repeat."""
        sent = self.read(serializers.UploadSerializer)
        camera, file = find(Camera, self.user, sent["camera"]), sent["file"]
        video = file.temporary_file_path(), sent.get("path", file.name)
        recording = intake.take_upload(camera, *video, self.user, sent.get("start"))
        return self.answer(recording, 200 if recording.is_repeat else 201)

    @extend_schema(request=serializers.StartSerializer)
    @action(["post"], detail=True, parser_classes=Rows.parser_classes)
    def start(self, request: Any, pk: str) -> Response:
        """Give or correct the start time, which moves the recording's events."""
        recording = self.get_object()
        intake.set_start(recording, self.read(serializers.StartSerializer)["start"], self.user)
        return self.answer(recording)


class Status(APIView):
    """Workers, cameras, backlog and disk."""

    @extend_schema(responses=dict)
    def get(self, request: Any) -> Response:
        return Response(status_of(Camera.objects.visible_to(request.user)).as_json())
