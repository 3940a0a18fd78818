from webapp.core.jobs.claims import Claim
from webapp.core.jobs.declaring import task
from webapp.core.jobs.models import Lane
from webapp.exports.models import ClipExport
from webapp.review.clips.clip import Clip
from webapp.review.clips.exporting import AT_ONCE
from webapp.review.clips.rendering import Renderer


def fail(cause: Exception, export: int) -> None:
    ClipExport.objects.filter(pk=export).update(error=str(cause))


@task("exports.make_clip", Lane.COPY, give_up=fail, at_once=AT_ONCE)
def make_clip(claim: Claim, export: int) -> None:
    wanted = ClipExport.objects.get(pk=export)
    with wanted.making(claim) as (path, tell):
        Renderer(wanted.recording, Clip(**wanted.clip), anonymous=wanted.anonymous).write(path, tell)
