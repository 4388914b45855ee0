from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csp import csp_override
from django.views.decorators.http import require_POST

from activities.api.tokens import issue_token
from activities.models import ApiToken
from monitoring.accounts import log
from monitoring.accounts.access import Request, requires
from monitoring.accounts.models import Role, User
from monitoring.facility.views.pages import posted


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ("name", "read_only")


def _revocable_by(user: User) -> QuerySet[ApiToken]:
    return (ApiToken.objects if user.is_admin else user.api_tokens).select_related("user")


@requires(Role.SUPERVISOR)
def tokens(request: Request) -> HttpResponse:
    form, secret = TokenForm(posted(request), instance=ApiToken(user=request.user)), ""
    if form.is_valid():
        secret = issue_token(form.instance)
        log.record(request.user, log.Action.CHANGE, f"Made the API token “{form.instance.name}”")
        form = TokenForm()
    page = {"form": form, "secret": secret, "tokens": _revocable_by(request.user).order_by("-pk")}
    return render(request, "api/tokens.html", page)


@requires(Role.SUPERVISOR)
@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    token = get_object_or_404(_revocable_by(request.user), pk=pk)
    token.delete()
    log.record(request.user, log.Action.DELETE, f"Revoked {token.user}’s API token “{token.name}”")
    messages.success(request, f"Revoked “{token.name}”.")
    return redirect("api-tokens")


@csp_override(settings.SECURE_CSP | {"img-src": ["'self'", "data:"]})  # Swagger UI's icons.
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")
