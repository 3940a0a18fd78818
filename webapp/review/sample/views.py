from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts.auditing import Act, AuditedView
from webapp.accounts.models import Action
from webapp.analysis.sample.footage import sample_in
from webapp.footage.sources.choosing import first_source
from webapp.review.library.serializers import RecordingSerializer
from webapp.review.library.views import reply_with


class SampleView(AuditedView):
    audited = {"POST": Act(Action.ADDED, "sample", has_form=False)}

    @extend_schema(request=None, responses={201: RecordingSerializer})
    def post(self, request: Request) -> Response:
        """Add the sample, a drawn crowd with two alerts, to the caller's first source, unless it is there already."""
        return reply_with(sample_in(first_source(request.user), str(request.user)), 201)
