from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "process",
                    models.CharField(
                        choices=[
                            ("alerts", "Alert worker"),
                            ("beat", "Scheduler"),
                            ("live", "Live worker"),
                            ("video", "Video worker"),
                            ("recorder", "Recorder"),
                        ],
                        max_length=8,
                    ),
                ),
                ("host", models.CharField(max_length=255)),
                ("pid", models.PositiveIntegerField()),
                ("at", models.DateTimeField()),
            ],
        ),
    ]
