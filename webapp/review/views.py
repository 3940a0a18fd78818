from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts.access import find, visible
from webapp.accounts.audit import Subject
from webapp.accounts.auditing import ADDING, Act, AuditedView, Entries
from webapp.accounts.models import Action
from webapp.analysis.models import Flag, FlagStatus
from webapp.core.api.errors import Refusal
from webapp.core.api.fields import body, query
from webapp.footage import announce
from webapp.footage.recordings.lookups import recording_for
from webapp.footage.recordings.models import Recording
from webapp.review import corrections, responders, site_storyboard, storyboards, verdicts
from webapp.review.comments import CommentSerializer, latest_text
from webapp.review.filters import FlagFilter
from webapp.review.models import Scene
from webapp.review.serializers import (
    BulkVerdictResultSerializer,
    BulkVerdictSerializer,
    CaptionSerializer,
    CorrectionSerializer,
    FlagSerializer,
    SceneSerializer,
    SiteStoryboardQuery,
    SiteStoryboardSerializer,
    TakingSerializer,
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


class BulkVerdictView(AuditedView):
    audited = {"POST": Act(Action.JUDGED)}

    @extend_schema(request=BulkVerdictSerializer, responses=BulkVerdictResultSerializer)
    def post(self, request: Request) -> Response:
        """Dismiss several flags, or undo the caller's verdicts on them. One that is refused does not stop the rest."""
        form, by = body(request, BulkVerdictSerializer), str(request.user)
        versions = {seen["id"]: seen["version"] for seen in form["flags"]}
        found = visible(request.user, Flag.objects.only("pk")).in_bulk(versions)
        self.judged, refused = [], []
        self.detail = "undone" if form["action"] == "undo" else f"status: {FlagStatus.DISMISSED}"
        for pk, version in versions.items():
            try:
                if form["action"] == "undo":
                    self.judged.append(verdicts.undo(found[pk], by, version, keep_comments=True)[0])
                else:
                    self.judged.append(verdicts.give(found[pk], by, FlagStatus.DISMISSED, version=version))
            except KeyError, Http404:
                refused.append({"id": pk, "error": "There is no such flag."})
            except Refusal as refusal:
                refused.append({"id": pk, "error": str(refusal)})
        changed = [{"id": flag.pk, "version": versions[flag.pk] + 1} for flag in self.judged]
        return Response({"changed": changed, "refused": refused})

    def entries(self, act: Act, subjects: list[Subject], response: Any) -> Entries:
        for flag in self.judged:
            yield act.action, Subject.of(flag), self.detail


class ResponderView(AuditedView):
    audited = {"POST": Act(Action.CHANGED, "on it"), "DELETE": Act(Action.CHANGED, "no longer on it")}
    relieved = ""

    @extend_schema(request=TakingSerializer, responses=FlagSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Say “I'm on it” of an alert. If somebody else is, that gets 409 unless `instead_of` names them."""
        flag, before = responders.take(flag_for(request, pk), str(request.user), **body(request, TakingSerializer))
        self.relieved = "" if before == flag.responder else before
        return Response(FlagSerializer(flag).data)

    @extend_schema(responses={200: FlagSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """Take back the caller's “I'm on it”."""
        return Response(FlagSerializer(responders.take_back(flag_for(request, pk), str(request.user))).data)

    def entries(self, act: Act, subjects: list[Subject], response: Any) -> Entries:
        yield act.action, subjects[0], f"{act.detail}, instead of {self.relieved}" if self.relieved else act.detail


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


class SiteStoryboardView(AuditedView):
    @extend_schema(operation_id="site_storyboard", parameters=[SiteStoryboardQuery], responses=SiteStoryboardSerializer)
    def get(self, request: Request) -> Response:
        """The frames of all cameras in a span, in the order of the clock. Recordings with no start are left out."""
        asked = query(request, SiteStoryboardQuery)
        scenes = Scene.objects.filter(dropped=False)
        if asked["only_flagged"]:
            scenes = scenes.filter(Q(flag__isnull=False) | Q(edited=True))
        if "recording" in asked:
            own = storyboards.scenes_of(recording_for(request, asked["recording"]))
            frames, rest = list(site_storyboard.described(scenes & own)), None
        else:
            recordings = visible(request.user, Recording.objects.all())
            if "sources" in asked:
                recordings = recordings.filter(source__in=asked["sources"].split(","))
            frames, rest = site_storyboard.within(recordings, scenes, asked["after"], asked["before"])
        return Response(SiteStoryboardSerializer({"frames": frames, "continues_at": rest}).data)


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
