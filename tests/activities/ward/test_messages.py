import io
import logging
from datetime import timedelta

import pytest
from django.db.models import F

from activities.models import Alert, AlertChannel, Delivery
from activities.services import alerts
from activities.services.alerts import messages, rounds
from monitoring.accounts.models import LogEntry
from tests.support.channels import SECRET, mail_server, webhook_server
from tests.support.site import free_port, wait_for
from tests.support.watching import add_room, ago, fall, tend

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def hook():
    with webhook_server() as server:
        yield server


def channel(name, address, **fields):
    return AlertChannel.objects.create(name=name, address=address, **fields)


def add_by_form(client, via, **fields):
    fields = {"name": via, "after_minutes": 0, "kinds": ["fall"], "active": "on", **fields}
    return client.post(f"/setup/alerts/add/?via={via}", fields)


def pass_minutes(minutes):
    step = timedelta(minutes=minutes)
    Alert.objects.update(
        **{name: F(name) - step for name in ("raised_at", "sounded_at", "taken_at")}
    )
    Delivery.objects.update(due_at=F("due_at") - step, next_try=F("next_try") - step)
    tend()


def sent_to():
    return list(Delivery.objects.exclude(sent_at=None).values_list("channel_name", flat=True))


def test_a_webhook_gets_room_kind_link_and_delay_once_and_no_name(ward, hook, client_of):
    add_by_form(client_of(ward.admin), "webhook", url=f"{hook.url}/a%2Fb/?sig=a%2Bb&format=x")
    fall(ward.camera, start=25)
    tend()
    tend()
    [message] = hook.accepted
    assert hook.paths == [f"/{SECRET}/a%2Fb/?sig=a%2Bb&format=x"]
    assert message["title"] == "Fall: Room 12, Garden"
    assert "learned of it 25 min" in message["message"]
    assert message["message"].endswith(f"/alerts/{Alert.objects.get().pk}/")
    assert not message["attachments"]
    assert "lvarez" not in str(message)


def test_email_arrives_with_an_awkward_password_and_an_awkward_room_name(ward, client_of):
    camera = add_room(ward.unit, "Süd <b>\nBcc: x@example.org")
    with mail_server() as server:
        login = {"user": "ward@example.org", "password": server.password}
        place = {"host": "127.0.0.1", "port": server.port, "security": "insecure"}
        people = {"to": "night+falls@example.org", "sender": "wardlight@example.org"}
        add_by_form(client_of(ward.admin), "email", **login, **place, **people)
        fall(camera)
        tend()
    [mail] = server.mail
    assert (mail["To"], mail["Bcc"]) == ("night+falls@example.org", None)
    assert mail["Subject"] == "Fall: Süd <b> Bcc: x@example.org, Garden"
    assert mail.get_content_type() == "text/plain"
    assert "/alerts/" in mail.get_content()


@pytest.mark.parametrize("status", [500, 302])
def test_a_message_is_retried_until_accepted_and_only_then_marked_sent(
    ward, hook, status, client_of
):
    channel("pager", hook.address + "?optional=yes")
    hook.status = status
    fall(ward.camera)
    tend()
    tend()
    assert (sent_to(), len(hook.paths)) == ([], 1)
    assert str(status) in Delivery.objects.get().problem
    assert "has not got through" in client_of(ward.staff).get("/alerts/now/").text
    hook.status = 200
    pass_minutes(1)
    pass_minutes(1)
    assert (sent_to(), len(hook.accepted)) == (["pager"], 1)


def test_a_message_whose_worker_died_is_sent_by_the_next(ward, hook):
    channel("pager", hook.address)
    fall(ward.camera)
    rounds.raise_urgent(ago(0))
    messages.plan(ago(0))
    Delivery.objects.update(sending=True, attempts=1, next_try=ago(0) + messages.LEASE)
    tend()
    assert not hook.accepted
    pass_minutes(0.25)
    assert len(hook.accepted) == 1


def test_a_send_that_outlasts_its_lease_is_not_doubled(ward, hook, monkeypatch):
    monkeypatch.setattr(messages, "LEASE", timedelta(seconds=0.9))
    channel("pager", hook.address + "?rto=30")
    hook.answering.clear()
    fall(ward.camera)
    [sender] = rounds.tend()
    first_lease = Delivery.objects.get().next_try
    wait_for(lambda: Delivery.objects.get().next_try > first_lease + messages.LEASE)
    assert not messages.dispatch()
    hook.answering.set()
    sender.join()
    assert len(hook.accepted) == 1


def test_a_stuck_channel_holds_up_neither_other_channels_nor_its_own_falls(ward, hook):
    with webhook_server() as stuck:
        stuck.answering.clear()
        channel("stuck", stuck.address + "?rto=30")
        channel("quick", hook.address, kinds=["fall"])
        for number in range(13):
            Alert.objects.create(kind="offline", cause=number, room=ward.room)
            fall(ward.camera)
        senders = rounds.tend()
        fall(add_room(ward.unit, "14"))
        senders += rounds.tend()
        wait_for(lambda: len(hook.accepted) == 14 and len(stuck.paths) == 14 + 2, 20)
        assert not stuck.accepted
        stuck.answering.set()
        for sender in senders:
            sender.join()


def test_an_alert_goes_down_the_list_until_taken_and_again_if_unattended(ward, hook):
    for name, minutes in (("nurse", 0), ("charge", 2), ("director", 6)):
        channel(name, hook.address, after_minutes=minutes)
    fall(ward.camera)
    tend()
    pass_minutes(1.5)
    assert sent_to() == ["nurse"]
    pass_minutes(0.5)
    alerts.take(Alert.objects.get(), ward.staff)
    pass_minutes(4.5)
    assert sent_to() == ["nurse", "charge"]
    pass_minutes(0.5)
    assert "nobody has attended" in hook.accepted[-1]["message"]
    pass_minutes(6)
    assert sent_to() == ["nurse", "charge", "nurse", "charge", "director"]
    pass_minutes(4)
    assert sent_to()[5:] == ["nurse"]


def test_a_channel_hears_only_of_its_units_and_kinds(ward, hook):
    channel("garden", hook.address).units.add(ward.unit)
    channel("harbour", hook.address).units.set(ward.outsider.units.all())
    channel("technician", hook.address, kinds=["offline"])
    channel("retired", hook.address, active=False)
    alerts.raise_test(ward.room, ward.admin)
    tend()
    assert sent_to() == ["garden"]


def test_a_saved_address_is_in_no_page_or_log(ward, client_of, caplog, monkeypatch):
    caplog.set_level("DEBUG")
    # Pytest's own handler also listens to loggers that the console never hears.
    console = logging.StreamHandler(io.StringIO())
    monkeypatch.setattr(logging.root, "handlers", [console])
    client = client_of(ward.admin)
    add_by_form(client, "other", url=f"json://user:{SECRET}@127.0.0.1:{free_port()}/{SECRET}")
    saved = AlertChannel.objects.get()
    event = fall(ward.camera)
    tend()
    edit = f"/setup/alerts/{saved.pk}/"
    shown = client.post(f"{edit}test/", follow=True).text
    assert "could not be reached" in shown
    client.post(edit, {"name": "renamed", "after_minutes": 1, "kinds": ["fall"]})
    assert AlertChannel.objects.get(name="renamed").address == saved.address
    pages = ["/", edit, f"{edit}?via=other", f"{edit}?via=email", event.get_absolute_url()]
    shown += "".join(client.get(page).text for page in pages)
    assert "could not be reached" in console.stream.getvalue()
    assert SECRET not in shown + console.stream.getvalue() + str(list(LogEntry.objects.values()))
    client.post(f"{edit}delete/")
    assert "other" in client.get(Alert.objects.get().get_absolute_url()).text


@pytest.mark.parametrize(
    ("via", "url", "error"),
    [
        ("other", "nonsense://x", "cannot use this address"),
        ("webhook", "ftp://127.0.0.1/", "Start it with"),
        ("webhook", "http://[127.0.0.1/", "not a valid one"),
    ],
)
def test_an_address_that_cannot_work_is_refused(ward, client_of, via, url, error):
    assert error in add_by_form(client_of(ward.admin), via, url=url).text
    assert not AlertChannel.objects.exists()
