from datetime import datetime

from rest_framework import serializers

from activities.footage.forms import check_start
from activities.models import Alert, Coverage, Event, FallReview, FrameIndex, Recording
from monitoring.facility.models import Camera, ObjectTemplate, Resident, Room, Zone
from monitoring.forms import check_year


class RoomSerializer(serializers.ModelSerializer):
    unit_name = serializers.CharField(source="unit.name")

    class Meta:
        model = Room
        fields = ("id", "name", "unit", "unit_name")


class ResidentSerializer(serializers.ModelSerializer):
    class Meta:
        model = Resident
        fields = ("id", "first_name", "last_name", "reference")


class CameraSerializer(serializers.ModelSerializer):
    class Meta:
        model = Camera
        # Never the stream's address, which holds its password.
        fields = ("id", "room", "name", "source", "table_bed", "active", "last_contact", "problem")


class RecordingSerializer(serializers.ModelSerializer):
    progress = serializers.FloatField(read_only=True)

    class Meta:
        model = Recording
        fields = (
            *("id", "camera", "name", "source", "start", "end", "start_source"),
            *("status", "progress", "error", "size", "imported_at"),
        )


class StartField(serializers.DateTimeField):
    default_validators = [check_start]

    def enforce_timezone(self, value: datetime) -> datetime:
        check_year(value)  # First, or placing the year 9999 on the home's clock overflows.
        return super().enforce_timezone(value)


class StartSerializer(serializers.Serializer):
    start = StartField()


class UploadSerializer(serializers.Serializer):
    camera = serializers.IntegerField(min_value=1)
    file = serializers.FileField(max_length=1000)
    path = serializers.CharField(
        required=False,
        max_length=1000,
        help_text="Its name with its folders, if they hold the date.",
    )
    start = StartField(required=False)


class ActivitySerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="activity_type.name")
    title = serializers.CharField()

    class Meta:
        model = Event
        fields = ("id", "name", "title", "room", "resident", "start", "end", "open", "state")


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(default="", allow_blank=True, max_length=2000)


class ReviewSerializer(serializers.ModelSerializer):
    class Meta:
        model = FallReview
        fields = ("outcome", "injury", "action", "at")
        read_only_fields = ("at",)


class FallSerializer(serializers.ModelSerializer):
    review = ReviewSerializer(allow_null=True)

    class Meta:
        model = Event
        fields = ("id", "kind", "room", "resident", "start", "end", "open", "state", "review")


class FrameIndexSerializer(serializers.ModelSerializer):
    activity = serializers.IntegerField(source="detection.event_id")
    camera = serializers.IntegerField(source="detection.camera_id")

    class Meta:
        model = FrameIndex
        fields = ("id", "activity", "camera", "time", "action", "name")


class CoverageSerializer(serializers.Serializer):
    start = serializers.DateTimeField()
    end = serializers.DateTimeField()
    reason = serializers.ChoiceField(Coverage.State.choices)


class ZoneSerializer(serializers.ModelSerializer):
    class Meta:
        model = Zone
        fields = ("id", "camera", "kind", "polygon", "holes", "rejected", "learned_at")


class ObjectTemplateSerializer(serializers.ModelSerializer):
    picture_count = serializers.IntegerField()

    class Meta:
        model = ObjectTemplate
        fields = ("id", "name", "label", "picture_count")


class PictureSerializer(serializers.Serializer):
    file = serializers.FileField()


class AlertSerializer(serializers.ModelSerializer):
    class Meta:
        model = Alert
        fields = (
            *("id", "kind", "state", "room", "resident", "event", "detail"),
            *("since", "raised_at", "taken_at", "attended_at", "closed_at"),
        )


class DaySerializer(serializers.Serializer):
    date = serializers.DateField(validators=[check_year], help_text="A day on the home's clock.")
