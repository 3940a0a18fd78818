"""What each source holds. Every open page asks at every alert, so each count is one pass over an index."""

from collections.abc import Sequence

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery

from emotions.versions import METHOD_VERSION
from webapp.analysis.models import Flag
from webapp.footage.recordings.models import Analysis, Recording, Status
from webapp.footage.sources.models import Source


def by_source(rows: QuerySet, path: str = "source") -> dict[int, int]:
    return dict(rows.order_by().values_list(path).annotate(n=Count("*")))


def with_counts(sources: Sequence[Source]) -> Sequence[Source]:
    done = Analysis.objects.filter(status=Status.DONE)
    analysed = Recording.objects.filter(Exists(done.filter(pk=OuterRef("analysis"))), source=OuterRef("pk"))
    latest = Subquery(analysed.order_by("-pk").values("pk")[:1])
    counts = {
        "recording_count": by_source(Recording.objects.all()),
        "open_alerts": by_source(Flag.objects.open_alerts(), "recording__source"),
        "updating": by_source(Recording.objects.filter(analysis__in=done.filter(outdated=True))),
        "earlier_method": by_source(
            Recording.objects.filter(analysis__in=done.filter(method_version__lt=METHOD_VERSION))
        ),
    }
    latest_of = dict(Source.objects.filter(pk__in=[source.pk for source in sources]).values_list("pk", latest))
    for source in sources:
        vars(source).update({name: count.get(source.pk, 0) for name, count in counts.items()})
        vars(source)["latest_recording"] = latest_of.get(source.pk)
    return sources
