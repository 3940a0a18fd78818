import base64
from typing import Any

from rest_framework import serializers

from emotions.errors import InputError
from webapp.analysis.serializers import CoverageSerializer
from webapp.cameras import addresses, folders
from webapp.cameras.models import Camera, CameraState, WatchedFolder
from webapp.cameras.wall import Moment
from webapp.core.api.fields import LARGEST_ID, box_field, integers

LONGEST_TEXT = 2000
PICTURE = "A JPEG in base64; null in the anonymous view."


class CheckedText(serializers.CharField):
    """The schema states no length, since what is sent back can be longer than what was typed."""

    def check(self, text: str) -> str:
        raise NotImplementedError

    def run_validation(self, data: Any = serializers.empty) -> str:
        text = super().run_validation(data)
        if len(text) > LONGEST_TEXT:
            self.fail("max_length", max_length=LONGEST_TEXT)
        try:
            return text and self.check(text)
        except InputError as error:
            raise serializers.ValidationError(str(error)) from None


class AddressField(CheckedText):
    def check(self, text: str) -> str:
        return addresses.checked(text)


class FolderField(CheckedText):
    def check(self, text: str) -> str:
        return folders.checked(text)


def with_stored_password(url: str, camera: Camera | None) -> str:
    try:
        return url and addresses.unmasked(url, camera.url if camera else "")
    except InputError as error:
        raise serializers.ValidationError({"stream_url": str(error)}) from None


class CameraSerializer(serializers.ModelSerializer):
    state = serializers.ChoiceField(
        CameraState.choices, help_text="`behind`: frames are being dropped. `unwatched`: no worker has it."
    )

    class Meta:
        model = Camera
        fields = ["state", "error", "rate", "dropped", "last_frame_at", "silent", "next_try_at"]


class FolderSerializer(serializers.ModelSerializer):
    class Meta:
        model = WatchedFolder
        fields = ["error", "scanned_at"]


class LiveFaceSerializer(serializers.Serializer):
    track = serializers.IntegerField()
    box = box_field()
    expression = serializers.CharField()
    outline = integers(allow_null=True, help_text="As in readings; given only in the anonymous view.")


class LiveAlertSerializer(serializers.Serializer):
    tracks = integers()
    expression = serializers.CharField()
    sentence = serializers.CharField()


class LiveSecondSerializer(serializers.Serializer):
    ago = serializers.IntegerField(help_text="Seconds.")
    faces = serializers.DictField(child=serializers.FloatField(), help_text="The mean count of each expression.")
    alert = serializers.BooleanField()


class LiveSceneSerializer(serializers.Serializer):
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    faces = LiveFaceSerializer(many=True)
    alerts = LiveAlertSerializer(many=True, help_text="Those that are going on.")
    coverage = CoverageSerializer(allow_null=True, help_text="Of the last ten seconds; null in the first three.")
    timeline = LiveSecondSerializer(many=True, help_text="The last two minutes.")


class LiveViewSerializer(serializers.Serializer):
    """A camera's latest moment. The live sockets send the same."""

    source = serializers.IntegerField(allow_null=True)  # type: ignore[assignment]
    camera = CameraSerializer()
    scene = LiveSceneSerializer(allow_null=True)
    picture = serializers.CharField(allow_null=True, help_text=PICTURE)


def in_base64(picture: bytes | None) -> str | None:
    return base64.b64encode(picture).decode() if picture else None


def live_view(camera: Camera, moment: Moment, anonymous: bool) -> dict[str, Any]:
    """What LiveViewSerializer describes, made directly because it is sent five times a second."""
    scene, picture = moment.scene, moment.picture
    if scene and not anonymous:
        scene = {**scene, "faces": [{**face, "outline": None} for face in scene["faces"]]}
    shown = None if anonymous else in_base64(picture)
    return {"source": camera.pk, "camera": CameraSerializer(camera).data, "scene": scene, "picture": shown}


class TrialSerializer(serializers.Serializer):
    stream_url = AddressField()
    source = serializers.IntegerField(  # type: ignore[assignment]
        min_value=1,
        max_value=LARGEST_ID,
        required=False,
        help_text="Whose stored password stands for `***`.",
    )
    anonymous = serializers.BooleanField(default=False)


class TrialResultSerializer(serializers.Serializer):
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    picture = serializers.CharField(allow_null=True, help_text=PICTURE)
