"""Idle logout. An idle session lives on, but only for views marked `unattended`.

The last activity is kept in a signed cookie. In the session it would cost a write for each tap,
and that write could undo another request's.
"""

import time

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase

COOKIE = "last_active"
SIGNED_IN = "signed_in_at"


def begin(request: HttpRequest) -> None:
    request.session[SIGNED_IN] = time.time()


def seconds_left(request: HttpRequest) -> float:
    signed_in = request.session.get(SIGNED_IN, 0)
    last_active = request.get_signed_cookie(COOKIE, None, _salt(request)) or signed_in
    return max(0, float(last_active) + settings.IDLE_SECONDS - time.time())


def note_activity(request: HttpRequest, response: HttpResponseBase) -> None:
    response.set_signed_cookie(
        COOKIE,
        str(time.time()),
        _salt(request),
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )


def is_background(request: HttpRequest) -> bool:
    """Polls, pictures and whatever else a page fetches with nobody at it."""
    wants_page = request.headers.get("Accept", "text/html").startswith("text/html")
    return request.method in ("GET", "HEAD") and ("HX-Request" in request.headers or not wants_page)


def keep_session(request: HttpRequest) -> None:
    """Saving once a day restarts the session's life, so a board on the wall never expires."""
    today = int(time.time() // 86_400)
    if request.session.get("renewed_on", request.session.get(SIGNED_IN, 0) // 86_400) != today:
        request.session["renewed_on"] = today


def _salt(request: HttpRequest) -> str:
    return f"{request.user.pk}:{request.session.get(SIGNED_IN)}"
