from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from activities.services.footage.disk import disk

SMALL_BYTES = 2_000_000


class UploadLimit(MiddlewareMixin):
    """Refuses a large request before any of it reaches the disk. It must precede the CSRF check."""

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        length = request.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) <= SMALL_BYTES:
            return None
        from vision.video.opening import MAX_BYTES

        # The API is exempt from that check, and reads nothing until it has seen a token.
        if not request.user.is_authenticated and not getattr(view, "csrf_exempt", False):
            return _refusal("Sign in again, then send it again.", 401)
        if int(length) > MAX_BYTES:
            return _refusal(f"A file may be {MAX_BYTES // 10**9} GB at most.", 413)
        if not disk().has_room_for(int(length)):
            return _refusal("The disk has no room for it.", 413)
        return None


def _refusal(cause: str, status: int) -> HttpResponse:
    return HttpResponse(cause, content_type="text/plain", status=status)
