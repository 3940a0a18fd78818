"""Whether a source's camera can raise a group alert at all, judged by what it has been able to read."""

from collections import Counter
from typing import Any

from rest_framework import serializers

from emotions.events.coverage_wording import advice_on
from webapp.analysis.serializers import CoverageSerializer
from webapp.analysis.stored_coverage import from_stored
from webapp.cameras.models import Camera
from webapp.footage.recordings.models import Status
from webapp.footage.sources.models import Source

LATEST = 50  # recordings; older ones may show a camera that has since been moved


class SourceCoverageSerializer(serializers.Serializer):
    can_alert = serializers.BooleanField(
        allow_null=True, help_text="Whether a group could be read in any of the footage below; null if there is none."
    )
    recordings = serializers.IntegerField(help_text=f"How many of its latest were weighed, at most {LATEST}.")
    with_group = serializers.IntegerField(help_text="Those of them in which a group could be read.")
    camera = CoverageSerializer(allow_null=True, help_text="Since it last connected, or the settings changed.")
    reason = serializers.CharField(allow_null=True, help_text="What is most often in the way.")
    advice = serializers.CharField(allow_null=True, help_text="What would help.")


def outlook(source: Source) -> dict[str, Any]:
    measured = source.recordings.filter(sample=False, analysis__status=Status.DONE, analysis__coverage__isnull=False)
    recorded = list(measured.order_by("-pk").values_list("analysis__coverage", flat=True)[:LATEST])
    live = Camera.objects.filter(source=source).values_list("coverage", flat=True).first()
    every = [coverage for stored in (live, *recorded) if (coverage := from_stored(stored))]
    # A camera's recordings are only those around alerts, so what it sees all day says more.
    weighed = every[:1] if live else every
    reasons = Counter(coverage.reason for coverage in weighed)
    typical = max(weighed, key=lambda coverage: reasons[coverage.reason], default=None)
    return {
        "can_alert": any(coverage.level != "none" for coverage in every) if every else None,
        "recordings": len(recorded),
        "with_group": sum(stored["level"] != "none" for stored in recorded),
        "camera": live,
        "reason": typical and typical.reason,
        "advice": typical and advice_on(typical),
    }
