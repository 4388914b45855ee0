from typing import Any

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import add_never_cache_headers
from django_htmx.http import HttpResponseClientRedirect

from monitoring.accounts import idle
from monitoring.accounts.access import View


class GuardMiddleware(LoginRequiredMiddleware):
    """Everything needs a login, and someone who is not idle, unless its view says otherwise."""

    def process_view(self, request: Any, view_func: View, *arguments: Any) -> Any:  # type: ignore[override]
        request.unattended = getattr(view_func, "works_unattended", False)
        if request.user.is_authenticated:
            request.idle = not idle.seconds_left(request)
            if request.unattended:
                idle.keep_session(request)
            elif request.idle:
                request.user = AnonymousUser()  # For the API too, which has its own guard.
            else:
                request.is_activity = not idle.is_background(request)
        return super().process_view(request, view_func, *arguments)

    def handle_no_permission(self, request: Any, view_func: View) -> Any:
        if request.method == "POST":
            messages.warning(request, "That was not saved. Sign in, and do it again.")
            if not request.htmx:  # Its own address may take nothing but a POST.
                return redirect_to_login(request.headers.get("Referer", "/"))
        if not request.htmx:
            return super().handle_no_permission(request, view_func)
        if idle.is_background(request):
            # Not a redirect: a board that slipped away to the sign-in page would fall silent.
            return HttpResponse(status=401)
        back = request.htmx.current_url_abs_path or "/"
        return HttpResponseClientRedirect(redirect_to_login(back).url)

    def process_response(self, request: Any, response: HttpResponseBase) -> HttpResponseBase:
        if getattr(request, "is_activity", False) and request.user.is_authenticated:
            idle.note_activity(request, response)
        if not response.has_header("Cache-Control"):
            add_never_cache_headers(response)  # Or "Back" would show a page after signing out.
        return response
