from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from activities.models import Alert, AlertChannel
from activities.services.alerts import transport
from activities.ward.channel_forms import ADDRESS_FORMS, ChannelForm
from monitoring.accounts import log
from monitoring.accounts.access import Request, requires
from monitoring.accounts.models import Role
from monitoring.facility.models import Unit
from monitoring.facility.views.pages import posted


@requires(Role.ADMIN)
def channels(request: Request) -> HttpResponse:
    listed = AlertChannel.objects.prefetch_related("units")
    for_falls = [each for each in listed if each.active and Alert.Kind.FALL in each.kinds]
    unserved = [
        unit for unit in Unit.objects.all() if not any(each.serves(unit.pk) for each in for_falls)
    ]
    return render(request, "ward/channels.html", {"channels": listed, "unserved": unserved})


@sensitive_post_parameters()
@requires(Role.ADMIN)
def edit_channel(request: Request, pk: int | None = None) -> HttpResponse:
    """`?via=` asks for an address too. Without it, a saved channel keeps the one that it has."""
    channel = get_object_or_404(AlertChannel, pk=pk) if pk is not None else None
    addressed = ADDRESS_FORMS.get(
        request.GET.get("via", ""), None if channel else ADDRESS_FORMS["email"]
    )
    title = f"Change “{channel}”" if channel else f"Send alerts to {addressed and addressed.title}"
    form = (addressed or ChannelForm)(posted(request), instance=channel)
    if form.is_valid():
        saved = form.save()
        changed = "address and settings" if addressed else "settings"
        log.record(request.user, log.Action.CHANGE, f"Set the {changed} of the channel “{saved}”")
        messages.success(request, f"Saved “{saved}”. Send it a test to be sure that it works.")
        return redirect("alert-channels")
    context = {"title": title, "form": form, "channel": channel, "back": reverse("alert-channels")}
    return render(request, "ward/channel.html", context)


@require_POST
@requires(Role.ADMIN)
def try_channel(request: Request, pk: int) -> HttpResponse:
    channel = get_object_or_404(AlertChannel, pk=pk)
    if problem := transport.send_test(channel, request.user):
        messages.error(request, f"The test did not reach “{channel}”. {problem}")
    else:
        messages.success(request, f"“{channel}” accepted the test. Check that it arrived.")
    return redirect("alert-channels")


@require_POST
@requires(Role.ADMIN)
def delete_channel(request: Request, pk: int) -> HttpResponse:
    channel = get_object_or_404(AlertChannel, pk=pk)
    channel.delete()
    log.record(request.user, log.Action.DELETE, f"Deleted the alert channel “{channel}”")
    messages.success(request, f"Deleted “{channel}”.")
    return redirect("alert-channels")
