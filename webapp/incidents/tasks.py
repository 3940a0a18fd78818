from webapp.core.jobs.claims import Claim
from webapp.core.jobs.declaring import task
from webapp.core.jobs.models import Lane
from webapp.incidents import packing, story
from webapp.incidents.access import described_parts
from webapp.incidents.models import Package
from webapp.review.clips.exporting import AT_ONCE


def fail(cause: Exception, package: int) -> None:
    Package.objects.filter(pk=package).update(error=str(cause))


@task("incidents.make_package", Lane.COPY, give_up=fail, at_once=AT_ONCE)
def make_package(claim: Claim, package: int) -> None:
    wanted = Package.objects.select_related("incident").get(pk=package)
    wanted.incident.story = story.in_order(described_parts().filter(pk__in=wanted.parts))
    with wanted.making(claim) as (path, tell):
        packing.pack(wanted, path, tell)
