from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.utils import timezone
from rest_framework import serializers

from webapp.accounts.access import VisibleRowField
from webapp.accounts.models import ApiKey, Entry, Role, User
from webapp.core.api.fields import OptionalBooleanField

LONGEST_PASSWORD = 1000
LONGEST_VALIDITY = timedelta(days=36525)
NO_PASSWORD = "A company account has no password in Mien; the sign-in provider keeps it."


def plain_name(name: str) -> str:
    """A person's name as it is stored. It must not pass for a key's or for Mien's own in the audit log."""
    name = User.normalize_username(name).strip()
    if not 0 < len(name) <= 150 or not name.isprintable() or name.endswith(")"):
        raise serializers.ValidationError("A name needs 1 to 150 characters, and cannot end in a bracket.")
    return name


class CallerSerializer(serializers.Serializer):
    name = serializers.CharField(source="__str__")
    role = serializers.ChoiceField(Role.choices)


class SessionSerializer(serializers.Serializer):
    user = CallerSerializer(allow_null=True)
    every_source = serializers.BooleanField(
        source="user.every_source", default=False, help_text="Whether the caller has rights to all sources."
    )
    needs_setup = serializers.BooleanField(help_text="True until the first administrator exists.")
    time_zone = serializers.CharField(help_text="The zone of the cameras' clocks.")
    max_upload_bytes = serializers.IntegerField()
    company_account = serializers.BooleanField(help_text="Whether the caller came by company sign-in.")
    sign_in_provider = serializers.CharField(allow_null=True, help_text="Its name, if company sign-in is set up.")
    sign_in_problem = serializers.CharField(allow_null=True, help_text="Why a company sign-in failed; told once.")


class SignInSerializer(serializers.Serializer):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=LONGEST_PASSWORD, trim_whitespace=False)


class NewPasswordField(serializers.CharField):
    def __init__(self, **options: Any) -> None:
        advice = "At least 8 characters, not all digits, and not a common one."
        super().__init__(max_length=LONGEST_PASSWORD, trim_whitespace=False, help_text=advice, **options)
        self.validators.append(validate_password)


class SetupSerializer(SignInSerializer):
    password = NewPasswordField()
    token = serializers.CharField(help_text="From the link that `mien serve` prints.")

    def validate_username(self, name: str) -> str:
        return plain_name(name)


class NewPasswordSerializer(serializers.Serializer):
    current_password = serializers.CharField(max_length=LONGEST_PASSWORD, trim_whitespace=False)
    password = NewPasswordField()


class RightsSerializer(serializers.ModelSerializer):
    every_source = OptionalBooleanField(
        required=False, help_text="Also those added later. By default, true unless `sources` is sent."
    )
    sources = serializers.ListField(
        child=VisibleRowField(queryset=User.sources.field.related_model.objects.all()),
        max_length=10_000,
        required=False,
        source="source_list",
        help_text="Or else, which.",
    )

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        sources = form.pop("source_list", None)
        if sources is not None:
            form["sources"] = sources
            form.setdefault("every_source", False)
        if form.get("role", getattr(self.instance, "role", None)) == Role.ADMIN:
            if form.get("every_source") is False:
                raise serializers.ValidationError(
                    {"every_source": "An administrator always has access to every source."}
                )
            form["every_source"] = True
        if form.get("every_source"):
            if sources:
                raise serializers.ValidationError({"sources": "Choose some sources or every source, not both."})
            form["sources"] = []
        return form


class PersonSerializer(RightsSerializer):
    password = NewPasswordField(write_only=True)
    active = OptionalBooleanField(source="is_active", required=False, help_text="False suspends the account.")
    last_login = serializers.DateTimeField(read_only=True, allow_null=True)
    company_account = serializers.BooleanField(
        source="is_company_account", read_only=True, help_text="The sign-in provider has its password and its role."
    )

    class Meta:
        model = User
        fields = [
            *("id", "username", "password", "role", "every_source", "sources", "active"),
            *("company_account", "created_at", "last_login"),
        ]
        read_only_fields = ["created_at"]
        extra_kwargs: dict[str, Any] = {"username": {"validators": []}}

    def validate_username(self, name: str) -> str:
        name = plain_name(name)
        if self.instance:
            if name != str(self.instance):
                raise serializers.ValidationError(
                    "A name cannot be changed, because verdicts and the audit log use it."
                )
        elif User.objects.named(name):
            raise serializers.ValidationError("This name is already taken.")
        return name

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        if isinstance(person := self.instance, User) and person.is_company_account:
            if "password" in form:
                raise serializers.ValidationError({"password": NO_PASSWORD})
            if form.pop("role", person.role) != person.role:
                raise serializers.ValidationError({"role": "The sign-in provider sets the role of a company account."})
        if "password" in form:
            form["password"] = make_password(form["password"])
        return super().validate(form)


class KeySerializer(RightsSerializer):
    last_used_at = serializers.DateTimeField(read_only=True, allow_null=True, help_text="To within ten minutes.")

    class Meta:
        model = ApiKey
        fields = [
            *("id", "name", "role", "every_source", "sources", "expires_at"),
            *("made_by", "created_at", "last_used_at"),
        ]
        read_only_fields = ["made_by", "created_at"]

    def validate_expires_at(self, moment: datetime | None) -> datetime | None:
        is_new = moment != getattr(self.instance, "expires_at", None)
        if moment and is_new and not timedelta() < moment - timezone.now() < LONGEST_VALIDITY:
            raise serializers.ValidationError("Choose a time in the next 100 years, or leave it empty.")
        return moment


class NewKeySerializer(KeySerializer):
    secret = serializers.CharField(read_only=True, help_text="Shown this once: Mien keeps only its hash.")

    class Meta(KeySerializer.Meta):
        fields = [*KeySerializer.Meta.fields, "secret"]


class EntrySerializer(serializers.ModelSerializer):
    class Meta:
        model = Entry
        fields = ["id", "at", "actor", "address", "action", "kind", "subject", "subject_id", "detail"]
        read_only_fields = fields
