from collections.abc import Mapping
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied

from emotions.media.corrections import RATES
from webapp.accounts.access import has_role
from webapp.accounts.models import Role
from webapp.cameras import addresses, cameras, folders
from webapp.cameras.serializers import (
    AddressField,
    CameraSerializer,
    FolderField,
    FolderSerializer,
    with_stored_password,
)
from webapp.cameras.sources.counts import with_counts
from webapp.core.api.fields import Number
from webapp.footage.sources import groups
from webapp.footage.sources.models import Source
from webapp.footage.sources.naming import require_free


class SourceListSerializer(serializers.ListSerializer):
    def to_representation(self, data: Any) -> list:
        return super().to_representation(with_counts(data))


class SourceSerializer(serializers.ModelSerializer):
    sensitivity = Number(min_value=0, max_value=1, required=False, help_text="Raising it flags fainter expressions.")
    reach = Number(min_value=1, max_value=50, required=False, help_text="How far neighbours stand, in face widths.")
    stretch = Number(min_value=0.5, max_value=2, required=False, allow_null=True, help_text="Times the width.")
    frame_rate = Number(
        min_value=RATES[0], max_value=RATES[1], required=False, allow_null=True, help_text="Of raw streams with none."
    )
    ignored_zones = serializers.ListField(
        child=serializers.ListField(
            child=serializers.ListField(child=Number(min_value=0, max_value=1), min_length=2, max_length=2),
            min_length=3,
            max_length=200,
        ),
        max_length=50,
        required=False,
        help_text="Polygons, in fractions of the frame's width and height, whose faces count for no flag or timeline.",
    )
    recordings = serializers.IntegerField(source="recording_count", read_only=True)
    open_alerts = serializers.IntegerField(read_only=True)
    updating = serializers.IntegerField(read_only=True, help_text="Recordings whose flags await new settings.")
    earlier_method = serializers.IntegerField(
        read_only=True, help_text="Recordings that an earlier method read, whose flags new settings leave alone."
    )
    latest_recording = serializers.IntegerField(read_only=True, allow_null=True)
    stream_url = AddressField(
        required=False,
        allow_blank=True,
        help_text="An RTSP or HTTP MJPEG address to watch, or empty. Replies hold *** in place of its password.",
    )
    camera = CameraSerializer(read_only=True, allow_null=True)
    watched_folder = FolderField(
        required=False, allow_blank=True, help_text="A folder on the server whose files are taken in, or empty."
    )
    folder = FolderSerializer(read_only=True, allow_null=True)

    class Meta:
        model = Source
        list_serializer_class = SourceListSerializer
        fields = [
            *("id", "name", "group", "external_id", "sensitivity", "group_size", "reach", "ignored_zones"),
            *("clock_offset", "date_order", "turn", "stretch", "frame_rate"),
            *("recordings", "open_alerts", "updating", "earlier_method", "latest_recording"),
            *("stream_url", "camera", "watched_folder", "folder"),
        ]

    @property
    def is_for_admin(self) -> bool:
        return "request" in self.context and has_role(self.context["request"].user, Role.ADMIN)

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if not self.is_for_admin and isinstance(data, Mapping) and {"stream_url", "watched_folder"} & data.keys():
            raise PermissionDenied(f"Setting a camera or a folder needs the {Role.ADMIN} role.")
        return super().to_internal_value(data)

    def to_representation(self, source: Source) -> dict[str, Any]:
        if not self.parent:
            with_counts([source])
        camera, folder = getattr(source, "camera", None), getattr(source, "folder", None)
        hide = addresses.masked if self.is_for_admin else addresses.host_only
        return {
            **super().to_representation(source),
            "stream_url": hide(camera.url) if camera else "",
            "watched_folder": folder.path if folder else "",
        }

    def save(self, **more: Any) -> Source:
        url, path = (self.validated_data.pop(name, None) for name in ("stream_url", "watched_folder"))
        if "name" in self.validated_data:
            require_free(self.validated_data["name"], self.instance)
        if "group" in self.validated_data:
            more["group"] = groups.as_known(self.validated_data["group"], self.instance)
        source = super().save(**more)
        if url is not None:
            cameras.set_address(source, with_stored_password(url, getattr(source, "camera", None)))
        if path is not None:
            folders.set_path(source, path)
        return source


class EffectSerializer(serializers.Serializer):
    removed = serializers.IntegerField(help_text="Open alerts that would no longer be raised.")
    unchecked = serializers.IntegerField(help_text="Open alerts that there was no time to try.")
