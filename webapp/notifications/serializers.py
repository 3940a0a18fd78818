from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from rest_framework import serializers

from webapp.core.api.counting import count_of
from webapp.core.api.fields import Number, OptionalBooleanField
from webapp.footage.sources.choosing import SourceField
from webapp.notifications import addresses, tasks
from webapp.notifications.models import Delivery, DeliveryStatus, FlagEvent, Rule, Target, TargetKind, Topic

MOST_RULES = 50
UNKNOWN_EVENT = "“{input}” is not an event; choose raised, updated, ended or judged."


def described_targets() -> QuerySet[Target]:
    """Targets with all that TargetSerializer reads."""
    deliveries = Delivery.objects.filter(target=OuterRef("pk"))
    at_this_address = Q(created_at__gte=Coalesce(OuterRef("url_changed_at"), "created_at"))
    tried = deliveries.filter(at_this_address | Q(status=DeliveryStatus.WAITING), tries__gt=0).order_by("-pk")
    return Target.objects.prefetch_related("rules__sources").annotate(
        waiting=count_of(deliveries.filter(status=DeliveryStatus.WAITING)),
        last_status=Subquery(tried.values("status")[:1]),
    )


def time_of_day() -> serializers.Field:
    """OpenAPI's `time` format would promise an offset."""
    return serializers.RegexField(
        r"^([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?$",
        required=False,
        allow_null=True,
        error_messages={"invalid": "Write the time as 22:00."},
        help_text="Such as 22:00, in the server's time zone. Null for the whole day.",
    )


class RuleSerializer(serializers.ModelSerializer):
    every_source = OptionalBooleanField(required=False, help_text="By default, true unless `sources` names some.")
    sources = serializers.ListField(child=SourceField(), source="source_list", required=False, max_length=5000)
    kinds = serializers.ListField(
        child=serializers.ChoiceField(Topic.choices),
        required=False,
        min_length=1,
        max_length=len(Topic),
        error_messages={"min_length": "A rule needs at least one kind."},
        help_text="By default, the alerts on groups and silent cameras.",
    )
    events = serializers.ListField(
        child=serializers.ChoiceField(FlagEvent.choices, error_messages={"invalid_choice": UNKNOWN_EVENT}),
        required=False,
        min_length=1,
        max_length=len(FlagEvent),
        error_messages={"min_length": "A rule needs at least one event."},
        help_text="What is sent of a flag's life. By default, `raised`.",
    )
    min_strength = Number(min_value=0, max_value=1, required=False)
    days = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=7),
        required=False,
        min_length=1,
        max_length=7,
        error_messages={"min_length": "A rule needs at least one day."},
        help_text="1 is Monday.",
    )
    from_time = time_of_day()
    until_time = time_of_day()
    quiet_seconds = serializers.IntegerField(
        min_value=0, max_value=86_400, required=False, help_text="No like message from the same source for this long."
    )

    class Meta:
        model = Rule
        fields = [
            *("every_source", "sources", "kinds", "events", "min_strength"),
            *("days", "from_time", "until_time", "quiet_seconds", "picture"),
        ]

    def validate(self, rule: dict[str, Any]) -> dict[str, Any]:
        if (rule.get("from_time") is None) != (rule.get("until_time") is None):
            raise serializers.ValidationError("Give both from_time and until_time, or neither.")
        if rule.setdefault("every_source", not rule.get("source_list")) and rule.get("source_list"):
            raise serializers.ValidationError("Choose some sources or every source, not both.")
        return rule


class TargetSerializer(serializers.ModelSerializer):
    name = serializers.CharField(max_length=200, required=False, allow_blank=True, help_text="By default, the host.")
    url = serializers.CharField(
        max_length=2000, help_text="A web, MQTT or Apprise address. Replies hide its passwords."
    )
    kind = serializers.ChoiceField(TargetKind.choices, read_only=True)
    enabled = serializers.BooleanField(default=True, help_text="While it is off, nothing is sent or stored for it.")
    secret = serializers.CharField(read_only=True, help_text="What a webhook's messages are signed with.")
    rules = RuleSerializer(
        many=True,
        required=False,
        max_length=MOST_RULES,  # type: ignore[call-arg]
        help_text="They replace the earlier ones. With none, it gets the default rule.",
    )
    waiting = serializers.IntegerField(read_only=True, help_text="Messages that are not delivered yet.")
    last_status = serializers.ChoiceField(
        DeliveryStatus.choices, read_only=True, allow_null=True, help_text="Of the latest message that was tried."
    )

    class Meta:
        model = Target
        read_only_fields = ["connection_error", "created_at", "url_changed_at"]
        fields = [
            "id",
            "name",
            "url",
            "kind",
            "secret",
            "enabled",
            "rules",
            "waiting",
            "last_status",
            *read_only_fields,
        ]

    def to_representation(self, target: Target) -> dict[str, Any]:
        return {**super().to_representation(target), "url": target.address}

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        # A client that sends back what it was given must not replace the passwords with their masks.
        if self.instance and form.get("url") == self.instance.address:
            del form["url"]
        name = form.pop("name", "")
        try:
            form |= addresses.examine(form["url"]) if "url" in form else {}
        except serializers.ValidationError as error:
            raise serializers.ValidationError({"url": error.detail}) from None
        site = self.context["request"].build_absolute_uri("/").rstrip("/")
        return {**form, "name": name or (self.instance.name if self.instance else form["name"]), "site": site}

    def create(self, form: dict[str, Any]) -> Target:
        return self.update(Target(), {"rules": [], **form})

    @transaction.atomic
    def update(self, target: Target, form: dict[str, Any]) -> Target:
        rules = form.pop("rules", None)
        if target.pk and "url" in form:
            target.url_changed_at, target.connection_error = timezone.now(), ""
        super().update(target, form)
        if rules is not None:
            Rule.objects.filter(target=target).delete()
            for rule in rules or [{}]:
                sources = rule.pop("source_list", [])
                Rule.objects.create(target=target, **rule).sources.set(sources)
        tasks.schedule(target.deliveries.all())
        tasks.keep_connected(target.pk)
        return described_targets().get(pk=target.pk)


class AttemptSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    seconds = serializers.FloatField()
    error = serializers.CharField(allow_null=True)


class DeliverySerializer(serializers.ModelSerializer):
    webhook = serializers.IntegerField(source="target_id")
    type = serializers.CharField(source="message.type")
    sentence = serializers.CharField(source="message.data.sentence")
    source_name = serializers.CharField(source="message.data.source_name", allow_null=True)
    attempts = AttemptSerializer(many=True, help_text="The latest tries.")
    delivered_at = serializers.DateTimeField(allow_null=True)

    class Meta:
        model = Delivery
        fields = [
            *("id", "message_id", "webhook", "type", "sentence", "source", "source_name", "recording", "flag"),
            *("status", "tries", "attempts", "created_at", "due_at", "delivered_at"),
        ]
