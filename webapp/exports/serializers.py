from rest_framework import serializers

from webapp.core.api.fields import Seconds, box_field, integers
from webapp.review.clips.serializers import ChosenPersonSerializer, ClipSerializer, ProgressSerializer
from webapp.review.results.serializers import AnonymousQuery


class FlagClipQuery(AnonymousQuery):
    redacted = serializers.BooleanField(default=True, help_text="False shows everybody.")
    labels = serializers.BooleanField(default=False, help_text="Name the expressions of the faces that are clear.")


class StoryboardQuery(AnonymousQuery):
    redacted = serializers.BooleanField(default=False, help_text="Blur all but the faces in open or confirmed alerts.")


class NewClipSerializer(ClipSerializer, AnonymousQuery):
    pass


class ClipExportSerializer(ProgressSerializer):
    id = serializers.IntegerField()


class ClipMomentSerializer(NewClipSerializer):
    t = Seconds()


class PreviewFaceSerializer(serializers.Serializer):
    box = box_field()
    person = ChosenPersonSerializer(help_text="Add this to `people` to choose the face.")
    chosen_by = integers(help_text="The places in `people` of those who are this face.")
    clear = serializers.BooleanField(help_text="A chosen face is not, while it is in doubt.")


class ClipPreviewSerializer(serializers.Serializer):
    t = Seconds()
    picture = serializers.CharField(help_text="A JPEG, as a `data:` address.")
    faces = PreviewFaceSerializer(many=True)
