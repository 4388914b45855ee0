"""Channel forms. An address is only ever typed in: no form gives a saved one back."""

from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from django import forms
from django.core.validators import RegexValidator

from activities.models import Alert, AlertChannel
from activities.models.alerts import every_kind
from activities.services.alerts import transport

KEPT_SECRET = "It is never shown again."


class ChannelForm(forms.ModelForm):
    kinds = forms.MultipleChoiceField(
        label="Alerts that it carries",
        choices=[(kind, Alert.Kind(kind).label) for kind in every_kind()],
        initial=every_kind(),
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = AlertChannel
        fields = ("name", "after_minutes", "kinds", "units", "active")
        widgets = {"units": forms.CheckboxSelectMultiple}


class AddressForm(ChannelForm):
    """Any service, by its Apprise address."""

    title = "another service"
    service = ""
    field_order = ["name", "url"]
    url = forms.CharField(
        label="Apprise address",
        max_length=2000,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
        help_text=f"Such as ntfys://host/topic or pover://user@token. {KEPT_SECRET}",
    )

    def address(self, given: dict[str, Any]) -> str:
        return given["url"]

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        self.instance.address, self.instance.problem = self.address(self.cleaned_data), ""
        self.instance.last_sent = None
        if not (known_as := transport.service_name(self.instance.address)):
            raise forms.ValidationError(
                "Apprise cannot use this address. Give one address, and check its service's name, "
                "host and token."
            )
        self.instance.service = self.service or known_as


class WebhookForm(AddressForm):
    title = "a webhook"
    service = "Webhook"
    url = forms.CharField(
        label="Webhook address",
        max_length=2000,
        widget=forms.URLInput({"autocomplete": "off"}),
        validators=[
            RegexValidator(r"(?i)^https?://[^\s/]+\S*$", "Start it with https:// or http://.")
        ],
        help_text=f"It is sent a JSON POST with “title”, “message” and “type”. {KEPT_SECRET}",
    )

    def address(self, given: dict[str, Any]) -> str:
        try:
            url = urlsplit(given["url"])
        except ValueError:
            raise forms.ValidationError("The webhook's host is not a valid one.") from None
        # Apprise reads a query as its own options, and passes on only those marked with a minus.
        pairs = parse_qsl(url.query, keep_blank_values=True)
        query = urlencode([(f"-{name}", value) for name, value in pairs], quote_via=quote)
        return url._replace(
            scheme="jsons" if url.scheme == "https" else "json", query=query, fragment=""
        ).geturl()


class EmailForm(AddressForm):
    title = "email"
    service = "Email"
    field_order = ["name", "to", "sender", "host", "security", "port", "user", "password"]
    url = None  # type: ignore[assignment]
    # One recipient, or retrying for one that was refused would repeat it to the others.
    to = forms.EmailField(label="Send to", help_text="One person, or a mailing list.")
    sender = forms.EmailField(label="Send from")
    host = forms.RegexField(
        r"^[\w.-]+$",
        label="Mail server",
        max_length=253,
        strip=True,
        error_messages={"invalid": "Give only its name, such as smtp.example.org."},
    )
    security = forms.ChoiceField(
        choices=[("starttls", "STARTTLS"), ("ssl", "TLS"), ("insecure", "None")]
    )
    port = forms.IntegerField(
        min_value=1, max_value=65_535, required=False, help_text="Leave empty for the usual one."
    )
    user = forms.CharField(label="User name", max_length=254, required=False)
    password = forms.CharField(
        max_length=500,
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=KEPT_SECRET,
    )

    def address(self, given: dict[str, Any]) -> str:
        if bool(given["user"]) != bool(given["password"]):
            raise forms.ValidationError("Give both a user name and a password, or neither.")
        options = {
            "smtp": given["host"],
            "mode": given["security"],
            "from": given["sender"],
            "to": given["to"],
            "user": given["user"],
            "pass": given["password"],
            "format": "text",
        }
        query = urlencode({key: value for key, value in options.items() if value}, quote_via=quote)
        scheme = "mailto" if given["security"] == "insecure" else "mailtos"
        port = f":{given['port']}" if given["port"] else ""
        return f"{scheme}://{given['host']}{port}?{query}"


ADDRESS_FORMS = {"email": EmailForm, "webhook": WebhookForm, "other": AddressForm}
