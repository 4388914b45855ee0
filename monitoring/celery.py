"""The Celery application. Queues: `video` (long jobs), `live` (streams), `alerts` (short jobs)."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "monitoring.settings")

os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # They would import every view.

QUEUES = ("video", "live", "alerts")

app = Celery("wardlight")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["activities", "monitoring"])

# Task name: seconds between runs. Each finds what is due in the database, so a run may be lost.
PERIODIC = {
    "activities.tasks.retention.expire_footage": 600,
    "monitoring.tasks.purge_broker": 60,
    "activities.tasks.alerts.tend_alerts": 2,
    "activities.tasks.alerts.check_causes": 10,
    "activities.tasks.alerts.renew_board": 15,
    "activities.tasks.footage.sweep_jobs": 5,
    "activities.tasks.footage.tidy_footage": 60,
    "activities.tasks.setup.sweep_object_trials": 60,
}
LONG = ("activities.tasks.retention.expire_footage",)
app.conf.task_routes = {task: {"queue": "alerts"} for task in PERIODIC if task not in LONG}
app.conf.beat_schedule = {
    task: {"task": task, "schedule": seconds, "options": {"expires": max(seconds, 10)}}
    for task, seconds in PERIODIC.items()
}
