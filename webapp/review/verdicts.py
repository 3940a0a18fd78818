from django.db import transaction
from django.shortcuts import get_object_or_404

from webapp.analysis import flagging
from webapp.analysis.models import Flag, FlagStatus
from webapp.core.api.errors import conflict
from webapp.footage import announce
from webapp.review.models import Verdict


def locked(flag: Flag) -> Flag:
    return get_object_or_404(Flag.objects.select_for_update(), pk=flag.pk)


def put_in_force(flag: Flag, verdict: Verdict | None) -> Flag:
    flag.verdict, flag.status = verdict, verdict.status if verdict else FlagStatus.OPEN
    flag.save(update_fields=["verdict", "status"])
    if flag.current or verdict:
        flagging.announce_changes(flag.recording, [flag])
    else:
        announce.flags_replaced(flag.recording)  # only its verdict had kept it on show
    announce.recording_changed(flag.recording)
    return flag


@transaction.atomic
def give(flag: Flag, by: str, status: str | None = None, note: str | None = None) -> Flag:
    flag = locked(flag)
    if note is None:
        note = flag.verdict.note if flag.verdict else ""
    return put_in_force(flag, flag.verdicts.create(status=status or flag.status, note=note, by=by))


@transaction.atomic
def undo(flag: Flag, by: str) -> Flag:
    flag = locked(flag)
    if flag.verdict is None:
        raise conflict("This flag has no verdict to undo.")
    if flag.verdict.by != by:
        raise conflict(f"The latest verdict is by {flag.verdict.by}; give a new one instead.")
    flag.verdict.delete()
    return put_in_force(flag, flag.verdicts.order_by("pk").last())
