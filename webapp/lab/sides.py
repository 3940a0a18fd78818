"""Which examples are held out. A face that a model could learn from is never held out again."""

from django.db import transaction
from django.db.models import Q, QuerySet
from scipy.cluster.hierarchy import DisjointSet

from emotions.evaluation.splits import extend_split
from webapp.footage.sources.models import Source
from webapp.lab.examples import examples_of
from webapp.lab.models import Example, Placement

IDS_AT_ONCE = 500


def settled(examples: QuerySet[Example]) -> QuerySet[Example]:
    """The labelled ones, each with a side."""
    labelled = examples.exclude(label=None)
    for source in sorted(set(labelled.filter(held_out=None).values_list("source", flat=True))):
        settle_sides(source)
    return labelled.filter(held_out__isnull=False).order_by("pk")


@transaction.atomic
def settle_sides(source: int) -> None:
    """Examples that share a track or a picture are a family, which has one side: the one it had before, if any."""
    list(Source.objects.select_for_update().filter(pk=source))
    labelled = examples_of(source).exclude(label=None)
    # Across sources, since the same picture may have been imported into two.
    related = Q(group__in=labelled.values("group")) | Q(digest__in=labelled.values("digest"))
    own = list(labelled.values_list("label", "group"))
    present = list(Example.objects.filter(related).values_list("group", "digest", "held_out", "pk"))
    deleted = list(Placement.objects.filter(related).values_list("group", "digest", "held_out", "pk"))

    family = families_of([(group, digest) for group, digest, *_ in present + deleted])
    before: dict[str, bool] = {}
    for group, _, held_out, _ in present + deleted:
        if held_out is not None:
            before[family[group]] = held_out and before.get(family[group], True)
    sides = extend_split([(str(label), family[group]) for label, group in own if group in family], before)
    for side in (False, True):
        ids = [pk for group, _, held_out, pk in present if sides.get(family[group]) == side != held_out]
        for first in range(0, len(ids), IDS_AT_ONCE):
            some = Example.objects.filter(pk__in=ids[first : first + IDS_AT_ONCE])
            some.exclude(label=None, held_out=None).exclude(held_out=False).update(held_out=side)


def families_of(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """For each group of the (group, digest) pairs, the first of those that it is linked to by shared pictures."""
    linked = DisjointSet(group for group, _ in pairs)
    first_with: dict[str, str] = {}
    for group, digest in pairs:
        linked.merge(group, first_with.setdefault(digest, group))
    return {group: members[0] for members in map(sorted, linked.subsets()) for group in members}
