"""Who is asking, and whether they may."""

import secrets
from datetime import timedelta
from typing import Any

from django.utils import timezone
from rest_framework import authentication, exceptions, permissions

from activities.models import ApiToken
from monitoring.accounts.links import digest
from monitoring.accounts.models import Role, User

PREFIX = "wl_"
NOTE_USE_EVERY = timedelta(minutes=1)


def issue_token(token: ApiToken) -> str:
    """Saves the token, and returns its secret, which cannot be had again."""
    secret = PREFIX + secrets.token_urlsafe(32)
    token.digest = digest(secret)
    token.save()
    return secret


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        known = ApiToken.objects.filter(digest=digest(key), user__is_active=True)
        if not (token := known.select_related("user").first()):
            raise exceptions.AuthenticationFailed("This token is unknown, or was revoked.")
        now = timezone.now()
        if not token.last_used or now - token.last_used > NOTE_USE_EVERY:
            known.update(last_used=now)
        return token.user, token


class MayUse(permissions.BasePermission):
    """Anyone with a token reads. Writing takes the view's `role`, as its page does."""

    message = "This token may only read, or its user lacks the role."

    def has_permission(self, request: Any, view: Any) -> bool:
        if not request.auth:
            return False
        if request.method in permissions.SAFE_METHODS:
            return True
        return not request.auth.read_only and request.user.has_role(
            getattr(view, "role", Role.ADMIN)
        )
