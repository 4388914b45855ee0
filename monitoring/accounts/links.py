"""Links that work once: to create the first admin, or to enter the demo."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from monitoring.accounts.models import Role, SignInLink, User

LIFETIME = timedelta(days=1)


class FirstAdminForm(UserCreationForm):
    class Meta:
        model = User
        fields = ("first_name", "last_name", "username")


def issue_link(user: User | None) -> str:
    token = secrets.token_urlsafe(24)
    SignInLink.objects.filter(user=user).delete()
    SignInLink.objects.create(digest=digest(token), user=user, expires=timezone.now() + LIFETIME)
    return token


@login_not_required
@transaction.atomic
def follow_link(request: HttpRequest, token: str) -> HttpResponse:
    unused = SignInLink.objects.select_for_update().filter(expires__gt=timezone.now())
    link = unused.filter(digest=digest(token)).first()
    if not link or (not link.user and User.objects.exists()):
        return render(request, "accounts/link_spent.html", status=404)
    user = link.user
    if not user:
        form = FirstAdminForm(request.POST or None, instance=User(role=Role.ADMIN))
        if not form.is_valid():
            page = {
                "title": "Welcome to Wardlight",
                "intro": "Create the first admin, who sets up the home and adds everyone else.",
                "submit": "Create admin",
            }
            return render(request, "form.html", {"form": form, **page})
        user = form.save()
    link.delete()
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    return redirect("board" if link.user else "setup")


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
