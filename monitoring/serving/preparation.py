"""What has to be done once, before the processes start."""

from django.conf import settings
from django.core.management import CommandError, call_command
from django.urls import reverse

from monitoring.accounts.links import issue_link
from monitoring.accounts.models import User
from monitoring.serving.certificate import authority_file
from vision.errors import ModelUnavailable
from vision.network import prepare_network


def prepare() -> None:
    try:
        prepare_network()
    except ModelUnavailable as error:
        raise CommandError(error) from error
    call_command("migrate", verbosity=0, skip_checks=True)


def link_for(user: User | None) -> str:
    return settings.SITE_URL + reverse("sign-in-link", args=[issue_link(user)])


def greeting() -> str:
    lines = [f"Wardlight is at {settings.SITE_URL}", f"Its data is in {settings.DATA_DIR}"]
    if settings.USES_HTTPS and authority_file().exists():
        lines.append(f"For tablets to trust it, install {authority_file()} on them")
    if not User.objects.exists():
        lines.append(f"Create the first admin (the link works once): {link_for(None)}")
    return "\n".join(lines)
