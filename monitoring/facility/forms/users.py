from typing import Any

from django import forms
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db.models import Q

from monitoring.accounts.models import Role, User
from monitoring.facility.models import Unit


class UserForm(forms.ModelForm):
    """Validate and save it in one transaction: that keeps the last admin."""

    units = forms.ModelMultipleChoiceField(
        Unit.objects.all(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="They see only these. An admin sees every unit.",
    )
    new_password = forms.CharField(
        label="Password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="At least 8 characters, and not a common one. They can change it themselves.",
    )
    field_order = ("first_name", "last_name", "username", "new_password", "role", "units")

    class Meta:
        model = User
        fields = ("first_name", "last_name", "username", "role", "is_active")
        field_classes = {"username": UsernameField}
        labels = {"is_active": "May sign in"}
        widgets = {"role": forms.RadioSelect}
        help_texts = {
            "username": "",
            "role": "Staff answer alerts and record care. Supervisors also keep residents, "
            "consent and plans. Admins also set up cameras and users.",
            "is_active": "Untick when they leave. Their name stays on what they did.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["units"] = list(self.instance.units.all())
            self.initial["role"] = Role.ADMIN if self.instance.is_admin else self.instance.role
            password = self.fields["new_password"]
            password.label, password.required = "New password", False
            password.help_text = "Leave empty to keep the present one."

    def clean_username(self) -> str:
        name = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=name).exclude(pk=self.instance.pk).exists():
            raise ValidationError("Someone has that username already.")
        return name

    def clean_new_password(self) -> str:
        if password := self.cleaned_data["new_password"]:
            validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return password

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if data.get("role") == Role.ADMIN and data.get("is_active"):
            return
        admins = User.objects.filter(Q(role=Role.ADMIN) | Q(is_superuser=True), is_active=True)
        if list(admins.select_for_update().order_by("pk")) == [self.instance]:
            raise ValidationError("This is the only admin. Make someone else an admin first.")
        if data.get("is_active") and not data.get("units") and Unit.objects.exists():
            self.add_error("units", "Choose a unit, or they will see no room and no alert.")

    def save(self, commit: bool = True) -> User:
        user = self.instance
        user.is_superuser &= user.role == Role.ADMIN
        if password := self.cleaned_data["new_password"]:
            user.set_password(password)
        super().save()
        user.units.set(self.cleaned_data["units"])
        return user
