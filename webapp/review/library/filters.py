from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django_filters import rest_framework as filters

from emotions.versions import METHOD_VERSION
from webapp.analysis.models import Flag, FlagKind
from webapp.core.api.fields import IdFilter
from webapp.core.search import searchable
from webapp.footage.recordings.models import MediaKind, Status
from webapp.footage.sources.groups import GroupFilter
from webapp.review.clock import FORMS, BoundFilter, ending_after

# These split the finished recordings without alerts by their coverage's level.
LEVEL_OF = {"clear": "good", "partly_read": "partial", "unread": "none"}
FLAGGED = [(word, word) for word in ("any", "none", "open", "confirmed", "dismissed", *LEVEL_OF)]
FLAGGED_HELP = (
    "The alerts that it has. Of those with `none`, a group could be read for at least half of the time in the `clear` "
    "ones, for less in the `partly_read`, and never in the `unread`."
)


def flags_of_row() -> QuerySet[Flag]:
    return Flag.objects.shown().filter(recording=OuterRef("pk"))


class RecordingFilter(filters.FilterSet):
    search = filters.CharFilter(method="by_words", max_length=255, help_text="Words that the name must all contain.")
    source = IdFilter()
    group = GroupFilter("source__group")
    status = filters.ChoiceFilter(choices=Status.choices, method="by_status")
    flagged = filters.ChoiceFilter(choices=FLAGGED, method="by_alerts", help_text=FLAGGED_HELP)
    kind = filters.ChoiceFilter(choices=FlagKind.choices, method="by_kind", help_text="It has a flag of this kind.")
    media = filters.ChoiceFilter("kind", choices=MediaKind.choices, help_text="The recording's own `kind`.")
    after = BoundFilter(method="since", is_end=False, help_text=f"Filmed (or else uploaded) then or later. {FORMS}")
    before = BoundFilter(method="until", is_end=True, help_text=f"Filmed (or else uploaded) then or earlier. {FORMS}")
    earlier_method = filters.BooleanFilter(method="by_method", help_text="It was read by an earlier method.")
    on_hold = filters.BooleanFilter("hold", "isnull", exclude=True, help_text="A hold keeps it from being deleted.")
    external_id = filters.CharFilter()
    sha256 = filters.CharFilter()

    def by_words(self, rows: QuerySet, name: str, words: str) -> QuerySet:
        for word in searchable(words).split():
            rows = rows.filter(searchable_name__contains=word)
        return rows

    def by_status(self, rows: QuerySet, name: str, status: str) -> QuerySet:
        return rows.alias(status=Coalesce("next_analysis__status", "analysis__status")).filter(status=status)

    def by_alerts(self, rows: QuerySet, name: str, which: str) -> QuerySet:
        alerts = flags_of_row().filter(alert=True)
        if level := LEVEL_OF.get(which):
            return rows.exclude(Exists(alerts)).filter(analysis__status=Status.DONE, analysis__coverage__level=level)
        if which == "none":
            return rows.exclude(Exists(alerts))
        return rows.filter(Exists(alerts if which == "any" else alerts.filter(status=which)))

    def by_method(self, rows: QuerySet, name: str, earlier: bool) -> QuerySet:
        return (rows.filter if earlier else rows.exclude)(analysis__method_version__lt=METHOD_VERSION)

    def by_kind(self, rows: QuerySet, name: str, kind: str) -> QuerySet:
        return rows.filter(Exists(flags_of_row().filter(kind=kind)))

    def since(self, rows: QuerySet, name: str, moment: datetime) -> QuerySet:
        return ending_after(rows, moment) | rows.filter(started_at=None, created_at__gte=moment)

    def until(self, rows: QuerySet, name: str, moment: datetime) -> QuerySet:
        return rows.filter(Q(started_at__lte=moment) | Q(started_at=None, created_at__lte=moment))
