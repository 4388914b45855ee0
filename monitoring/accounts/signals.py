from typing import Any

from axes.signals import user_locked_out
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest

from monitoring.accounts import idle
from monitoring.accounts.log import Action, record
from monitoring.accounts.models import User


@receiver(user_logged_in)
def note_sign_in(request: HttpRequest, user: User, **_: Any) -> None:
    idle.begin(request)
    record(user, Action.SIGN_IN, "Signed in")


@receiver(user_locked_out)
def note_lockout(username: str | None, ip_address: str | None, **_: Any) -> None:
    # What was typed as an unknown name is often a password, so it is not logged.
    if user := User.objects.filter(username=username or "").first():
        record(None, Action.CHANGE, f"Locked out {user} at {ip_address} for wrong passwords")
