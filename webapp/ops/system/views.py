from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from webapp.accounts.access import ADMIN_ONLY
from webapp.ops.system import metrics, status
from webapp.ops.system.serializers import SystemSerializer


class SystemView(APIView):
    roles = ADMIN_ONLY

    @extend_schema(responses=SystemSerializer)
    def get(self, request: Request) -> Response:
        """Machines, workers, the queue, disks and cameras."""
        return Response(SystemSerializer(status.gather()).data)


class MetricsView(APIView):
    roles = ADMIN_ONLY

    @extend_schema(responses={(200, "text/plain"): OpenApiTypes.STR})
    def get(self, request: Request) -> HttpResponse:
        """The same figures, and this web server's reply times, for Prometheus."""
        return HttpResponse(metrics.render(status.gather()), CONTENT_TYPE_PLAIN_0_0_4)
