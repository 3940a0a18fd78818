"""What a webhook is sent, for the schema."""

from drf_spectacular.utils import OpenApiCallback, OpenApiResponse, extend_schema
from drf_spectacular.utils import PolymorphicProxySerializer as OneOf
from rest_framework import serializers

from webapp.review.serializers import FlagSerializer


class RaisedFlagSerializer(FlagSerializer):
    link = serializers.URLField()
    picture = serializers.CharField(required=False, help_text="A JPEG file in base64, if a rule asks for one.")
    may_lack = ["picture"]

    class Meta(FlagSerializer.Meta):
        fields = [*FlagSerializer.Meta.fields, "link", "picture"]


class NoticeSerializer(serializers.Serializer):
    sentence = serializers.CharField()
    link = serializers.URLField()
    source = serializers.IntegerField(required=False)  # type: ignore[assignment]
    source_name = serializers.CharField(required=False)
    source_external_id = serializers.CharField(required=False, allow_blank=True)
    may_lack = ["source", "source_name", "source_external_id"]


class WebhookSerializer(serializers.Serializer):
    version = serializers.IntegerField(help_text="Of this format.")
    timestamp = serializers.DateTimeField(help_text="When it was stored. A repeat has the same one.")


class FlagWebhookSerializer(WebhookSerializer):
    type = serializers.RegexField(r"^flag\.(raised|updated|ended|judged)$")
    data = RaisedFlagSerializer()  # type: ignore[assignment]


class NoticeWebhookSerializer(WebhookSerializer):
    type = serializers.RegexField(r"^(camera\.silent|camera\.back|disk\.low|disk\.full|test)$")
    data = NoticeSerializer()  # type: ignore[assignment]


ABOUT = (
    "Signed as Standard Webhooks defines it, in the headers `webhook-id`, `webhook-timestamp` and `webhook-signature`. "
    "It is repeated, with the same `webhook-id`, until it is answered with a status from 200 to 299."
)
CALLBACK = OpenApiCallback(
    "alert",
    "{$request.body#/url}",
    extend_schema(
        description=ABOUT,
        request={"application/json": OneOf("Alert", [FlagWebhookSerializer, NoticeWebhookSerializer], None)},
        responses={"2XX": OpenApiResponse(description="Received.")},
    ),
)
