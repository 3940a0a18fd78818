from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts.access import find, visible
from webapp.accounts.audit import Subject
from webapp.accounts.auditing import ADDING, Act, AuditedView, Entries
from webapp.accounts.models import Action
from webapp.analysis.models import Flag
from webapp.core.api.fields import body
from webapp.footage import announce
from webapp.footage.recordings.lookups import recording_for
from webapp.review import corrections, storyboards, verdicts
from webapp.review.comments import CommentSerializer, latest_text
from webapp.review.filters import FlagFilter
from webapp.review.models import Scene
from webapp.review.serializers import (
    CaptionSerializer,
    CorrectionSerializer,
    FlagSerializer,
    SceneSerializer,
    VerdictSerializer,
    described_flags,
)


def flag_for(request: Request, pk: int) -> Flag:
    return find(request, described_flags(), pk)


class Flags(generics.GenericAPIView):
    serializer_class = FlagSerializer

    def get_queryset(self) -> QuerySet[Flag]:
        return visible(self.request.user, described_flags().order_by("id"))


class FlagList(Flags, generics.ListAPIView):
    """Flags. The review queue is `?alert=true&status=open&order=serious`."""

    filterset_class = FlagFilter

    def get_queryset(self) -> QuerySet[Flag]:
        return super().get_queryset() & Flag.objects.shown()


class FlagDetail(Flags, generics.RetrieveAPIView):
    """A flag, with its evidence and its verdict. One that is no longer raised has `current` false."""


COMMENTING = Act(Action.CHANGED, "comment added", has_form=False)


class VerdictView(AuditedView):
    audited = {"POST": Act(Action.JUDGED), "DELETE": Act(Action.JUDGED, "undone")}

    @extend_schema(request=VerdictSerializer, responses=FlagSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Confirm, dismiss or reopen a flag. A `note` that differs from the latest comment is added as a comment."""
        flag, form = flag_for(request, pk), body(request, VerdictSerializer)
        # A program that sends back the verdict that it read must not become the author of another's words.
        text = "" if (note := form.pop("note", "")) == latest_text(flag) else note
        self.acts = [Act(Action.JUDGED, f"status: {form['status']}", has_form=False)] if "status" in form else []
        self.acts += [COMMENTING] if text else []
        return Response(FlagSerializer(verdicts.give(flag, str(request.user), text=text, **form)).data)

    @extend_schema(responses={200: FlagSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """Undo the caller's latest verdict or comment, unless somebody else has judged the flag since."""
        flag, verdict, comment = verdicts.undo(flag_for(request, pk), str(request.user))
        self.acts = [self.audited["DELETE"]] if verdict else []
        self.acts += [Act(Action.CHANGED, "comment removed")] if comment else []
        return Response(FlagSerializer(flag).data)

    def entries(self, act: Act, subjects: list[Subject], response: Any) -> Entries:
        for done in self.acts:
            yield from super().entries(done, subjects, response)


class CommentList(AuditedView):
    audited = {"POST": COMMENTING}

    @extend_schema(request=CommentSerializer, responses={201: FlagSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a comment, and get the flag with all of its comments. The verdict stays as it is, with its author."""
        flag = verdicts.give(flag_for(request, pk), str(request.user), **body(request, CommentSerializer))
        return Response(FlagSerializer(flag).data, 201)


class CorrectionList(AuditedView):
    audited = ADDING

    @extend_schema(responses=CorrectionSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The labels that people have corrected."""
        return Response(CorrectionSerializer(recording_for(request, pk).corrections.order_by("t"), many=True).data)

    @extend_schema(request=CorrectionSerializer, responses={201: CorrectionSerializer})
    @transaction.atomic
    def post(self, request: Request, pk: int) -> Response:
        """Correct the label of a track's reading nearest to `t`."""
        recording = recording_for(request, pk)
        correction = corrections.correct(recording, str(request.user), **body(request, CorrectionSerializer))
        storyboards.recount(recording, correction.t)
        return Response(CorrectionSerializer(correction).data, 201)


class CorrectionDetail(AuditedView):
    audited = {"DELETE": Act(Action.CHANGED, "corrections removed")}

    @extend_schema(responses={204: None})
    @transaction.atomic
    def delete(self, request: Request, pk: int, correction: int) -> Response:
        """Go back to the model's label."""
        found = find(request, recording_for(request, pk).corrections.all(), correction)
        found.delete()
        storyboards.recount(found.recording, found.t)
        announce.corrections_changed(found.recording)
        return Response(status=204)


class StoryboardView(AuditedView):
    audited = ADDING

    @extend_schema(responses=SceneSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The frames that tell the recording's story."""
        return Response(SceneSerializer(storyboards.scenes_of(recording_for(request, pk)), many=True).data)

    @extend_schema(request=SceneSerializer, responses={201: SceneSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a frame."""
        scene = storyboards.add(recording_for(request, pk), **body(request, SceneSerializer))
        return Response(SceneSerializer(scene).data, 201)


class StoryboardReset(AuditedView):
    audited = {"POST": Act(Action.CHANGED, "storyboard reset", has_form=False)}

    @extend_schema(request=None, responses=SceneSerializer(many=True))
    def post(self, request: Request, pk: int) -> Response:
        """Drop every edit."""
        recording = recording_for(request, pk)
        storyboards.reset(recording)
        return Response(SceneSerializer(storyboards.scenes_of(recording), many=True).data)


class SceneDetail(AuditedView):
    audited = {"PATCH": Act(Action.CHANGED, "storyboard"), "DELETE": Act(Action.CHANGED, "storyboard removed")}

    def scene(self, pk: int, scene: int) -> Scene:
        return find(self.request, storyboards.scenes_of(recording_for(self.request, pk)), scene)

    @extend_schema(request=CaptionSerializer, responses=SceneSerializer)
    @transaction.atomic
    def patch(self, request: Request, pk: int, scene: int) -> Response:
        """Change a caption."""
        changed = storyboards.edit(self.scene(pk, scene), **body(request, CaptionSerializer))
        return Response(SceneSerializer(changed).data)

    @extend_schema(responses={204: None})
    @transaction.atomic
    def delete(self, request: Request, pk: int, scene: int) -> Response:
        """Drop a frame."""
        storyboards.edit(self.scene(pk, scene), dropped=True)
        return Response(status=204)
