import datetime

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import activities.models.alerts


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("facility", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AlertRound",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Glance",
            fields=[
                (
                    "room",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="facility.room",
                    ),
                ),
                ("at", models.DateTimeField()),
                ("shown", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Usage",
            fields=[
                (
                    "camera",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="facility.camera",
                    ),
                ),
                ("daily_bytes", models.BigIntegerField()),
                ("stored_bytes", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Absence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField(verbose_name="leaves")),
                ("end", models.DateTimeField(blank=True, null=True, verbose_name="returns")),
                (
                    "reason",
                    models.CharField(blank=True, max_length=100, verbose_name="where or why"),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "resident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="absences",
                        to="facility.resident",
                    ),
                ),
            ],
            options={
                "ordering": ("start",),
            },
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("fall", "Fall"),
                            ("lost_from_view", "Lost from view beside the bed"),
                            ("left_bed", "Left bed at night"),
                            ("out_of_sight", "Out of sight at night"),
                            ("test", "Test alert"),
                            ("offline", "Camera offline"),
                            ("blind", "Camera cannot see"),
                            ("stalled", "Analysis stalled"),
                            ("overdue_care", "Care overdue"),
                            ("no_consent", "Footage refused: no consent"),
                            ("disk", "Disk filling up"),
                        ],
                        max_length=16,
                    ),
                ),
                ("cause", models.CharField(max_length=100)),
                ("detail", models.TextField(blank=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("sounding", "Unanswered"),
                            ("taken", "Taken"),
                            ("closed", "Closed"),
                        ],
                        default="sounding",
                        max_length=8,
                    ),
                ),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "raised_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("sounded_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("taken_at", models.DateTimeField(null=True)),
                ("attended_at", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
                ("cleared_at", models.DateTimeField(null=True)),
                (
                    "resident",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="facility.resident",
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="alerts",
                        to="facility.room",
                    ),
                ),
                (
                    "taken_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AlertChannel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="Such as “Night nurse’s phone”.", max_length=60, unique=True
                    ),
                ),
                ("address", models.TextField(editable=False)),
                ("service", models.CharField(editable=False, max_length=60)),
                (
                    "after_minutes",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="0 sends at once. With a wait, it hears only of alerts that nobody has taken.",
                        validators=[django.core.validators.MaxValueValidator(240)],
                        verbose_name="minutes to wait for an answer first",
                    ),
                ),
                ("kinds", models.JSONField(default=activities.models.alerts.every_kind)),
                ("active", models.BooleanField(default=True, verbose_name="in use")),
                ("last_sent", models.DateTimeField(editable=False, null=True)),
                ("problem", models.CharField(blank=True, editable=False, max_length=200)),
                (
                    "units",
                    models.ManyToManyField(
                        blank=True, help_text="Tick none for the whole home.", to="facility.unit"
                    ),
                ),
            ],
            options={
                "ordering": ("after_minutes", "name"),
            },
        ),
        migrations.CreateModel(
            name="AlertStep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("taken", "Taken"),
                            ("attended", "Attended"),
                            ("sounded_again", "Sounded again"),
                            ("closed", "Closed"),
                        ],
                        max_length=13,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "alert",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="activities.alert",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60, verbose_name="what it is for")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("read_only", models.BooleanField(default=True, verbose_name="may only read")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_used", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("care", "Care"),
                            ("handling", "Objects handled"),
                            ("fall", "Fall"),
                            ("lost_from_view", "Lost from view beside the bed"),
                            ("unconfirmed_zone", "Lying in an unconfirmed rest zone"),
                        ],
                        max_length=16,
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("open", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("seen", "Seen"),
                            ("confirmed", "Confirmed"),
                            ("recorded", "Recorded by staff"),
                            ("rejected", "Rejected"),
                        ],
                        default="seen",
                        max_length=9,
                    ),
                ),
                ("assigned", models.BooleanField(default=False)),
                ("pages", models.BooleanField(default=False)),
                ("seen_as", models.CharField(blank=True, editable=False, max_length=80)),
                ("seen_start", models.DateTimeField(editable=False, null=True)),
                ("seen_end", models.DateTimeField(editable=False, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "activity_type",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="facility.activitytype",
                    ),
                ),
                (
                    "resident",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="facility.resident",
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="facility.room",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Detection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("open", models.BooleanField(default=False)),
                ("reported", models.DateTimeField(null=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("care", "Care"),
                            ("handling", "Objects handled"),
                            ("fall", "Fall"),
                            ("lost_from_view", "Lost from view beside the bed"),
                            ("unconfirmed_zone", "Lying in an unconfirmed rest zone"),
                        ],
                        max_length=16,
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=60)),
                ("place", models.JSONField(null=True)),
                (
                    "camera",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="facility.camera",
                    ),
                ),
                (
                    "setup",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="facility.camerasetup",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="detections",
                        to="activities.event",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("add", "Added"),
                            ("confirm", "Confirmed"),
                            ("reject", "Rejected"),
                            ("relabel", "Relabelled"),
                            ("retime", "Retimed"),
                            ("assign", "Assigned"),
                        ],
                        max_length=7,
                    ),
                ),
                ("before", models.JSONField(default=dict)),
                ("after", models.JSONField(default=dict)),
                ("reason", models.TextField(blank=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="corrections",
                        to="activities.event",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="alert",
            name="event",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="alerts",
                to="activities.event",
            ),
        ),
        migrations.CreateModel(
            name="FallRelease",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="release",
                        to="activities.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FallReview",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("fall", "Fall"),
                            ("lowered", "Lowered themselves"),
                            ("false_alarm", "False alarm"),
                        ],
                        max_length=11,
                    ),
                ),
                ("injury", models.TextField(blank=True, max_length=2000)),
                (
                    "action",
                    models.TextField(blank=True, max_length=2000, verbose_name="action taken"),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="review",
                        to="activities.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FrameIndex",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time", models.DateTimeField()),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("put_down", "put on the table"),
                            ("taken", "taken from the table"),
                            ("put_back", "put back"),
                            ("moved", "moved"),
                            ("to_bed", "went to the bed"),
                            ("to_table", "came back to the table"),
                        ],
                        max_length=8,
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=60)),
                (
                    "detection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="indexes",
                        to="activities.detection",
                    ),
                ),
            ],
            options={
                "ordering": ("time", "pk"),
            },
        ),
        migrations.CreateModel(
            name="Hold",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("reason", models.CharField(max_length=300)),
                ("released_at", models.DateTimeField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "resident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="holds",
                        to="facility.resident",
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="holds",
                        to="facility.room",
                    ),
                ),
            ],
            options={
                "ordering": ("-start",),
            },
        ),
        migrations.CreateModel(
            name="Interaction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("open", models.BooleanField(default=False)),
                ("reported", models.DateTimeField(null=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("table", "At the table"),
                            ("bed_edge", "At the bed edge"),
                            ("to_bed", "From the table to the bed"),
                            ("to_table", "From the bed to the table"),
                        ],
                        max_length=8,
                    ),
                ),
                (
                    "camera",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="facility.camera",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("live", "Analyse a camera's fresh footage"),
                            ("video", "Analyse a camera's other footage"),
                            ("trial", "Try a video"),
                            ("adapt", "Adapt to a camera's footage"),
                            ("gate", "Apply a room's consent and pauses"),
                        ],
                        max_length=5,
                    ),
                ),
                ("subject", models.BigIntegerField()),
                ("due", models.DateTimeField(null=True)),
                ("running", models.BooleanField(default=False)),
                ("worker", models.CharField(blank=True, max_length=32)),
                ("heartbeat", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempt", models.BigIntegerField(default=0)),
                ("failures", models.PositiveSmallIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("kind", "subject"), name="one_job")
                ],
            },
        ),
        migrations.CreateModel(
            name="ObjectCutout",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("start", models.DateTimeField()),
                ("box", models.JSONField()),
                ("recognised_at", models.DateTimeField()),
                ("jpeg", models.BinaryField(null=True)),
                (
                    "camera",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="facility.camera",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ObjectSpell",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("open", models.BooleanField(default=False)),
                ("reported", models.DateTimeField(null=True)),
                ("name", models.CharField(max_length=60)),
                ("box", models.JSONField()),
                ("score", models.FloatField()),
                (
                    "camera",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="facility.camera",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ObjectTrial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("needs_time", "Needs a start time"),
                            ("waiting", "Waiting"),
                            ("analysing", "Analysing"),
                            ("done", "Analysed"),
                            ("failed", "Failed"),
                            ("refused", "Refused"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("heartbeat", models.DateTimeField(default=django.utils.timezone.now)),
                ("error", models.TextField(blank=True)),
                ("sightings", models.JSONField(default=list)),
                ("look_alikes", models.JSONField(default=list)),
                (
                    "camera",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="facility.camera",
                    ),
                ),
                (
                    "owner",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlanLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("opens", models.TimeField(default=datetime.time(0, 0))),
                ("closes", models.TimeField(default=datetime.time(0, 0))),
                ("every_minutes", models.PositiveSmallIntegerField(null=True)),
                ("weekdays", models.CharField(default="0123456", max_length=7)),
                ("late_minutes", models.PositiveSmallIntegerField(default=60)),
                ("note", models.CharField(blank=True, max_length=200)),
                ("start", models.DateTimeField(default=django.utils.timezone.now)),
                ("end", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "activity_type",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="facility.activitytype",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "resident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="plan_lines",
                        to="facility.resident",
                    ),
                ),
                (
                    "successor",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="activities.planline",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("due", models.DateTimeField()),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("given", "Given"),
                            ("refused", "Refused"),
                            ("elsewhere", "Given elsewhere"),
                            ("away", "Away"),
                            ("missed", "Missed"),
                        ],
                        max_length=9,
                    ),
                ),
                ("visited_at", models.DateTimeField(null=True)),
                ("made_event", models.BooleanField(default=False)),
                ("note", models.CharField(blank=True, max_length=300)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "withdrawn_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to="activities.event",
                    ),
                ),
                (
                    "line",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to="activities.planline",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PostureSpell",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("open", models.BooleanField(default=False)),
                ("reported", models.DateTimeField(null=True)),
                ("person", models.PositiveIntegerField()),
                (
                    "posture",
                    models.CharField(
                        choices=[
                            ("walk", "Standing or walking"),
                            ("sit", "Sitting"),
                            ("bend", "Bending"),
                            ("lie", "Lying"),
                        ],
                        max_length=4,
                    ),
                ),
                (
                    "camera",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="facility.camera",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Presence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("open", models.BooleanField(default=False)),
                ("reported", models.DateTimeField(null=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("in_bed", "In bed"),
                            ("out_of_bed", "Out of bed"),
                            ("out_of_sight", "Nobody in view"),
                            ("visit", "Visit"),
                        ],
                        max_length=12,
                    ),
                ),
                ("zone", models.CharField(blank=True, max_length=60)),
                (
                    "camera",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="facility.camera",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Reanalysis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "camera",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reanalyses",
                        to="facility.camera",
                    ),
                ),
                (
                    "setup",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="facility.camerasetup",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Recording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("upload", "Upload"),
                            ("archive", "Archive import"),
                            ("folder", "Watched folder"),
                            ("live", "Live stream"),
                        ],
                        max_length=7,
                    ),
                ),
                ("name", models.CharField(max_length=1000)),
                ("file", models.FileField(blank=True, max_length=300, upload_to="footage")),
                ("size", models.BigIntegerField(default=0)),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("stamp", models.CharField(blank=True, max_length=50)),
                ("seconds", models.FloatField(default=0)),
                ("kept", models.JSONField(null=True)),
                ("growing", models.BooleanField(default=False)),
                ("start", models.DateTimeField(null=True)),
                ("end", models.DateTimeField(null=True)),
                ("start_source", models.CharField(blank=True, max_length=100)),
                ("readings", models.JSONField(default=list)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("needs_time", "Needs a start time"),
                            ("waiting", "Waiting"),
                            ("analysing", "Analysing"),
                            ("done", "Analysed"),
                            ("failed", "Failed"),
                            ("refused", "Refused"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("analysed_until", models.DateTimeField(null=True)),
                (
                    "refusal",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("no_consent", "a resident had not consented"),
                            ("paused", "the room was paused"),
                            ("disk", "the disk is nearly full"),
                        ],
                        max_length=10,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("pictures_erased", models.BooleanField(default=False)),
                ("imported_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "camera",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="recordings",
                        to="facility.camera",
                    ),
                ),
                (
                    "imported_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("minute", models.BigIntegerField()),
                ("film", models.BinaryField()),
                (
                    "camera",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="facility.camera",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stretch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "lane",
                    models.CharField(
                        choices=[
                            ("live", "Analyse a camera's fresh footage"),
                            ("video", "Analyse a camera's other footage"),
                            ("trial", "Try a video"),
                            ("adapt", "Adapt to a camera's footage"),
                            ("gate", "Apply a room's consent and pauses"),
                        ],
                        max_length=5,
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("pages", models.BooleanField(default=False)),
                (
                    "camera",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stretches",
                        to="facility.camera",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=1000)),
                ("file", models.FileField(blank=True, max_length=300, upload_to="trials")),
                ("seconds", models.FloatField(default=0)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("needs_time", "Needs a start time"),
                            ("waiting", "Waiting"),
                            ("analysing", "Analysing"),
                            ("done", "Analysed"),
                            ("failed", "Failed"),
                            ("refused", "Refused"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("error", models.TextField(blank=True)),
                ("findings", models.JSONField(null=True)),
                ("imported_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Withheld",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("due", models.DateTimeField()),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="withheld",
                        to="facility.room",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("time", models.DateTimeField()),
                ("state", models.BinaryField()),
                (
                    "camera",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checkpoints",
                        to="facility.camera",
                    ),
                ),
                (
                    "setup",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="facility.camerasetup",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("camera", "time"), name="one_checkpoint")
                ],
            },
        ),
        migrations.CreateModel(
            name="Coverage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("open", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("seen", "Could see"),
                            ("no_footage", "No footage"),
                            ("offline", "Camera offline"),
                            ("damaged", "Damaged footage"),
                            ("frozen", "Picture frozen"),
                            ("dark", "Covered or too dark"),
                            ("moved", "Camera moved"),
                            ("paused", "Privacy pause"),
                            ("no_consent", "No consent"),
                            ("not_analysed", "Not analysed yet"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "camera",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="facility.camera",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        fields=["camera", "end", "start"], name="activities__camera__b3fb5a_idx"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("channel_name", models.CharField(max_length=60)),
                ("due_at", models.DateTimeField()),
                ("next_try", models.DateTimeField(default=django.utils.timezone.now)),
                ("sending", models.BooleanField(default=False)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("sent_at", models.DateTimeField(null=True)),
                ("problem", models.CharField(blank=True, max_length=200)),
                (
                    "alert",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="activities.alert",
                    ),
                ),
                (
                    "channel",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="activities.alertchannel",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
                "constraints": [
                    models.UniqueConstraint(
                        fields=("alert", "channel", "due_at"), name="one_message"
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["room", "end"], name="activities__room_id_fca314_idx"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["resident", "end"], name="activities__residen_798987_idx"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                fields=["activity_type", "start"], name="activities__activit_655a4a_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["kind", "start"], name="activities__kind_96db66_idx"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["state", "start"], name="activities__state_7f2830_idx"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["start"], name="activities__start_a2aeb8_idx"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["room", "seen_end"], name="activities__room_id_a281a2_idx"),
        ),
        migrations.AddIndex(
            model_name="detection",
            index=models.Index(
                fields=["camera", "end", "start"], name="activities__camera__5d9b4e_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="detection",
            index=models.Index(
                fields=["camera", "reported"], name="activities__camera__b16911_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="alert",
            index=models.Index(fields=["state"], name="activities__state_36206d_idx"),
        ),
        migrations.AddConstraint(
            model_name="alert",
            constraint=models.UniqueConstraint(
                condition=models.Q(("cleared_at", None)),
                fields=("kind", "cause"),
                name="one_alert_a_cause",
            ),
        ),
        migrations.AddIndex(
            model_name="interaction",
            index=models.Index(
                fields=["camera", "end", "start"], name="activities__camera__43a0b9_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="interaction",
            index=models.Index(
                fields=["camera", "reported"], name="activities__camera__6212b3_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="objectcutout",
            index=models.Index(fields=["camera", "start"], name="activities__camera__dcb506_idx"),
        ),
        migrations.AddIndex(
            model_name="objectspell",
            index=models.Index(
                fields=["camera", "end", "start"], name="activities__camera__32505c_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="objectspell",
            index=models.Index(
                fields=["camera", "reported"], name="activities__camera__a10c4c_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(fields=["line", "due"], name="activities__line_id_22d132_idx"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)),
                fields=("line", "due"),
                name="one_answer_a_due_item",
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)),
                fields=("event",),
                name="one_due_item_an_activity",
            ),
        ),
        migrations.AddIndex(
            model_name="posturespell",
            index=models.Index(
                fields=["camera", "end", "start"], name="activities__camera__b34dcb_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="posturespell",
            index=models.Index(
                fields=["camera", "reported"], name="activities__camera__943f1e_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="presence",
            index=models.Index(
                fields=["camera", "end", "start"], name="activities__camera__9d73fa_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="presence",
            index=models.Index(
                fields=["camera", "reported"], name="activities__camera__b0fcbb_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(
                fields=["camera", "end", "start"], name="activities__camera__b44e7e_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(fields=["stamp"], name="activities__stamp_f15701_idx"),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(fields=["status"], name="activities__status_59f476_idx"),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(fields=["digest"], name="activities__digest_e72de0_idx"),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(
                condition=models.Q(("file", ""), _negated=True),
                fields=["imported_at"],
                name="stored",
            ),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(
                condition=models.Q(("pictures_erased", False)),
                fields=["imported_at"],
                name="pictured",
            ),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(
                fields=["refusal", "imported_at"], name="activities__refusal_5271fe_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="reel",
            constraint=models.UniqueConstraint(fields=("camera", "minute"), name="one_reel"),
        ),
        migrations.AddIndex(
            model_name="stretch",
            index=models.Index(fields=["camera", "start"], name="activities__camera__91bf84_idx"),
        ),
    ]
