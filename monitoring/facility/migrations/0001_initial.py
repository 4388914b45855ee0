import datetime

import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Camera",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(default="Main camera", max_length=60)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("upload", "Uploads only"),
                            ("folder", "Watched folder"),
                            ("stream", "Live RTSP stream"),
                        ],
                        default="upload",
                        max_length=6,
                    ),
                ),
                (
                    "folder",
                    models.CharField(blank=True, max_length=1000, verbose_name="watched folder"),
                ),
                (
                    "stream_url",
                    models.CharField(blank=True, max_length=1000, verbose_name="stream address"),
                ),
                (
                    "clock_zone",
                    models.CharField(
                        blank=True, max_length=64, verbose_name="time zone of its clock"
                    ),
                ),
                (
                    "table_bed",
                    models.CharField(
                        blank=True, max_length=20, verbose_name="bed that its table serves"
                    ),
                ),
                ("active", models.BooleanField(default=True)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("last_contact", models.DateTimeField(editable=False, null=True)),
                ("problem", models.CharField(blank=True, editable=False, max_length=300)),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.CreateModel(
            name="Home",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(default="Our home", max_length=100)),
                ("timezone", models.CharField(max_length=64, verbose_name="time zone")),
                (
                    "footage_days",
                    models.PositiveSmallIntegerField(
                        default=14, verbose_name="days to keep footage"
                    ),
                ),
                (
                    "picture_days",
                    models.PositiveSmallIntegerField(
                        default=90, verbose_name="days to keep pictures"
                    ),
                ),
                (
                    "morning_starts",
                    models.TimeField(
                        default=datetime.time(7, 0), verbose_name="morning shift starts"
                    ),
                ),
                (
                    "evening_starts",
                    models.TimeField(
                        default=datetime.time(15, 0), verbose_name="evening shift starts"
                    ),
                ),
                (
                    "night_starts",
                    models.TimeField(
                        default=datetime.time(23, 0), verbose_name="night shift starts"
                    ),
                ),
                ("reviewed", models.BooleanField(default=False)),
                ("is_demo", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="ObjectTemplate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60, unique=True)),
                ("label", models.CharField(max_length=60, verbose_name="name")),
            ],
            options={
                "ordering": ("label",),
            },
        ),
        migrations.CreateModel(
            name="Resident",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first_name", models.CharField(max_length=100)),
                ("last_name", models.CharField(max_length=100)),
                ("born", models.DateField(blank=True, null=True, verbose_name="date of birth")),
                (
                    "reference",
                    models.CharField(blank=True, max_length=40, verbose_name="record number"),
                ),
                (
                    "alert_leaving_bed",
                    models.BooleanField(
                        default=False, verbose_name="alert on leaving bed at night"
                    ),
                ),
                (
                    "alert_out_of_sight_minutes",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        verbose_name="alert when out of sight at night for (minutes)",
                    ),
                ),
                (
                    "alert_overdue_care",
                    models.BooleanField(default=False, verbose_name="alert on overdue care"),
                ),
            ],
            options={
                "ordering": ("last_name", "first_name"),
            },
        ),
        migrations.CreateModel(
            name="Room",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60, verbose_name="name or number")),
                ("changed_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "ordering": (django.db.models.functions.text.Length("name"), "name"),
            },
        ),
        migrations.CreateModel(
            name="CameraSetup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField(default=django.utils.timezone.now)),
                ("drawing", models.JSONField(default=dict)),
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
                        related_name="setups",
                        to="facility.camera",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LearnedScene",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("learned", models.JSONField()),
                (
                    "camera",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="learned_scenes",
                        to="facility.camera",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ObjectPicture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.FileField(upload_to="objects")),
                ("digest", models.CharField(default="", max_length=64)),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "template",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pictures",
                        to="facility.objecttemplate",
                    ),
                ),
            ],
            options={
                "ordering": ("pk",),
            },
        ),
        migrations.CreateModel(
            name="ActivityType",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60, unique=True)),
                ("label", models.CharField(max_length=60, verbose_name="name")),
                (
                    "group",
                    models.CharField(blank=True, help_text="Such as “Vital signs”.", max_length=60),
                ),
                (
                    "keywords",
                    models.CharField(
                        blank=True, max_length=300, verbose_name="other words to find it by"
                    ),
                ),
                (
                    "always_masked",
                    models.BooleanField(default=False, verbose_name="never show it unmasked"),
                ),
                ("min_objects", models.PositiveSmallIntegerField(default=1)),
                ("min_appearances", models.PositiveSmallIntegerField(default=2)),
                ("min_seconds", models.FloatField(default=15)),
                ("timeout_seconds", models.FloatField(default=600)),
                (
                    "needs_bed_edge",
                    models.BooleanField(default=False, verbose_name="needs a move to the bed"),
                ),
                (
                    "templates",
                    models.ManyToManyField(
                        blank=True, to="facility.objecttemplate", verbose_name="objects"
                    ),
                ),
            ],
            options={
                "ordering": ("label",),
            },
        ),
        migrations.AddField(
            model_name="camera",
            name="room",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="cameras",
                to="facility.room",
            ),
        ),
        migrations.CreateModel(
            name="Stay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "bed",
                    models.CharField(
                        blank=True, help_text="In a shared room, such as A or B.", max_length=20
                    ),
                ),
                ("start", models.DateTimeField(verbose_name="moved in")),
                ("end", models.DateTimeField(blank=True, null=True, verbose_name="moved out")),
                (
                    "resident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="stays",
                        to="facility.resident",
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="stays",
                        to="facility.room",
                    ),
                ),
            ],
            options={
                "ordering": ("start",),
            },
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "given_by",
                    models.CharField(
                        help_text="The resident, or who may act for them.", max_length=150
                    ),
                ),
                ("start", models.DateTimeField(verbose_name="from")),
                ("end", models.DateTimeField(blank=True, null=True, verbose_name="until")),
                (
                    "clear_viewing",
                    models.BooleanField(
                        default=False, verbose_name="also to unmasked viewing by a supervisor"
                    ),
                ),
                (
                    "recorded_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "stay",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consents",
                        to="facility.stay",
                    ),
                ),
            ],
            options={
                "ordering": ("start", "pk"),
            },
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "members",
                    models.ManyToManyField(
                        blank=True, related_name="units", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ("name",),
            },
        ),
        migrations.AddField(
            model_name="room",
            name="unit",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rooms",
                to="facility.unit",
            ),
        ),
        migrations.CreateModel(
            name="Zone",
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
                        choices=[("walk", "Walking zone"), ("rest", "Rest zone")], max_length=4
                    ),
                ),
                ("polygon", models.JSONField()),
                ("holes", models.JSONField(default=list)),
                ("rejected", models.BooleanField(default=False)),
                ("learned_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "camera",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="zones",
                        to="facility.camera",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PrivacyPause",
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
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pauses",
                        to="facility.room",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["room", "end"], name="facility_pr_room_id_7a6567_idx")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="room",
            constraint=models.UniqueConstraint(fields=("unit", "name"), name="one_room_a_name"),
        ),
    ]
